import { useState, type WheelEvent } from "react";

/**
 * Keeps the end of a list in view as it grows. Once the person scrolls away or unfolds something, it keeps their place
 * instead, which WebKit does not do by itself.
 */
export function useScrolling() {
  const [away, setAway] = useState(false);
  const [scrolling] = useState(() => createScrolling(setAway));
  return { ...scrolling, away };
}

function createScrolling(setAway: (away: boolean) => void) {
  let box: HTMLElement | undefined;
  let following = true;
  let last = { top: 0, height: 0 };
  let anchor: { part: HTMLElement; top: number } | undefined;

  function settle() {
    if (!box) return;
    // A list that shrinks also moves its own scroll position.
    if (box.scrollTop < last.top && box.scrollHeight === last.height) following = false;
    if (following) box.scrollTop = box.scrollHeight;
    else if (anchor && anchor.part.offsetTop !== anchor.top) box.scrollTop += anchor.part.offsetTop - anchor.top;

    last = { top: box.scrollTop, height: box.scrollHeight };
    const parts = [...box.querySelectorAll<HTMLElement>(":scope > * > *")];
    const part = parts.find((each) => each.offsetTop + each.offsetHeight > last.top);
    anchor = part && { part, top: part.offsetTop };
    following = last.height - last.top - box.clientHeight < 2;
    setAway(!following);
  }

  function follow() {
    following = true;
    last.top = 0;
    settle();
  }

  /** For the scrolling box, whose one child holds the list's parts. */
  const boxProps = {
    ref(element: HTMLElement | null) {
      box = element ?? undefined;
      const sizes = new ResizeObserver(settle);
      for (const each of [element, element?.firstElementChild]) if (each) sizes.observe(each);
      return () => sizes.disconnect();
    },
    onScroll: settle,
    onWheel({ deltaY }: WheelEvent) {
      if (deltaY < 0 && box?.scrollTop) following = false;
    },
    onClickCapture({ target }: { target: EventTarget }) {
      if (target instanceof Element && target.closest("[aria-expanded]")) following = false;
    },
  };
  return { boxProps, follow };
}
