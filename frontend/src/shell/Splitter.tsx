import type { KeyboardEvent, PointerEvent } from "react";

interface SplitterProps {
  label: string;
  /** Where it stands, in pixels from the window's left edge. */
  position: number;
  onMove(position: number, done: boolean): void;
}

const keyStep: Record<string, number> = { ArrowLeft: -24, ArrowRight: 24 };

export function Splitter({ label, position, onMove }: SplitterProps) {
  const drag = (done: boolean) => (event: PointerEvent) => {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) onMove(event.clientX, done);
  };
  const nudge = (event: KeyboardEvent) => {
    const step = keyStep[event.key];
    if (step) onMove(position + step, true);
  };
  return (
    <hr
      className="splitter"
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={position}
      aria-valuemax={window.innerWidth}
      tabIndex={0}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={drag(false)}
      onPointerUp={drag(true)}
      onKeyDown={nudge}
    />
  );
}
