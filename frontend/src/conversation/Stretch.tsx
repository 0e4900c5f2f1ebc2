import { type ReactNode, useEffect, useRef, useState } from "react";

interface StretchProps {
  children: ReactNode;
  /** Called while the stretch is in view or near it. */
  onNear?(): void;
}

/**
 * A run of entries that gives way to a gap of its height while it is far from view. A virtual list would do the same,
 * but takes some 300 ms to open at its end, since it must guess heights and correct them.
 */
export function Stretch({ children, onNear }: StretchProps) {
  const element = useRef<HTMLDivElement>(null);
  const [gap, setGap] = useState<number>();
  useEffect(() => {
    if (!element.current) return;
    const watcher = new IntersectionObserver(
      (changes) => {
        const change = changes.at(-1);
        setGap(change?.isIntersecting ? undefined : change?.boundingClientRect.height);
        if (change?.isIntersecting) onNear?.();
      },
      { root: element.current.closest("[role=log]"), rootMargin: "1500px 0px" },
    );
    watcher.observe(element.current);
    return () => watcher.disconnect();
  }, [onNear]);
  return (
    <div ref={element} style={{ height: gap }}>
      {gap === undefined && children}
    </div>
  );
}
