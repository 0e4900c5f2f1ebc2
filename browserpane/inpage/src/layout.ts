// What a person could see, scrolling if need be. Answers are remembered until forgetLayout.
import { boundsOf, hasRoom, intersection, type Region } from "./clipping";
import { childrenOf, closest, isElement, isText, parentOf } from "./tree";

export type Box = Omit<DOMRect, "toJSON">;

/** Where an element's descendants can appear, by how they are positioned. */
interface Reach {
  flow: Region;
  absolute: Region;
  fixed: Region;
}

/** For checkVisibility. */
export const SEEN = { opacityProperty: true, visibilityProperty: true };

const NOWHERE: Region = { left: 0, top: 0, right: 0, bottom: 0 };
const UNREACHABLE: Reach = { flow: NOWHERE, absolute: NOWHERE, fixed: NOWHERE };

/** The answers about each node, by question. Most questions are about the same node as the last. */
const answers = new Map<Node, unknown[]>();
const unanswered: unknown[] = [];
let lastNode: Node | undefined;
let lastAnswers = unanswered;

function answersFor(node: Node): unknown[] {
  let known = answers.get(node);
  if (!known) {
    // The page's own scripts cannot run before this microtask does.
    if (!lastNode) queueMicrotask(forgetLayout);
    known = unanswered.slice();
    answers.set(node, known);
  }
  lastNode = node;
  lastAnswers = known;
  return known;
}

/** Remembers a function of an element until the page may have changed. */
export function remembered<K extends Node, V>(compute: (node: K) => V): (node: K) => V {
  const question = unanswered.push(undefined) - 1;
  return (node) => {
    const known = node === lastNode ? lastAnswers : answersFor(node);
    let value = known[question];
    if (value === undefined) value = known[question] = compute(node);
    return value as V;
  };
}

export function forgetLayout(): void {
  answers.clear();
  lastNode = undefined;
  lastAnswers = unanswered;
}

export const styleOf = remembered((element: Element) => getComputedStyle(element));
export const displayOf = remembered((element: Element) => styleOf(element).display);

let rectsIgnoreZoom: boolean | undefined;

function probeZoom(): boolean {
  const probe = document.documentElement.appendChild(document.createElement("div"));
  probe.style.cssText = "all: initial; position: fixed; width: 100px; zoom: 100";
  const { width } = probe.getBoundingClientRect();
  probe.remove();
  return width < 200;
}

/** The CSS zoom by which WebKit has divided an element's rectangles. It is 1 in an engine that does not do that. */
export const zoomOf: (element: Element) => number = remembered((element: Element): number => {
  const parent = parentOf(element);
  const zoom = (parent ? zoomOf(parent) : 1) * (Number(styleOf(element).zoom) || 1);
  if (zoom !== 1) rectsIgnoreZoom ??= probeZoom();
  return rectsIgnoreZoom ? zoom : 1;
});

/** A plain copy in the viewport's pixels. Each read of a DOMRect is a call into the browser. */
function inViewport({ x, y, width, height }: DOMRect, zoom: number): Box {
  // WebKit divides the position in the document, and then subtracts the scroll.
  if (zoom !== 1)
    [x, y, width, height] = [
      (x + scrollX) * zoom - scrollX,
      (y + scrollY) * zoom - scrollY,
      width * zoom,
      height * zoom,
    ];
  return { x, y, width, height, left: x, top: y, right: x + width, bottom: y + height };
}

export const boxOf = remembered((element: Element) => inViewport(element.getBoundingClientRect(), zoomOf(element)));

/** A box for each line of an element, or of some of a text node's characters. */
export function rectsOf(node: Element | Text, start = 0, end?: number): Box[] {
  if (isElement(node)) return Array.from(node.getClientRects(), (rect) => inViewport(rect, zoomOf(node)));
  const parent = parentOf(node);
  const range = document.createRange();
  range.setStart(node, start);
  range.setEnd(node, end ?? node.length);
  return Array.from(range.getClientRects(), (rect) => inViewport(rect, parent ? zoomOf(parent) : 1));
}

