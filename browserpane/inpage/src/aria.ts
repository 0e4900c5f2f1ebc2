// Roles, names, labels and states.
import { computeAccessibleName, getRole } from "dom-accessibility-api";
import { remembered, styleOf } from "./layout";
import { HIDDEN, holdsSecret, isPassword, masked } from "./passwords";
import { shorten, textOf, tidy } from "./text";
import { childrenOf, isElement, isText, parentOf, selectAll, tagOf } from "./tree";

const words = (list: string) => new Set(list.split(" "));

export const CONTROLS = words(
  "button link checkbox radio switch textbox searchbox combobox slider spinbutton option menuitem menuitemcheckbox menuitemradio tab treeitem",
);
const NAMED_BY_CONTENT = words(
  "button link checkbox radio switch option menuitem menuitemcheckbox menuitemradio tab treeitem heading cell gridcell columnheader rowheader row tooltip",
);
const NAMED_BY_HEADING = words("article dialog alertdialog");
const CHECKABLE = words("checkbox radio switch menuitemcheckbox menuitemradio");
// The commonest tags, whose role depends on nothing else. The library is too slow to ask for each cell of a table.
const FIXED_ROLES = new Map<string, string>([
  ...[...words("div span b i em strong small label code pre br")].map((tag): [string, string] => [tag, ""]),
  ...Object.entries({ p: "paragraph", td: "cell", tr: "row", li: "listitem", button: "button", article: "article" }),
  ...[...words("h1 h2 h3 h4 h5 h6")].map((tag): [string, string] => [tag, "heading"]),
]);

export function isEditor(element: Element): element is HTMLElement {
  return element.hasAttribute("contenteditable")
    ? (element as HTMLElement).isContentEditable && !element.parentElement?.isContentEditable
    : element.localName === "body" && document.designMode === "on";
}

export const roleOf = remembered((element: Element): string => {
  const name = element.localName;
  const explicit = element.hasAttribute("role");
  if (!explicit && isEditor(element)) return "textbox";
  const fixed = explicit ? undefined : FIXED_ROLES.get(name);
  if (fixed !== undefined) return fixed;
  if (!explicit && name === "th" && element.getAttribute("scope") === "row") return "rowheader";
  if (!explicit && (name === "header" || name === "footer")) {
    if (element.parentElement?.closest("article, aside, main, nav, section")) return "";
  }
  const role = getRole(element)?.toLowerCase();
  if (role) return role === "presentation" || role === "none" ? "" : role === "image" ? "img" : role;
  if (element instanceof HTMLInputElement) {
    return element.type === "hidden" ? "" : element.type === "file" ? "button" : "textbox";
  }
  return name === "iframe" || name === "frame" ? "iframe" : "";
});

function authoredName(element: Element): boolean {
  return element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby");
}

const NAMING = { getComputedStyle: (of: Element) => styleOf(of), computedStyleSupportsPseudoElements: false };

function computedName(element: Element): string {
  const authored = element.hasAttribute("aria-labelledby") ? "" : tidy(element.getAttribute("aria-label") ?? "");
  return authored || tidy(computeAccessibleName(element, NAMING));
}

const labelledIds = remembered(
  (root: Node) => new Set(selectAll<HTMLLabelElement>(root as ParentNode, "label[for]").map((label) => label.htmlFor)),
);

/** Asking a button for its labels searches the document, and a page may have thousands of buttons. */
function hasLabels(element: Element): boolean {
  const { id } = element;
  return !!id && labelledIds(element.getRootNode()).has(id);
}

/** Boxes that nothing but an attribute can name. */
const CONTAINERS = words("div p li ul ol nav main form section article aside header footer dialog");

function isNameless(element: Element, role: string): boolean {
  if (!CONTAINERS.has(element.localName) || NAMED_BY_CONTENT.has(role)) return false;
  return !authoredName(element) && !element.hasAttribute("title");
}

export const nameOf = remembered((element: Element): string => {
  const role = roleOf(element);
  const isField = /^(input|select|textarea)$/.test(element.localName);
  // The full computation is slow, and most elements are named by a text node alone.
  if (!isField && !authoredName(element) && !element.firstElementChild && !element.shadowRoot) {
    const text = NAMED_BY_CONTENT.has(role) ? tidy(element.textContent ?? "") : "";
    if (text && !hasLabels(element)) return text;
  }
  const name = isNameless(element, role) ? "" : computedName(element);
  if (name) return name;
  if (NAMED_BY_HEADING.has(role)) {
    const heading = element.querySelector("h1, h2, h3, h4, h5, h6, [role=heading]");
    return heading ? textOf(heading) : "";
  }
  return isField || role === "textbox" ? (labelsOf(element)[0] ?? placeholderOf(element)) : "";
});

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
  // On a form, `labels` is its field of that name.
  const labels = element instanceof HTMLFormElement ? [] : [...((element as HTMLInputElement).labels ?? [])];
  const texts = labels.map((label) => tidy(labelText(label)));
  // A label may hold a hint or an icon that its name leaves out.
  if (labels.length || authoredName(element)) texts.unshift(computedName(element));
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

/** As rawValueOf, without secrets. A password field holds nothing. */
export function shownValueOf(element: Element): string | undefined {
  const value = isPassword(element) ? undefined : rawValueOf(element);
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
