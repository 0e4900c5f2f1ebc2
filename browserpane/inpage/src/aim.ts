// Finds a point at which a click reaches an element and nothing else, or says what is in the way.

import { CONTROLS, describe, isDisabled, roleOf } from "./aria";
import { Refusal } from "./bridge";
import type { Aim, Hit, Point, Use } from "./commands.gen";
import { hideTurnedFaces } from "./faces";
import { frameWithId, idOfFrame, mappingOf } from "./frames";
import {
  type Box,
  boxOf,
  forgetLayout,
  isScroller,
  isShown,
  isVisible,
  rectsOf,
  remembered,
  standInOf,
  styleOf,
  visibleLabelOf,
} from "./layout";
import { isInert } from "./modal";
import { childAt, isLabelOf, standsFor } from "./nesting";
import { ask, findClickables } from "./pagelink";
import { elementOfHandle, handleOf } from "./refs";
import {
  childrenOf,
  closest,
  contains,
  elementAt,
  focusedElement,
  isElement,
  isFrame,
  isText,
  parentOf,
  selectAll,
  tagOf,
} from "./tree";
import { nextFrame } from "./waiting";

/** A label that takes no pointer events leaves them to what it is drawn on: its button, or a shape in its SVG group. */
function liesOn(label: Element, hit: Element): boolean {
  if (styleOf(label).pointerEvents !== "none") return false;
  const isControl = (at: Element) => CONTROLS.has(roleOf(at));
  if (isControl(label)) return false;
  const control = closest(label, isControl);
  const around = closest(label, (at) => contains(at, hit));
  if (!around || (control && !contains(control, around)) || closest(hit, isControl) !== control) return false;
  if (around instanceof SVGGElement) return boxOf(around).height < 150;
  return hit === control || (boxOf(around).height < 150 && hit === around && clickables(document).has(hit));
}

export function reaches(hit: Element | null, element: Element): boolean {
  if (closest(hit, (at) => at === element || isLabelOf(at, element))) return true;
  const drawn = standInOf(element);
  return !!hit && ((!!drawn && contains(drawn, hit)) || liesOn(element, hit));
}

function boxesOf(element: Element): Box[] {
  const boxes = rectsOf(element).filter((box) => box.width > 0 && box.height > 0);
  if (boxes.length) return boxes;
  return childrenOf(element).flatMap((child) =>
    isElement(child) ? boxesOf(child) : isText(child) ? rectsOf(child) : [],
  );
}

/** The lines of an element's text that belong to none of its controls. */
function* ownLines(element: Element, root = element): Generator<Box> {
  for (const child of childrenOf(element)) {
    if (isText(child) && child.data.trim()) yield* rectsOf(child);
    else if (isElement(child) && !childAt(child, root)) yield* ownLines(child, root);
  }
}

const FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];

function* pointsOn(element: Element, offset?: Point | null): Generator<Point> {
  if (offset) {
    yield { x: boxOf(element).left + offset.x, y: boxOf(element).top + offset.y };
    return;
  }
  const boxes = boxesOf(element).slice(0, 4);
  for (const box of boxes.slice(0, 1)) yield* gridOn(box, [0.5]);
  // A folder's own label may be a sliver above its children, which a grid would miss.
  let lines = 0;
  for (const line of ownLines(element)) {
    if (++lines > 4) break;
    yield* gridOn(line, [0.5]);
  }
  for (const box of boxes) yield* gridOn(box, FRACTIONS);
}

/** A scrollbar that is drawn over the page takes the clicks on its edge, and hit testing does not tell. */
const SCROLLBAR = 24;

function isOnScrollbar(element: Element, { x, y }: Point): boolean {
  const onBars = (scroller: Element, right: number, bottom: number) =>
    (scroller.scrollHeight > scroller.clientHeight && x > right - SCROLLBAR) ||
    (scroller.scrollWidth > scroller.clientWidth && y > bottom - SCROLLBAR);
  const atEdge = x > innerWidth - SCROLLBAR || y > innerHeight - SCROLLBAR;
  return (
    (atEdge && onBars(document.scrollingElement ?? document.documentElement, innerWidth, innerHeight)) ||
    closest(element, (at) => isScroller(at) && onBars(at, boxOf(at).right, boxOf(at).bottom)) !== null
  );
}

/** What runs out of the view is scrolled to, rather than clicked on a sliver. */
const inView = (edge: number, size: number) => (edge > size + 1 ? size - SCROLLBAR : Math.min(edge, size));