function overlaps(a: Region, b: Region): boolean {
  return Math.min(a.right, b.right) > Math.max(a.left, b.left) && Math.min(a.bottom, b.bottom) > Math.max(a.top, b.top);
}

const rootReach = remembered((root: Element): Reach => {
  const leftEdge = styleOf(document.body ?? root).direction === "rtl" ? -Infinity : -scrollX;
  const page = { left: leftEdge, top: -scrollY, right: Infinity, bottom: Infinity };
  return { flow: page, absolute: page, fixed: { left: 0, top: 0, right: innerWidth, bottom: innerHeight } };
});

const inherited: (element: Element) => Reach = remembered((element: Element): Reach => {
  const parent = parentOf(element);
  const reach = parent ? reachOf(parent) : rootReach(element);
  if (reach === UNREACHABLE) return reach;
  const name = element.localName;
  if (parent?.localName === "details" && name !== "summary" && !parent.hasAttribute("open")) return UNREACHABLE;
  // The top layer escapes every ancestor.
  const onTop = (name === "dialog" || element.hasAttribute("popover")) && element.matches(":modal, :popover-open");
  return onTop ? rootReach(document.documentElement) : reach;
});

const overflowOf = remembered((element: Element) => styleOf(element).overflow);
export const positionOf = remembered((element: Element) => styleOf(element).position);

function regionFor(element: Element, reach: Reach): Region {
  const position = positionOf(element);
  return position === "fixed" ? reach.fixed : position === "absolute" ? reach.absolute : reach.flow;
}

/** What `clip-path` or `clip` leaves of an element, if it has either. */
const cutOf = remembered((element: Element): Region | null => {
  const style = styleOf(element);
  let shape = style.clipPath;
  if (shape === "none" && /absolute|fixed/.test(positionOf(element))) shape = style.clip;
  if (shape === "none" || shape === "auto") return null;
  const box = boxOf(element);
  return boundsOf(shape, box, box.width / (element as HTMLElement).offsetWidth || 1) ?? null;
});

function clippedAway(element: Element): boolean {
  const cut = cutOf(element);
  return cut !== null && !hasRoom(cut);
}

function clip(element: Element, outer: Region): Region {
  if (overflowOf(element) === "visible" || element === document.body || element === document.documentElement)
    return outer;
  if (displayOf(element) === "inline") return outer;
  const box = boxOf(element);
  if (box.width <= 1 || box.height <= 1 || !overlaps(box, outer)) return NOWHERE;
  const span = (overflow: string, from: "left" | "top", to: "right" | "bottom"): [number, number] => {
    if (overflow === "visible") return [outer[from], outer[to]];
    if (overflow === "auto" || overflow === "scroll") return [-Infinity, Infinity];
    return [Math.max(outer[from], box[from]), Math.min(outer[to], box[to])];
  };
  const style = styleOf(element);
  const [left, right] = span(style.overflowX, "left", "right");
  const [top, bottom] = span(style.overflowY, "top", "bottom");
  return { left, top, right, bottom };
}

const reachOf: (element: Element) => Reach = remembered((element: Element): Reach => {
  const outer = inherited(element);
  const display = outer === UNREACHABLE ? "none" : displayOf(element);
  if (display === "none") return UNREACHABLE;
  if (display === "contents") return outer;
  const style = styleOf(element);
  if (style.opacity === "0" || clippedAway(element)) return UNREACHABLE;
  const cut = cutOf(element);
  const flow = clip(element, cut ? intersection(cut, regionFor(element, outer)) : regionFor(element, outer));
  const isLeaf = !element.firstElementChild;
  if (flow === outer.flow && flow === outer.absolute && isLeaf) return outer;
  if (!isLeaf && style.contentVisibility === "hidden") return UNREACHABLE;
  const holdsFixed = !isLeaf && style.transform !== "none";
  const holdsAbsolute = holdsFixed || cut !== null || positionOf(element) !== "static";
  return { flow, absolute: holdsAbsolute ? flow : outer.absolute, fixed: holdsFixed ? flow : outer.fixed };
});

