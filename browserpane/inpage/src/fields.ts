// Prepares fields for input, sets those that cannot be typed into, and reads them back.

import { checkedState, describe, isEditor, rawValueOf, roleOf } from "./aria";
import { Refusal } from "./bridge";
import { offerCopy, offerPaste } from "./clipboard";
import type { Field, FieldState, Focus, Range, ValueSet } from "./commands.gen";
import { frameWithId, idOfFrame } from "./frames";
import { highlight } from "./highlight";
import { CODE_EDITORS, isVisible, standInOf } from "./layout";
import { ask } from "./pagelink";
import { holdsSecret, isPassword, masked } from "./passwords";
import { elementOfHandle, handleOf } from "./refs";
import { segmentsOf } from "./segments";
import { fold, shorten, textOf } from "./text";
import { closest, contains, descendants, focusedElement, isFrame } from "./tree";
import { begin } from "./waiting";
import { comboboxOf } from "./widgets";

type Kind =
  "text" | "editor" | "code" | "combo" | "listbox" | "select" | "check" | "set" | "slider" | "segments" | "file";

function kindOf(element: Element): Kind | undefined {
  if (element instanceof HTMLSelectElement) return "select";
  if (element.matches(".cm-content") || (element.localName !== "input" && standInOf(element))) return "code";
  if (element instanceof HTMLTextAreaElement) return comboboxOf(element) && element.rows < 2 ? "combo" : "text";
  if (element instanceof HTMLInputElement) {
    if (/^(checkbox|radio)$/.test(element.type)) return "check";
    if (/^(date|time|datetime-local|month|week|range|color)$/.test(element.type)) return "set";
    if (element.type === "file") return "file";
    const takesText = !element.matches("[readonly], [aria-readonly=true][inputmode=none], [type=button]");
    if (comboboxOf(element) && element.type !== "password") return takesText ? "combo" : "listbox";
    return /^(button|submit|reset|image|hidden)$/.test(element.type) ? undefined : "text";
  }
  if (isEditor(element)) return "editor";
  const role = roleOf(element);
  if (comboboxOf(element))
    return descendants(element).some((at) => at.matches("input:read-write") && isVisible(at)) ? undefined : "listbox";
  if (checkedState(element) !== undefined) return "check";
  if (role === "slider" || role === "spinbutton") return "slider";
  return role === "listbox" || role === "radiogroup" ? "listbox" : undefined;
}

/** The field that an element stands for: itself, its label's control, the editor around it or the one field inside. */
function fieldFor(element: Element): [Element, Kind | undefined] {
  const control = kindOf(element) ? element : element.closest("label")?.control;
  if (control) return [control, kindOf(control)];
  if (segmentsOf(element).length) return [element, "segments"];
  const editor = element.closest(CODE_EDITORS);
  const inside = descendants(editor ?? element).filter(
    (at) => (editor ? kindOf(at) === "code" : kindOf(at)) && isVisible(at),
  );
  if (inside.length > 1 && inside.every((at) => roleOf(at) === "radio")) return [element, "listbox"];
  const outermost = inside.filter((at) => !inside.some((other) => other !== at && contains(other, at)));
  const found = closest(element, isEditor) ?? (outermost.length === 1 ? outermost[0] : undefined);
  return found ? [found, kindOf(found)] : [element, undefined];
}

function quoted(field: Element): string {
  return holdsSecret(field) ? "something else" : JSON.stringify(shorten(masked(rawValueOf(field) ?? ""), 200));
}

export function field(handle: number): Field {
  const element = elementOfHandle(handle);
  const [found, kind] = fieldFor(element);
  if (!kind) return { handle, description: describe(element) };
  return {
    handle: handleOf(found),
    kind,
    description: describe(found),
    password: isPassword(found),
    checked: String(checkedState(found)),
    radio: /radio$/.test(roleOf(found)),
    singleLine: found instanceof HTMLInputElement,
    multiple: found.hasAttribute("multiple"),
    folder: found.hasAttribute("webkitdirectory"),
    visible: isVisible(found),
    readOnly: found.hasAttribute("readonly") || found.getAttribute("aria-readonly") === "true",
    empty: !rawValueOf(found),
    holds: quoted(found),
  };
}

