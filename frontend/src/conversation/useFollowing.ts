import { useState, type WheelEvent } from "react";

const nearBottom = 24;

/** Keeps the end of a list in view as it grows, until the person scrolls away or unfolds something. */
export function useFollowing() {
  const [away, setAway] = useState(false);
  const [follower] = useState(() => createFollower(setAway));
  return { ...follower, away };
}

function createFollower(setAway: (away: boolean) => void) {
  let box: HTMLElement | undefined;
  let following = true;
  let last = { top: 0, height: 0 };

  function settle() {
    if (!box) return;
    // A list that changes its height also moves its own scroll position.
    if (box.scrollTop < last.top && box.scrollHeight === last.height) following = false;
    if (following) box.scrollTop = box.scrollHeight;
    last = { top: box.scrollTop, height: box.scrollHeight };
    following = last.height - last.top - box.clientHeight < (following ? nearBottom : 2);
    setAway(!following);
  }

  function follow() {
    following = true;
    last.top = 0;
    settle();
  }

  const listProps = {
    scrollerRef(element: HTMLElement | Window | null) {
      if (!(element instanceof HTMLElement)) return;
      box = element;
      new ResizeObserver(settle).observe(element);
    },
    totalListHeightChanged: () => requestAnimationFrame(settle),
    onScroll: settle,
    onWheel({ deltaY }: WheelEvent) {
      if (deltaY < 0 && box?.scrollTop) following = false;
    },
    onClickCapture({ target }: { target: EventTarget }) {
      if (target instanceof Element && target.closest("[aria-expanded]")) following = false;
    },
  };
  return { listProps, follow };
}
