// Tells Go of the person's steps.

import { emit } from "../bridge";
import type { Description, Point, Purpose } from "../commands.gen";
import { forgetLayout } from "../layout";
import { hoversFor } from "./reveal";
import { describeSubject } from "./subject";

/** An element as it was before the page heard of the input. */
export interface Subject {
  element: Element;
  description: Description;
  hovers: Description[];
}

export interface Observed {
  action: "click" | "hover" | "fill" | "press" | "paste" | "drag" | "upload" | "scroll";
  subject?: Description;
  to?: Description;
  value?: string;
  values?: string[];
  keys?: string;
  x?: number;
  y?: number;
  /** Where in `to` a drag ended. */
  toPoint?: Point;
  button?: string;
  clicks?: number;
  modifiers?: string[];
  /** Nothing is known to listen to it, so it counts as having done nothing unless the page then changes. */
  plain?: boolean;
  /** This many clicks before it were only part of it. */
  replaces?: number;
}

/** With `changing`, the target is not made of the element's text, as for a field or a list. */
export function capture(element: Element, purpose: Purpose, changing = purpose === "fill"): Subject {
  forgetLayout();
  try {
    const hovers = hoversFor(element).map((host) => describeSubject(host, { purpose: "input" }));
    return { element, description: describeSubject(element, { purpose, reads: changing }), hovers };
  } finally {
    forgetLayout();
  }
}

export function report(step: Observed, subject?: Subject): void {
  for (const hover of subject?.hovers.splice(0) ?? []) emit("recorded", { action: "hover", subject: hover });
  emit("recorded", { ...step, subject: subject?.description });
}

export function modifiersOf(event: KeyboardEvent | MouseEvent): string[] {
  const held = { Ctrl: event.ctrlKey, Alt: event.altKey, Shift: event.shiftKey, Meta: event.metaKey };
  return Object.entries(held).flatMap(([name, down]) => (down ? [name] : []));
}

export function hitOf(event: Event): Element | undefined {
  return event.composedPath().find((node) => node instanceof Element);
}