/** False if nothing under the element can be seen either. */
export function mayShowContent(element: Element): boolean {
  return reachOf(element) !== UNREACHABLE;
}

/** Where an element's own text can appear. */
export const regionIn = (element: Element) => reachOf(element).flow;

const painted = remembered((element: Element) => mayShowContent(element) && styleOf(element).visibility === "visible");

function hasArea(element: Element): boolean {
  const box = boxOf(element);
  return (box.width > 1 || box.height > 1) && overlaps(box, regionFor(element, inherited(element)));
}

function within(box: Region, region: Region): boolean {
  return box.left >= region.left && box.top >= region.top && box.right <= region.right && box.bottom <= region.bottom;
}

export function isTextVisible(text: Text): boolean {
  const parent = parentOf(text);
  if (!parent || !painted(parent)) return false;
  if (parent.localName === "details" && !parent.hasAttribute("open")) return false;
  const region = reachOf(parent).flow;
  const box = boxOf(parent);
  // Measuring the text itself is slow, so it is done only where the parent's box leaves a doubt.
  if (box.width > 1 && box.height > 1 && box.height <= 100 && within(box, region)) {
    return styleOf(parent).fontSize !== "0px";
  }
  return rectsOf(text).some((line) => overlaps(line, region));
}

/** Painted where a person could scroll to, or without a box of its own but with content that is. */
export const isShown: (element: Element) => boolean = remembered((element: Element): boolean => {
  if (!painted(element)) return false;
  if (displayOf(element) !== "contents" && hasArea(element)) return true;
  return childrenOf(element).some((child) =>
    isElement(child) ? isShown(child) : isText(child) && child.data.trim() !== "" && isTextVisible(child),
  );
});

function isStyledInput(element: Element): element is HTMLInputElement {
  return element.localName === "input" && /^(checkbox|radio|file)$/.test((element as HTMLInputElement).type);
}

export function visibleLabelOf(input: HTMLInputElement): Element | undefined {
  return [...(input.labels ?? [])].find(isShown);
}

/** These draw their own text beside a hidden input. */
export const CODE_EDITORS = ".monaco-editor, .CodeMirror, .ace_editor";

/** The drawn box through which a person uses an input that its widget keeps out of sight. */
export function standInOf(field: Element): Element | undefined {
  if (!field.matches("input:is([role=combobox], [type=range]), textarea, div[role=textbox]")) return undefined;
  if (field.matches("[aria-hidden=true]") || !field.checkVisibility({ visibilityProperty: true })) return undefined;
  if (field.localName !== "input") {
    const editor = field.closest(`${CODE_EDITORS}, [role=code]:has(> textarea)`);
    return editor && isShown(editor) && !field.closest("[class*=widget]:is(.monaco-editor *)") ? editor : undefined;
  }
  const isSpeck = (at: Element) => boxOf(at).width < 8 || boxOf(at).height < 8;
  if (isShown(field) && !isSpeck(field)) return undefined;
  const drawn = closest(parentOf(field), (at) => !isSpeck(at));
  return drawn && isShown(drawn) && boxOf(drawn).height < 120 ? drawn : undefined;
}

/** As isShown, but an input also counts when it is transparent, behind its own label, or drawn by its widget. */
export function isVisible(element: Element): boolean {
  if (isShown(element) || standInOf(element)) return true;
  if (element.localName !== "input") return false;
  const input = element as HTMLInputElement;
  if (!isStyledInput(element) && !/^(range|color|date|time|number)$/.test(input.type)) return false;
  const transparent =
    inherited(input) !== UNREACHABLE &&
    styleOf(input).visibility === "visible" &&
    !clippedAway(input) &&
    hasArea(input);
  return transparent || visibleLabelOf(input) !== undefined;
}

export function isScroller(element: Element): boolean {
  if (overflowOf(element) === "visible" || element === document.documentElement) return false;
  const { overflowX, overflowY } = styleOf(element);
  return (
    (/auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight + 1) ||
    (/auto|scroll/.test(overflowX) && element.scrollWidth > element.clientWidth + 1)
  );
}