function* gridOn(box: Box, fractions: number[]): Generator<Point> {
  const [left, right] = [Math.max(box.left, 0), inView(box.right, innerWidth)];
  const [top, bottom] = [Math.max(box.top, 0), inView(box.bottom, innerHeight)];
  if (right <= left || bottom <= top) return;
  for (const down of fractions) {
    for (const across of fractions) {
      yield { x: Math.floor(left + (right - left) * across), y: Math.floor(top + (bottom - top) * down) };
    }
  }
}

const clickables = remembered((_: Document) => findClickables());

/** Whether both the element and a part of it under the pointer listen for clicks, as a chip and its × do. */
function hitsListener(hit: Element, element: Element): boolean {
  if (hit === element || element.matches("button, a, input, select, textarea")) return false;
  const listening = clickables(document);
  return listening.has(element) && closest(hit, (at) => listening.has(at)) !== element;
}

/** The cover as a whole: the outermost positioned box that is not also around the element. */
function coverOf(hit: Element, element: Element): string {
  let cover = hit;
  for (let at: Element | null = hit; at && !contains(at, element); at = parentOf(at)) {
    if (styleOf(at).position !== "static") cover = at;
  }
  return tagOf(cover);
}

// A floating label or a drawn placeholder lies over its field, and a click on it focuses the field.
function decorates(hit: Element, field: Element): boolean {
  const wrapper = closest(field, (at) => contains(at, hit));
  return (
    !!wrapper &&
    boxOf(wrapper).height < 100 &&
    !closest(hit, (at) => at !== wrapper && /fixed/.test(styleOf(at).position) && !contains(at, field))
  );
}

/** Where the pointer can rest so that what it holds open closes, and what the target is in stays open. */
function awayFrom(surface: Element): Point | undefined {
  const hovered = selectAll(document, ":hover").at(-1);
  if (!hovered || contains(hovered, surface) || contains(surface, hovered)) return undefined;
  for (let around = parentOf(surface); around; around = parentOf(around)) {
    for (const point of gridOn(boxOf(around), FRACTIONS)) {
      const hit = elementAt(point.x, point.y);
      if (hit && contains(hit, surface)) return point;
    }
  }
  return { x: 0, y: 0 };
}

function probe(surface: Element, element: Element, use: Use, offset?: Point | null): Aim {
  let shared: Point | undefined;
  let cover: Element | undefined;
  let child: Element | undefined;
  for (const point of pointsOn(surface, offset)) {
    const hit = elementAt(point.x, point.y);
    if (!hit) continue;
    if (use === "drop" && !isFrame(hit)) return point;
    if (isFrame(hit) && use !== "focus") {
      cover ??= hit;
    } else if (reaches(hit, element) || contains(surface, hit)) {
      if (offset || use === "focus") return point;
      const inner = childAt(hit, element);
      if (!inner && !hitsListener(hit, element) && !isOnScrollbar(hit, point)) return point;
      if (!inner || use === "hover" || standsFor(inner, element, point)) shared ??= point;
      else child ??= inner;
    } else if (use === "focus" && decorates(hit, element)) {
      return point;
    } else {
      cover ??= hit;
    }
  }
  if (shared) return shared;
  if (child && (!cover || contains(cover, surface))) {
    return { obstacle: `a click on it would land on a part of it, such as ${describe(child)}` };
  }
  if (!cover) return { obstacle: "it cannot be scrolled into view" };
  if (!contains(cover, surface)) return { cover: coverOf(cover, surface), away: awayFrom(surface) };
  if (isInert(surface)) return { cover: "a modal dialog" };
  if (styleOf(surface).pointerEvents === "none") return { obstacle: "it takes no clicks (pointer-events: none)" };
  return { cover: tagOf(cover) };
}

function isAnimated(element: Element): boolean {
  const moves = (animation: Animation) => {
    const effect = animation.effect as KeyframeEffect | null;
    if (animation.playState !== "running" || animation.id === "porthole" || !effect?.target) return false;
    if (animation instanceof CSSTransition && /color|shadow|opacity|outline|filter/.test(animation.transitionProperty))
      return false;
    return !effect.pseudoElement && contains(effect.target, element);
  };
  return document.getAnimations().some(moves);
}

async function isMoving(element: Element): Promise<boolean> {
  const activity = ask("activity", null);
  if (!activity?.animating && !isAnimated(element)) return false;
  // A button that pulses for attention keeps its centre.
  const centre = () => {
    const box = element.getBoundingClientRect();
    return [box.left + box.width / 2, box.top + box.height / 2] as const;
  };
  const [x, y] = centre();
  // Two frames can pass between two ticks of a timer. One of ours that is as long comes after the next.
  const ticked = new Promise((resolve) => setTimeout(resolve, Math.min(activity?.tick ?? 0, 50) + 1));
  await nextFrame();
  await nextFrame();
  await ticked;
  const [nowX, nowY] = centre();
  return Math.hypot(nowX - x, nowY - y) > 0.25;
}

