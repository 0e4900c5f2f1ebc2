// Names, labels, states and values.
import { accessibleName, drawnText, labelElementsOf, NAMED_BY_CONTENT } from "./accname";
import { remembered } from "./layout";
import { HIDDEN, holdsSecret, isPassword, masked } from "./passwords";
import { CONTROLS, hasAuthoredName, isEditor, roleOf, words } from "./roles";
import { shorten, textOf, tidy } from "./text";
import { childrenOf, isElement, isText, parentOf, tagOf } from "./tree";
import { borrowedLabels, chosenIn } from "./widgets";

export { CONTROLS, isEditor, roleOf };

const NAMED_BY_HEADING = words("article dialog alertdialog");
const CHECKABLE = words("checkbox radio switch menuitemcheckbox menuitemradio");

const computedName = remembered((element: Element) => tidy(accessibleName(element)));

/** The accessible name or, where that would say nothing, what a person calls the element. */
export const nameOf = remembered((element: Element): string => {
  const role = roleOf(element);
  const isField = /^(input|select|textarea)$/.test(element.localName);
  // The full computation is slow, and most elements are named by a text node alone.
  if (!isField && NAMED_BY_CONTENT.has(role) && !element.firstElementChild && !element.shadowRoot) {
    const text = hasAuthoredName(element) || labelElementsOf(element).length ? "" : element.textContent.trim();
    if (text) return tidy(drawnText(element, "::before") + element.textContent + drawnText(element, "::after"));
  }
  const [borrowed] = role === "combobox" ? borrowedLabels(element) : [];
  const name = borrowed ? tidy(labelText(borrowed)) : computedName(element);
  if (name) return name;
  if (NAMED_BY_HEADING.has(role)) {
    const heading = element.querySelector("h1, h2, h3, h4, h5, h6, [role=heading]");
    return heading ? textOf(heading) : "";
  }
  return isField || role === "textbox" ? (labelsOf(element)[0] ?? placeholderOf(element)) : "";
});

/** The name without what CSS adds, unless that has words: "Next" for "Next →", but never "Delete" for "Delete all". */
export function plainNameOf(element: Element): string {
  const [drawn, plain] = [computedName(element), tidy(accessibleName(element, false))];
  const letters = (text: string) => text.replace(/\P{L}/gu, "");
  return letters(drawn) === letters(plain) ? plain : "";
}

export function placeholderOf(element: Element): string {
  return tidy(element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder") ?? "");
}

function labelText(node: Node): string {
  if (isText(node)) return node.data;
  if (!isElement(node) || node.matches("select, textarea, script, style")) return "";
  return childrenOf(node).map(labelText).join("");
}

/** The texts that label an element: its label elements, aria-labelledby and aria-label. */
export function labelsOf(element: Element): string[] {
  const labels = labelElementsOf(element);
  const texts = labels.map((label) => tidy(labelText(label)));
  // A label may hold a hint or an icon that its name leaves out.
  if (labels.length || hasAuthoredName(element)) texts.unshift(plainNameOf(element) || computedName(element));
  texts.unshift(...borrowedLabels(element).map((label) => tidy(labelText(label))));
  return texts.filter(Boolean);
}

const inDisabled: (element: Element) => boolean = remembered((element: Element): boolean => {
  const parent = parentOf(element);
  if (element.getAttribute("aria-disabled") === "true") return true;
  const native =
    /^(button|input|select|textarea|option|optgroup)$|-/.test(element.localName) && element.matches(":disabled");
  return native || (parent !== null && inDisabled(parent));
});

export function isDisabled(element: Element): boolean {
  return inDisabled(element instanceof HTMLLabelElement ? (element.control ?? element) : element);
}

/** Undefined for an element that cannot be checked. */
export function checkedState(element: Element): boolean | "mixed" | undefined {
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  if (control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type)) {
    return control.indeterminate ? "mixed" : control.checked;
  }
  const state = control.getAttribute("aria-checked") ?? control.getAttribute("aria-pressed");
  if (state === null) return CHECKABLE.has(roleOf(control)) ? false : undefined;
  return state === "mixed" ? state : state === "true";
}

function editorText(editor: HTMLElement): string {
  // biome-ignore lint/performance/useDomNodeTextContent: the line breaks between paragraphs are wanted
  let text = editor.innerText;
  // Editors draw their placeholder as a part that cannot be edited.
  for (const part of editor.querySelectorAll<HTMLElement>("[contenteditable=false][class*=placeholder i]")) {
    text = text.replace(part.textContent, "");
  }
  return text.replace(/\u00a0/g, " ").replace(/\n+$/, "");
}

/** What a field holds, a password too. Undefined for an element that holds nothing. */
export function rawValueOf(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, (o) => o.label).join(", ");
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return Array.from(element.files ?? [], (file) => file.name).join(", ");
    return /^(checkbox|radio|button|submit|reset|image)$/.test(element.type) ? undefined : element.value;
  }
  if (element instanceof HTMLTextAreaElement || element instanceof HTMLOutputElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (isEditor(element)) return editorText(element);
  if (roleOf(element) === "combobox") return textOf(element);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undefined;
}

/** As rawValueOf, but an autocomplete whose input is empty holds what it shows as chosen. */
export function heldValueOf(element: Element): string | undefined {
  const raw = rawValueOf(element);
  return raw === "" ? chosenIn(element) : raw;
}

/** As heldValueOf, without secrets. A password field holds nothing. */
export function shownValueOf(element: Element): string | undefined {
  const value = isPassword(element) ? undefined : heldValueOf(element);
  return value && (holdsSecret(element) ? HIDDEN : masked(value));
}

/** Names an element in a message, such as `button "Pay"`. */
export function describe(element: Element): string {
  const role = roleOf(element);
  const name = shorten(masked(nameOf(element) || textOf(element)), 80);
  return [role && (name || CONTROLS.has(role)) ? role : tagOf(element), name && JSON.stringify(name)]
    .filter(Boolean)
    .join(" ");
}
