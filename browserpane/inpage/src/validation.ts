// Notes a form that the browser would not send. Its own bubble is in no snapshot or picture.

import { describe } from "./aria";
import { listenAlways } from "./listeners";
import { masked } from "./passwords";
import { focusedElement } from "./tree";

type Control = HTMLInputElement | HTMLButtonElement;

const LISTED = 3;
let attempt: { event: Event; control: Control } | undefined;
let invalid: { field: Element; why: string }[] = [];

function onInvalid({ target }: Event): void {
  const field = target as HTMLInputElement;
  if (!invalid.some((known) => known.field === field)) invalid.push({ field, why: field.validationMessage });
}

export function watchValidation(): void {
  const note = (event: Event) => {
    if (event instanceof KeyboardEvent && event.key !== "Enter") return;
    const control = event
      .composedPath()
      .find((at) => at instanceof HTMLButtonElement || at instanceof HTMLInputElement);
    if (!control?.form) return;
    attempt = { event, control };
    // The event does not leave a shadow root.
    control.getRootNode().addEventListener("invalid", onInvalid, true);
  };
  listenAlways("click", note);
  listenAlways("keydown", note);
  listenAlways("invalid", onInvalid, true, "document");
}

export function forgetValidation(): void {
  attempt = undefined;
  invalid = [];
}

/** Says once which fields stopped a form. A script that only asks whether they are valid stops nothing. */
export function takeInvalid(): string | undefined {
  const submits =
    attempt &&
    !attempt.event.defaultPrevented &&
    (attempt.event instanceof KeyboardEvent || /^(submit|image)$/.test(attempt.control.type)) &&
    !attempt.control.formNoValidate &&
    !attempt.control.form?.hasAttribute("novalidate");
  const reported = attempt && invalid[0]?.field === focusedElement();
  const fields = submits || reported ? invalid : [];
  forgetValidation();
  const more = fields.length > LISTED ? [`${fields.length - LISTED} more`] : [];
  const named = fields.slice(0, LISTED).map(({ field, why }) => `${describe(field)} is invalid: ${masked(why)}`);
  return [...named, ...more].join("; ") || undefined;
}
