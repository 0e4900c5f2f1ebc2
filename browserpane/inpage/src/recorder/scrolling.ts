// The person's scrolling. A step scrolls to its own target, so this is recorded only where it makes the page render
// more, as a virtual or an endless list does.
import { contains } from "../tree";
import { capture, report } from "./observed";

/** Scrolling goes on for a while after the wheel has stopped. */
const GLIDE_MS = 600;

interface Scroll {
  scroller: Element;
  from: number;
  height: number;
  rendered: boolean;
}

let scroll: Scroll | undefined;
let lastWheel = Number.NEGATIVE_INFINITY;
let pressed = false;
/** Where each scroller stood before its latest scroll event. */
const positions = new WeakMap<Element, number>();

export function onWheel(): void {
  lastWheel = performance.now();
}

/** While a button is held, scrolling is done with the scroll bar. */
export function notePress(down: boolean): void {
  pressed = down;
}

export function isScrolling(element: Element): boolean {
  return scroll?.scroller === element;
}

export function onScroll(event: Event): void {
  const scroller = event.target instanceof Element ? event.target : document.scrollingElement;
  if (!scroller) return;
  const from = positions.get(scroller) ?? 0;
  positions.set(scroller, scroller.scrollTop);
  if (scroll?.scroller === scroller || (!pressed && performance.now() - lastWheel > GLIDE_MS)) return;
  finishScroll();
  scroll = { scroller, from, height: scroller.scrollHeight, rendered: false };
}

export function noteRendering(records: MutationRecord[]): void {
  if (!scroll) return;
  const { scroller, height } = scroll;
  const inside = ({ target }: MutationRecord) =>
    contains(scroller, target instanceof Element ? target : target.parentElement);
  scroll.rendered ||= records.some((record) => record.type !== "attributes" && inside(record));
  // A replay cannot scroll past what has loaded, so each load ends a step.
  if (scroll.rendered && scroller.scrollHeight > height) finishScroll();
}

/** Reports a scroll that mattered, ahead of another step. */
export function finishScroll(): void {
  const ended = scroll;
  scroll = undefined;
  const y = ended?.rendered ? Math.round(ended.scroller.scrollTop - ended.from) : 0;
  if (!ended || y === 0) return;
  report(
    { action: "scroll", y },
    ended.scroller === document.scrollingElement ? undefined : capture(ended.scroller, "input", true),
  );
}
