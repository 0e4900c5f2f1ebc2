// Scrolls the page, or the box that stands for it.

import { describe } from "./aria";
import { Refusal } from "./bridge";
import type { Point } from "./commands.gen";
import { mayFadeIn } from "./latent";
import { isScroller, isShown } from "./layout";
import { elementOfHandle } from "./refs";
import { allElements, closest, tagOf } from "./tree";
import { begin, nextFrame } from "./waiting";

// An app that fills the window scrolls in a box of its own.
function mainScroller(): Element {
  const root = document.scrollingElement ?? document.documentElement;
  if (root.scrollHeight > innerHeight + 1 || root.scrollWidth > innerWidth + 1) return root;
  const area = (element: Element) => element.clientWidth * element.clientHeight;
  return (
    allElements()
      .filter(isScroller)
      .filter(isShown)
      .sort((a, b) => area(b) - area(a))[0] ?? root
  );
}

/** Returns whether anything moved. */
function scroll(handle: number, by: Point | null): boolean {
  const element = handle ? elementOfHandle(handle) : undefined;
  begin();
  if (element && !by) {
    const before = element.getBoundingClientRect();
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    const after = element.getBoundingClientRect();
    return after.top !== before.top || after.left !== before.left;
  }
  const scroller = element ? (closest(element, isScroller) ?? document.scrollingElement) : mainScroller();
  if (!scroller) throw new Refusal("invalid", `${element ? describe(element) : "the page"} does not scroll`);
  const [left, top] = [scroller.scrollLeft, scroller.scrollTop];
  scroller.scrollBy({ left: by?.x, top: by?.y, behavior: "instant" });
  return scroller.scrollLeft !== left || scroller.scrollTop !== top;
}

const MOST_SCREENS = 40;

/** Scrolls down the page and back, so that what loads or fades in on the way is there. Returns what a picture will lack. */
async function scrollThrough(): Promise<string> {
  const scroller = mainScroller();
  if (scroller !== document.scrollingElement) {
    return `${tagOf(scroller)} scrolls by itself, and only ${scroller.clientHeight} of its ${scroller.scrollHeight} px are in the picture`;
  }
  if (!document.querySelector("[loading=lazy], [data-src]") && !allElements().some(mayFadeIn)) return "";
  begin();
  const { scrollTop, scrollHeight } = scroller;
  const end = Math.min(scrollHeight, innerHeight * MOST_SCREENS);
  for (let top = 0; top < end; top += innerHeight * 0.75) {
    scrollTo({ top, behavior: "instant" });
    await nextFrame();
    await nextFrame();
  }
  scrollTo({ top: scrollTop, behavior: "instant" });
  return end < scrollHeight ? `what loads when it is scrolled to may be missing below ${end} px` : "";
}

export const commands = { scroll, scrollThrough, viewport: () => ({ x: innerWidth, y: innerHeight }) };
