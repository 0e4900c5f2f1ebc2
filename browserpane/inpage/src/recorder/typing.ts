// The person's keys and edits. Keystrokes in a field fold into its value.
import { isEditor, rawValueOf, roleOf } from "../aria";
import { isOwnCopy } from "../clipboard";
import { isPassword, passwordFields } from "../passwords";
import { closest } from "../tree";
import { capture, hitOf, modifiersOf, report, type Subject } from "./observed";

const NOT_TYPED_INTO = /^(checkbox|radio|file|button|submit|reset|image)$/;
const EDITING_KEYS = /^(.|Backspace|Delete|Home|End|Insert|Arrow\w+|Page\w+)$/u;
const EDITING_SHORTCUTS = /^([acvxyz]|Backspace|Delete|Home|End|Insert|Arrow\w+)$/i;
const NOT_KEYS = /^(Control|Alt|AltGraph|Shift|Meta|Super|OS|CapsLock|NumLock|Dead|Process|Compose|Unidentified)$/;

interface Edit {
  subject: Subject;
  reported: string;
  changed: boolean;
}

let edit: Edit | undefined;

/** The field whose value the input at hit changes. */
export function fieldAt(hit: Element): Element | undefined {
  const isField = (at: Element) =>
    isEditor(at) || at.matches("textarea, select") || (at instanceof HTMLInputElement && !NOT_TYPED_INTO.test(at.type));
  return closest(hit, isField) ?? undefined;
}

function reportEdit(): void {
  if (!edit) return;
  const field = edit.subject.element;
  const value = rawValueOf(field) ?? "";
  if (value === edit.reported) return;
  const several = field instanceof HTMLSelectElement && field.multiple;
  const values = several ? Array.from(field.selectedOptions, (option) => option.label) : undefined;
  report({ action: "fill", ...(values ? { values } : { value }) }, edit.subject);
  Object.assign(edit, { reported: value, changed: true });
}

/** Reports what is still unreported, ahead of another step. Returns whether a field was changed. */
export function finishEdit(): boolean {
  if (edit && touched) reportEdit();
  const changed = edit?.changed ?? false;
  edit = undefined;
  touched = false;
  return changed;
}

/** Whether the person has touched the field since it was last read: what the page puts there later is not their step. */
let touched = false;

/** Whether the last field that was edited is a password's. The page may have removed it since. */
let typedPassword = false;

function beginEdit(field: Element, before: string): void {
  if (edit?.subject.element !== field) {
    finishEdit();
    edit = { subject: capture(field, "fill"), reported: before, changed: false };
  }
  touched = true;
  const { password, oneTimeCode } = edit.subject.description;
  typedPassword = password;
  if (password || oneTimeCode) return;
  // A mask has had its say once the event is over.
  setTimeout(() => {
    if (touched && edit?.subject.element === field) {
      reportEdit();
      touched = false;
    }
  });
}

/** Set while the edit under way is a paste that has been reported as one. */
let pasting = false;

/** A paste into a field is an edit like any other, unless it is of what the page copied, or the page handles it. */
export function onPaste(event: ClipboardEvent): void {
  const hit = hitOf(event);
  const value = event.clipboardData?.getData("text/plain");
  if (!hit || !value) return;
  const field = fieldAt(hit);
  finishEdit();
  const subject = hit.matches("body, html") ? undefined : capture(field ?? hit, "fill");
  const own = isOwnCopy(value);
  pasting = own;
  setTimeout(() => {
    pasting = false;
    if (!own && event.defaultPrevented && !edit) report({ action: "paste", value }, subject);
  });
  if (own) report({ action: "paste" }, subject);
}

export function onBeforeInput(event: Event): void {
  const hit = hitOf(event);
  const field = hit && !pasting && fieldAt(hit);
  if (field) beginEdit(field, rawValueOf(field) ?? "");
}

/** Selects, dates and ranges give no warning before they change. */
export function onInput(event: Event): void {
  const hit = hitOf(event);
  const field = hit && !pasting && fieldAt(hit);
  if (!field) return;
  const unannounced = field instanceof HTMLSelectElement || edit?.subject.element !== field;
  beginEdit(field, "\0");
  // The page may put the old value back, or leave, before the event is over.
  if (unannounced && !isPassword(field)) reportEdit();
}

export function forgetPassword(): void {
  typedPassword &&= passwordFields().length > 0;
}

export function onKey(event: KeyboardEvent): void {
  const hit = hitOf(event);
  if (!hit || event.isComposing || NOT_KEYS.test(event.key)) return;
  const field = fieldAt(hit);
  const modifiers = modifiersOf(event).filter((name) => name !== "Shift" || event.key.length > 1 || event.ctrlKey);
  const shortcut = event.ctrlKey || event.metaKey;
  const choosing =
    /^Arrow(Up|Down)$/.test(event.key) && field?.matches("input:is([role=combobox], [aria-autocomplete])");
  if (field && !choosing && (shortcut ? EDITING_SHORTCUTS : EDITING_KEYS).test(event.key)) {
    // Editors handle some keys themselves, without any input event.
    if (isEditor(field)) beginEdit(field, rawValueOf(field) ?? "");
    return;
  }
  // A password may be typed into nothing, as when a click overtakes its last keys.
  if (!shortcut && /^\S$/u.test(event.key) && (typedPassword || passwordFields().length)) return;
  // Ticking a box by key arrives as a click.
  if (hit.matches("input[type=checkbox], input[type=radio]") && /^( |Arrow\w+)$/.test(event.key)) return;

  const edited = finishEdit();
  // Every step names its own target, so moving the focus matters only where it ends an edit.
  if (event.key === "Tab" && !edited) return;
  const keys = [...modifiers, event.key === " " ? "Space" : event.key].join("+");
  const subject = hit.matches("body, html") || (!field && !roleOf(hit)) ? undefined : capture(field ?? hit, "input");
  if (event.key === "Enter" && !shortcut && field && (isEditor(field) || field.matches("textarea"))) {
    reportUnlessNewLine(event, field, () => report({ action: "press", keys }, subject));
  } else {
    report({ action: "press", keys }, subject);
  }
}

/** In a chat box Enter sends; in other long fields it is part of the text. */
function reportUnlessNewLine(event: KeyboardEvent, field: Element, reportPress: () => void): void {
  const before = field.innerHTML.length + (rawValueOf(field)?.length ?? 0);
  setTimeout(() => {
    const grew = field.innerHTML.length + (rawValueOf(field)?.length ?? 0) > before;
    if (event.defaultPrevented && !grew) reportPress();
  });
}