/** Gives an element the focus, and selects its content or puts the caret at its end. */
function focus(handle: number, selectAll: boolean): boolean {
  const element = elementOfHandle(handle) as HTMLElement;
  const had = contains(element, focusedElement()) && document.hasFocus();
  element.focus({ preventScroll: true });
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (selectAll || !had) element.select();
    if (!selectAll && !had) getSelection()?.modify("move", "forward", "documentboundary");
  } else if (isEditor(element) && !had) {
    getSelection()?.selectAllChildren(element);
    getSelection()?.collapseToEnd();
  }
  if (selectAll || !had) ask("selected", null);
  // A view that is only now getting the focus will give it to the top document.
  return contains(element, focusedElement()) && (window === top || document.hasFocus());
}

function focusFrame(id: string): void {
  frameWithId(id)?.contentWindow?.focus();
}

/** The element that keys would go to, or the frame to ask next. */
function focused(): Focus {
  const element = focusedElement() ?? document.documentElement;
  return isFrame(element)
    ? { frame: idOfFrame(element) || "none" }
    : { handle: handleOf(element), password: isPassword(element), editable: element.matches(":read-write") };
}

function optionFor(select: HTMLSelectElement, wanted: string): HTMLOptionElement | string {
  const options = [...select.options];
  const byLabel = options.filter((option) => fold(option.label) === fold(wanted));
  const byValue = options.filter((option) => option.value === wanted);
  const found = byLabel.length ? byLabel : byValue;
  const [option] = found;
  if (!option) {
    const labels = options.slice(0, 20).map((other) => JSON.stringify(other.label));
    return `it has no option ${JSON.stringify(wanted)}, only ${labels.join(", ")}${options.length > 20 ? " and more" : ""}`;
  }
  if (found.some((other) => other.value !== option.value)) {
    throw new Refusal("invalid", `${found.length} options are called ${JSON.stringify(wanted)}; give the value of one`);
  }
  return option.matches(":disabled") ? `its option ${JSON.stringify(option.label)} is disabled` : option;
}

/** Sets a field whose picker is native, with the events that the picker would send. Returns what is in the way. */
function setValue(handle: number, values: string[], outline: boolean): ValueSet {
  const element = elementOfHandle(handle) as HTMLInputElement | HTMLSelectElement;
  let apply: () => void;
  if (element instanceof HTMLSelectElement) {
    const options = values.map((value) => optionFor(element, value));
    const obstacle = options.find((option) => typeof option === "string");
    if (obstacle) return { obstacle };
    apply = () => {
      for (const option of element.options) option.selected = options.includes(option);
    };
  } else {
    const [value = ""] = values;
    const trial = element.cloneNode() as HTMLInputElement;
    trial.value = value;
    const same =
      element.type === "range"
        ? value !== "" && Number(trial.value) === Number(value)
        : fold(trial.value) === fold(value);
    if (!same && (trial.value === "" || /^(range|color)$/.test(element.type))) {
      const form =
        FORMATS[element.type] ??
        `a number from ${element.min || 0} to ${element.max || 100}, in steps of ${element.step || 1}`;
      throw new Refusal("invalid", `it takes ${form}, not ${JSON.stringify(value)}; it holds ${quoted(element)}`);
    }
    apply = () => {
      element.value = value;
    };
  }
  begin();
  if (outline) highlight(element);
  element.focus({ preventScroll: true });
  apply();
  const set = rawValueOf(element);
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
  return { set };
}

const FORMATS: Record<string, string> = {
  date: "a date such as 2025-01-31",
  time: "a time such as 14:30",
  "datetime-local": "a time such as 2025-01-31T14:30",
  month: "a month such as 2025-01",
  week: "a week such as 2025-W05",
  color: "a colour such as #336699",
};

