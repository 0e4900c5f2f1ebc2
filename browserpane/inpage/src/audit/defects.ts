// What makes part of a page unusable: a covered control, cut or unreadable text, sideways overflow.

import { isDisabled } from "../aria";
import type { Defect } from "../commands.gen";
import { type Box, boxOf, isScroller, styleOf } from "../layout";
import { isInert } from "../modal";
import { closest, contains, elementAt, parentOf, tagOf } from "../tree";
import { contrastOf, isDecorated, type Kind } from "./looks";

export interface Drawn {
  element: Element;
  box: Box;
  kind: Kind;
  label: string;
  content?: string;
}

/** Far below WCAG's 4.5: this is text that nobody can read, not text that is pale. */
const LEAST_CONTRAST = 2;
const MOST_CONTROLS = 200;
/** These cover the page on purpose, and go away again. */
const POPUPS =
  "dialog, [popover], [aria-modal], [role$=dialog], [role=menu], [role=listbox], [role=tooltip], [role=alert], [role=status]";

export const inDocument = (box: Box) => [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round);

const isPinned = (element: Element) => /fixed|sticky/.test(styleOf(element).position);

function isCut({ element, box }: Drawn): boolean {
  const clips = (outer: Element) => styleOf(outer).overflow !== "visible" && styleOf(outer).display !== "inline";
  const clipper = closest(element, clips);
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
  for (let outer = parentOf(control); outer; outer = parentOf(outer)) {
    const room = isScroller(outer) && outer.getBoundingClientRect();
    if (room && (x < room.left || x > room.right || y < room.top || y > room.bottom)) return null;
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

export function findDefects(drawn: Drawn[], scroll: boolean): Defect[] {
  const found: Defect[] = [];
  for (const text of drawn.filter(({ kind }) => kind === "text")) {
    const { element, label, box } = text;
    if (isCut(text)) found.push({ kind: "cut", label, box: inDocument(box) });
    if ((contrastOf(element) ?? 21) < LEAST_CONTRAST && !closest(element, isDisabled)) {
      found.push({ kind: "unreadable", label, box: inDocument(box) });
    }
  }
  const root = document.scrollingElement;
  if (root && root.scrollWidth > root.clientWidth + 1) {
    const widest = drawn.reduce<Drawn | undefined>((a, b) => (a && a.box.right >= b.box.right ? a : b), undefined);
    const detail = `${root.scrollWidth - root.clientWidth} px`;
    found.push({ kind: "overflow", label: "the page", detail, box: widest ? inDocument(widest.box) : [] });
  }
  // This comes last, since it scrolls.
  return [...found, ...findCovered(drawn.filter(({ kind }) => kind === "control").slice(0, MOST_CONTROLS), scroll)];
}
