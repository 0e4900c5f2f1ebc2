// Finds a point at which a click reaches an element and nothing else, or says what is in the way.

import { CONTROLS, isDisabled, roleOf } from "./aria";
import { Refusal } from "./bridge";
import type { Aim, Hit, Point, Use } from "./commands.gen";
import { hideTurnedFaces } from "./faces";
import { frameWithId, idOfFrame, placementOf } from "./frames";
import { boxOf, forgetLayout, isShown, isVisible, styleOf, visibleLabelOf } from "./layout";
import { isInert } from "./modal";
import { ask } from "./pagelink";
import { elementOfHandle, handleOf } from "./refs";
import { childrenOf, closest, contains, elementAt, isElement, isFrame, parentOf, tagOf } from "./tree";
import { nextFrame } from "./waiting";

/** A label passes its clicks to its control. */
export function reaches(hit: Element | null, element: Element): boolean {
  const labels = (at: Element) => at instanceof HTMLLabelElement && at.control === element;
  return closest(hit, (at) => at === element || labels(at)) !== null;
}

function boxesOf(element: Element): DOMRect[] {
  const boxes = [...element.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  if (boxes.length) return boxes;
  return childrenOf(element).flatMap((child) => {
    if (isElement(child)) return boxesOf(child);
    const range = document.createRange();
    range.selectNodeContents(child);
    return [...range.getClientRects()];
  });
}

const FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];

function* pointsOn(element: Element, offset?: Point | null): Generator<Point> {
  if (offset) {
    yield { x: boxOf(element).left + offset.x, y: boxOf(element).top + offset.y };
    return;
  }
  for (const box of boxesOf(element).slice(0, 4)) {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    if (right <= left || bottom <= top) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS) {
        yield { x: Math.floor(left + (right - left) * across), y: Math.floor(top + (bottom - top) * down) };
      }
    }
  }
}

// The middle of a row may be its Delete button.
function hitsOtherControl(hit: Element, element: Element): boolean {
  const control = closest(hit, (at) => at === element || CONTROLS.has(roleOf(at)));
  return (
    control !== null && control !== element && !(element instanceof HTMLLabelElement && element.control === control)
  );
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

function probe(surface: Element, element: Element, use: Use, offset?: Point | null): Aim {
  let shared: Point | undefined;
  let cover: Element | undefined;
  for (const point of pointsOn(surface, offset)) {
    const hit = elementAt(point.x, point.y);
    if (!hit) continue;
    if (use === "drop" && !isFrame(hit)) return point;
    if (isFrame(hit) && use !== "focus") {
      cover ??= hit;
    } else if (reaches(hit, element) || contains(surface, hit)) {
      if (offset || use !== "click" || !hitsOtherControl(hit, element)) return point;
      shared ??= point;
    } else if (use === "focus" && decorates(hit, element)) {
      return point;
    } else if (
      styleOf(surface).pointerEvents === "none" &&
      hit === closest(surface, (at) => CONTROLS.has(roleOf(at)))
    ) {
      return point; // the label inside a button, which leaves its clicks to the button
    } else {
      cover ??= hit;
    }
  }
  if (shared) return shared;
  if (!cover) return { obstacle: "it cannot be scrolled into view" };
  if (!contains(cover, surface)) return { cover: coverOf(cover, surface) };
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
    const y = surface.getBoundingClientRect().top + offset.y;
    if (y < 0 || y >= innerHeight) scrollBy({ top: y - innerHeight / 2, behavior: "instant" });
  }
  forgetLayout();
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
  const attempt = () =>
    surfaces
      .map((surface) => probe(surface, element, use, offset))
      .reduce((a, b) => (a.x === undefined && b.x !== undefined ? b : a));
  let found = attempt();
  if (found.cover && hideTurnedFaces()) found = attempt();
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
    const at = placementOf(frame);
    return { x: Math.round(at.x + x * at.scaleX), y: Math.round(at.y + y * at.scaleY) };
  };
  const point = mapped();
  if (elementAt(point.x, point.y) === frame) return point;
  scrollTo(frame, "center", { x, y });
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
  const at = placementOf(hit);
  return { frame: idOfFrame(hit) || "none", x: (x - at.x) / at.scaleX, y: (y - at.y) / at.scaleY };
}

export const commands = { aim, aimThrough, under };