const lettersAndDigits = (text: string) => fold(text).replace(/[^\p{L}\p{N}]/gu, "");

// A mask adds punctuation, a country code or decimals. Losing a sign or a decimal point is not formatting.
function isFormatted(held: string, wanted: string): boolean {
  const [has, wants] = [lettersAndDigits(held), lettersAndDigits(wanted)];
  if (fold(held).replace(/ /g, "") === fold(wanted).replace(/ /g, "")) return true;
  if (/^-?\d*\.?\d+$/.test(wanted) && Number(held.replace(/[^\d.-]/g, "") || Number.NaN) === Number(wanted))
    return true;
  if (/^-\d+$|^-?\d*\.\d+$/.test(wanted)) return false;
  if (!/[^\p{L}\p{N}]/u.test(held)) return has === wants && /^[\d\s()/-]+$/.test(wanted);
  if (wanted.startsWith(held)) return false;
  return wants === ""
    ? wanted === "" && !/[\p{L}\d]/u.test(held.replace(/^\+\d+/, ""))
    : has === wants || (held.startsWith("+") && has.endsWith(wants));
}

/**
 * Puts text in by other means than typing, over the selection, and returns what is still to be typed. A code editor would
 * indent what is typed, and WebKit's time to insert text grows with the square of its lines.
 */
function prefill(handle: number, text: string): string {
  const element = elementOfHandle(handle);
  begin();
  if (kindOf(element) !== "text" && offerPaste(element, { "text/plain": text })) return "";
  if (kindOf(element) === "code") return text;
  const last = /\S\s*$/u.exec(text.slice(-200))?.[0] ?? "\n";
  const head = text.slice(0, -last.length);
  if (element instanceof HTMLTextAreaElement) {
    element.value = head.slice(0, element.maxLength < 0 ? undefined : Math.max(0, element.maxLength - 1));
  } else {
    const lines = head.split("\n").map((line) => {
      const block = document.createElement("div");
      block.append(line || document.createElement("br"));
      return block;
    });
    element.replaceChildren(...lines);
    getSelection()?.selectAllChildren(lines.at(-1) ?? element);
    getSelection()?.collapseToEnd();
  }
  ask("selected", null);
  return last;
}

function range(handle: number): Range {
  const element = elementOfHandle(handle);
  const read = (name: string, otherwise: number) => Number(element.getAttribute(`aria-value${name}`) ?? otherwise) || 0;
  return { now: read("now", 0), min: read("min", -Number.MAX_VALUE), max: read("max", Number.MAX_VALUE) };
}

/** A code editor draws only the lines in view, so it is asked to copy them all. They have to be selected. */
function readCode(element: Element, value: string): FieldState {
  const copied = offerCopy(element)?.["text/plain"];
  const held = copied ?? textOf(standInOf(element) ?? element);
  const lines = (text: string) => text.replace(/\r\n?/g, "\n");
  // With nothing selected, some editors copy the empty line.
  const exact =
    copied === undefined || !value
      ? fold(held).includes(fold(value)) && !value === !fold(copied ?? value)
      : lines(held) === lines(value);
  return { exact, taken: exact, holds: JSON.stringify(shorten(masked(held), 200)), checked: "" };
}

function readBack(handle: number, value: string): FieldState {
  const element = elementOfHandle(handle);
  if (kindOf(element) === "code") return readCode(element, value);
  const held = rawValueOf(element) ?? "";
  const exact = held === value.replace(/\r\n?/g, "\n") || (isEditor(element) && fold(held) === fold(value));
  const limit = element.getAttribute("maxlength");
  return {
    exact,
    taken: exact || (!isPassword(element) && isFormatted(held, value)),
    holds: quoted(element),
    checked: String(checkedState(element)),
    reason: limit && value.length > Number(limit) ? `it takes at most ${limit} characters` : undefined,
  };
}

export const commands = {
  prefill,
  range,
  focusFrame,
  field,
  focus,
  focused,
  setValue,
  readBack,
};