function scrollTo(surface: Element, block: ScrollLogicalPosition, offset?: Point | null): void {
  const boxed = surface.getClientRects().length ? surface : (surface.firstElementChild ?? parentOf(surface) ?? surface);
  boxed.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  if (offset) {
    forgetLayout();
    const y = boxOf(surface).top + offset.y;
    if (y < 0 || y >= innerHeight) scrollBy({ top: y - innerHeight / 2, behavior: "instant" });
  }
  forgetLayout();
}

/** Takes the focus from a field whose calendar or list lies over the element, as a person would by clicking beside it. */
function leaveFieldOver(element: Element): boolean {
  const field = focusedElement();
  const [point] = pointsOn(element);
  const hit = point && elementAt(point.x, point.y);
  if (!(field instanceof HTMLInputElement) || field === element || !hit) return false;
  const floats = (at: Element) =>
    !contains(at, field) && !contains(at, element) && /absolute|fixed/.test(styleOf(at).position);
  const touches = (popup: Box, { top, bottom }: Box) =>
    Math.abs(popup.top - bottom) < 24 || Math.abs(popup.bottom - top) < 24;
  if (!closest(hit, (at) => floats(at) && touches(boxOf(at), boxOf(field)))) return false;
  field.blur();
  return true;
}

export async function aim(handle: number, use: Use, offset: Point | null): Promise<Aim> {
  const element = elementOfHandle(handle);
  if (use === "click" || use === "focus") {
    if (isDisabled(element)) return { obstacle: "it is disabled" };
  }
  if (use !== "drop" && (await isMoving(element))) return { obstacle: "it is still moving" };
  if (!element.isConnected) throw new Refusal("gone", "it keeps being replaced");
  if (!isVisible(element)) return { obstacle: "it is not visible" };

  const label = element instanceof HTMLInputElement ? visibleLabelOf(element) : undefined;
  const surfaces = label && !offset ? (isShown(element) ? [element, label] : [label, element]) : [element];
  const drawn = standInOf(element);
  if (drawn) surfaces.unshift(drawn);
  const attempt = () =>
    surfaces
      .map((surface) => probe(surface, element, use, offset))
      .reduce((a, b) => (a.x === undefined && b.x !== undefined ? b : a));
  let found = attempt();
  if (found.cover && hideTurnedFaces()) found = attempt();
  if (found.cover && use !== "drop" && leaveFieldOver(element)) return { obstacle: "a field's popup is over it" };
  if (found.x === undefined) {
    // Other alignments get it out from under a sticky header or footer.
    const start = boxOf(surfaces[0] ?? element);
    for (const block of ["center", "end", "start"] as const) {
      scrollTo(surfaces[0] ?? element, block, offset);
      found = attempt();
      if (found.x !== undefined) break;
    }
    if (found.x === undefined) return found;
    const end = boxOf(surfaces[0] ?? element);
    if (end.top !== start.top || end.left !== start.left) {
      await nextFrame();
      return { again: true };
    }
  }
  if (use === "click" || use === "focus") {
    found.awaitsScript = ask("awaitsScript", null, element);
    found.expecting = found.awaitsScript && ask("activity", null)?.expecting;
  }
  return found;
}

/** Carries a point from a frame into this document, where the frame must be what a click there hits. */
async function aimThrough(id: string, { x, y }: Point): Promise<Aim> {
  const frame = frameWithId(id);
  if (!frame) throw new Refusal("gone", "its frame was removed");
  const mapped = () => {
    const at = mappingOf(frame).transformPoint({ x, y });
    return { x: Math.round(at.x), y: Math.round(at.y) };
  };
  const point = mapped();
  if (elementAt(point.x, point.y) === frame) return point;
  scrollTo(frame, "center", { x: point.x - boxOf(frame).left, y: point.y - boxOf(frame).top });
  const moved = mapped();
  const hit = elementAt(moved.x, moved.y);
  if (hit !== frame)
    return hit ? { cover: coverOf(hit, frame) } : { obstacle: "its frame cannot be scrolled into view" };
  await nextFrame();
  return { again: true };
}

/** The element at a point, or the frame to ask next and the point inside it. */
function under({ x, y }: Point): Hit {
  const hit = elementAt(x, y);
  if (!hit) throw new Refusal("invalid", `${x},${y} is outside the viewport, which is ${innerWidth}x${innerHeight}`);
  if (!isFrame(hit)) return { handle: handleOf(hit), x: x - boxOf(hit).left, y: y - boxOf(hit).top };
  const inside = mappingOf(hit).inverse().transformPoint({ x, y });
  return { frame: idOfFrame(hit) || "none", x: inside.x, y: inside.y };
}

export const commands = { aim, aimThrough, under };
