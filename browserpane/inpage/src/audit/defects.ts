// What makes part of a page unusable: a covered control, cut or unreadable text, sideways overflow.

import { isDisabled } from "../aria";
import type { Defect } from "../commands.gen";
import { type Box, boxOf, displayOf, isScroller, remembered, styleOf } from "../layout";
import { isInert } from "../modal";
import { closest, contains, elementAt, parentOf, tagOf } from "../tree";
import { contrastOf, isDecorated, type Kind } from "./looks";

export interface Drawn {
  element: Element;
  box: Box;
  kind: Kind;
  label: string;
  content?: string;
  text?: string;
}

/** Far below WCAG's 4.5: this is text that nobody can read, not text that is pale. */
const LEAST_CONTRAST = 2;
const MOST_CONTROLS = 200;
/** These cover the page on purpose, and go away again. */
const POPUPS =
  "dialog, [popover], [aria-modal], [role$=dialog], [role=menu], [role=listbox], [role=tooltip], [role=alert], [role=status]";

export const inDocument = (box: Box) => [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round);

const isPinned = (element: Element) => /fixed|sticky/.test(styleOf(element).position);

/** The element itself, or the nearest one around it, that clips what overflows. */
const clipperOf: (element: Element) => Element | null = remembered((element: Element): Element | null => {
  if (styleOf(element).overflow !== "visible" && displayOf(element) !== "inline") return element;
  const parent = parentOf(element);
  return parent && clipperOf(parent);
});

const scrollerAround: (element: Element) => Element | null = remembered((element: Element): Element | null => {
  const parent = parentOf(element);
  return parent && (isScroller(parent) ? parent : scrollerAround(parent));
});

function isCut({ element, box }: Drawn): boolean {
  const clipper = clipperOf(element);
  if (!clipper || clipper === document.body || clipper === document.documentElement) return false;
  const { overflowX, overflowY, textOverflow, webkitLineClamp } = styleOf(clipper);
  if (textOverflow === "ellipsis" || /\d/.test(webkitLineClamp)) return false;
  const room = boxOf(clipper);
  // A line's box reaches a little past its letters.
  const slack = Number.parseFloat(styleOf(element).fontSize) * 0.4;
  return (
    (/hidden|clip/.test(overflowX) && (box.right > room.right + 2 || box.left < room.left - 2)) ||
    (/hidden|clip/.test(overflowY) && (box.bottom > room.bottom + slack || box.top < room.top - slack))
  );
}

/** Returns what takes a click in the control's place, null if nothing does, and undefined if it is out of view. */
function coverOf(control: Element): Element | null | undefined {
  const box = control.getClientRects()[0];
  if (!box) return null;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  for (let outer = scrollerAround(control); outer; outer = scrollerAround(outer)) {
    const room = outer.getBoundingClientRect();
    if (x < room.left || x > room.right || y < room.top || y > room.bottom) return null;
  }
  const hit = elementAt(x, y);
  if (!hit) return undefined;
  return contains(control, hit) || hit.closest("label")?.control === control || hit.closest(POPUPS) ? null : hit;
}

function findCovered(controls: Drawn[], scroll: boolean): Defect[] {
  if ([...document.querySelectorAll("dialog[open], [aria-modal=true]")].some((dialog) => dialog.checkVisibility()))
    return [];
  const [left, top] = [scrollX, scrollY];
  const places = controls.map(({ box }) => inDocument(box));
  const found: Defect[] = [];
  controls.forEach(({ element, label }, index) => {
    if (isDisabled(element) || isInert(element)) return;
    const box = places[index] ?? [];
    let cover = coverOf(element);
    if (cover !== null && scroll) {
      scrollTo({ left, top: (box[1] ?? 0) - innerHeight / 2, behavior: "instant" });
      cover = coverOf(element);
    }
    if (!cover) return;
    // A bar that can be seen is one that a person scrolls past, or closes with its button.
    const bar = closest(cover, isPinned);
    const canBeClosed = bar?.querySelector("button") && !bar.matches("header, nav");
    if (bar && !contains(bar, element) && isDecorated(bar) && (!scroll || canBeClosed)) return;
    found.push({ kind: "covered", label, detail: tagOf(cover), box });
  });
  if (scrollY !== top) scrollTo({ left, top, behavior: "instant" });
  return found;
}

export function findMisfits(drawn: Drawn[]): Defect[] {
  const found: Defect[] = drawn
    .filter((text) => text.kind === "text" && isCut(text))
    .map(({ label, box }) => ({ kind: "cut", label, box: inDocument(box) }));
  const root = document.scrollingElement;
  if (root && root.scrollWidth > root.clientWidth + 1) {
    const widest = drawn.reduce<Drawn | undefined>((a, b) => (a && a.box.right >= b.box.right ? a : b), undefined);
    const detail = `${root.scrollWidth - root.clientWidth} px`;
    found.push({ kind: "overflow", label: "the page", detail, box: widest ? inDocument(widest.box) : [] });
  }
  return found;
}

export function findDefects(drawn: Drawn[], scroll: boolean): Defect[] {
  const found = findMisfits(drawn);
  for (const { element, kind, label, box } of drawn) {
    if (kind === "text" && (contrastOf(element) ?? 21) < LEAST_CONTRAST && !closest(element, isDisabled)) {
      found.push({ kind: "unreadable", label, box: inDocument(box) });
    }
  }
  // This comes last, since it scrolls.
  return [...found, ...findCovered(drawn.filter(({ kind }) => kind === "control").slice(0, MOST_CONTROLS), scroll)];
}
