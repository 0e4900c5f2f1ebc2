// The accessible name, by the W3C's "Accessible Name and Description Computation" and HTML-AAM.
import { displayOf, remembered, styleOf } from "./layout";
import { isPassword } from "./passwords";
import { ariaRoleOf, words } from "./roles";
import { sheetsOf } from "./sheets";
import { childrenOf, closest, descendants, isElement, isText, selectAll } from "./tree";

export const NAMED_BY_CONTENT = words(
  "button link checkbox radio switch option menuitem menuitemcheckbox menuitemradio tab treeitem heading cell gridcell columnheader rowheader row tooltip",
);
const RANGES = words("slider spinbutton scrollbar progressbar meter");
const NOT_TEXT = words("script style noscript template title desc");
const CAPTIONS: Record<string, string> = { fieldset: "legend", table: "caption", svg: "title" };

interface Walk {
  visited: Set<Element>;
  /** The walk has followed aria-labelledby, and does not again. */
  referenced: boolean;
  /** It began at something hidden, so hidden parts count. */
  withHidden: boolean;
  withCSS: boolean;
}

export function referencedBy(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute(attribute)?.match(/\S+/g) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}

/** An element's own `labels` searches the document, and a page may have thousands of fields. */
const labelsById = remembered((root: Node) => {
  const byId = new Map<string, HTMLLabelElement[]>();
  for (const label of selectAll<HTMLLabelElement>(root as ParentNode, "label[for]")) {
    byId.set(label.htmlFor, [...(byId.get(label.htmlFor) ?? []), label]);
  }
  return byId;
});

export function labelsPointingAt(element: Element): HTMLLabelElement[] {
  const id = element.getAttribute("id");
  return (id && labelsById(element.getRootNode()).get(id)) || [];
}

const LABELABLE = /^(input|select|textarea|button|meter|output|progress)$|-/;

export function labelElementsOf(element: Element): HTMLLabelElement[] {
  if (!LABELABLE.test(element.localName)) return [];
  const around = element.closest("label");
  const labels = [...(around ? [around] : []), ...labelsPointingAt(element)];
  const precedes = (a: Element, b: Element) =>
    a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  return [...new Set(labels)].filter((label) => label.control === element).sort(precedes);
}

const isLeftOut = (element: Element) => displayOf(element) === "none" || element.getAttribute("aria-hidden") === "true";
const isInvisible = (element: Element) => styleOf(element).visibility !== "visible";

/** The text that CSS puts before or after an element, without the characters of icon fonts. */
export function drawnText(element: Element, side: "::before" | "::after"): string {
  const root = element.getRootNode();
  if (root === document && !element.shadowRoot && !element.assignedSlot && !sheetsOf(root).drawsText) return "";
  const style = getComputedStyle(element, side);
  const { content } = style;
  if (/^(none|normal|""|)$/.test(content) || style.display === "none" || style.visibility !== "visible") return "";
  let text = "";
  const parts = /"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)[^)]*\)|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)"])*\)|(\/)/g;
  for (const [, literal, attribute, slash] of content.matchAll(parts)) {
    // What follows a slash is the alternative to what came before.
    if (slash) text = "";
    if (attribute) text += element.getAttribute(attribute) ?? "";
    text +=
      literal?.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, (_, code, same) => same ?? String.fromCodePoint(+`0x${code}`)) ??
      "";
  }
  text = text.replace(/\p{Co}/gu, "");
  return style.display === "inline" ? text : ` ${text} `;
}

function fromContent(element: Element, walk: Walk): string {
  const shows = walk.withHidden || !isInvisible(element);
  let text = walk.withCSS ? drawnText(element, "::before") : "";
  const owned = element.hasAttribute("aria-owns") ? referencedBy(element, "aria-owns") : [];
  for (const child of [...childrenOf(element), ...owned]) {
    if (isText(child)) text += shows ? child.data : "";
    if (!isElement(child)) continue;
    const joins = /^(inline|contents|none)$/.test(displayOf(child)) && child.localName !== "br";
    text += joins ? ofPart(child, walk) : ` ${ofPart(child, walk)} `;
  }
  return walk.withCSS ? text + drawnText(element, "::after") : text;
}

/** A control inside another's name stands for its value. */
function embeddedValue(element: Element, walk: Walk): string | undefined {
  const role = ariaRoleOf(element);
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (isPassword(element)) return "";
  if (RANGES.has(role)) {
    const own = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
    return own ?? (isField ? element.value : (element.getAttribute("value") ?? ""));
  }
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, (o) => o.label).join(" ");
  if (role === "listbox") {
    const chosen = descendants(element).filter((at) => at.getAttribute("aria-selected") === "true");
    return chosen.map((option) => ofPart(option, walk)).join(" ");
  }
  if (/^(textbox|searchbox|combobox)$/.test(role)) return isField ? element.value : fromContent(element, walk);
  return role === "menu" ? "" : undefined;
}

function ofLabel(label: Element, walk: Walk): string {
  return ofPart(label, { ...walk, withHidden: isInvisible(label) || closest(label, isLeftOut) !== null });
}

function fromHTML(element: Element, walk: Walk): string {
  const labelled = walk.referenced ? [] : labelElementsOf(element).map((label) => ofLabel(label, walk));
  if (labelled.join("").trim()) return labelled.join(" ");
  const tag = element.localName;
  if (element instanceof HTMLInputElement) {
    const { type, value } = element;
    if (type === "image") return element.alt || element.title || value || "Submit";
    const fallback = element.hasAttribute("value")
      ? ""
      : type === "submit"
        ? "Submit"
        : type === "reset"
          ? "Reset"
          : "";
    return /^(button|submit|reset)$/.test(type) ? value || fallback : "";
  }
  if (tag === "img" || tag === "area") return element.getAttribute("alt") ?? "";
  if (tag === "optgroup" || tag === "option") return element.getAttribute("label") ?? "";
  const captionTag = element instanceof SVGElement ? "title" : tag === "figure" ? "figcaption" : CAPTIONS[tag];
  const caption = captionTag && [...element.children].find((child) => child.localName === captionTag);
  if (!caption) return element.getAttribute("xlink:title") ?? "";
  return captionTag === "title" ? caption.textContent : ofLabel(caption, walk);
}

function ofPart(element: Element, walk: Walk): string {
  if (walk.visited.has(element) || NOT_TEXT.has(element.localName)) return "";
  if (!walk.withHidden && isLeftOut(element)) return "";
  // Its children may be visible all the same.
  if (!walk.withHidden && isInvisible(element)) return fromContent(element, walk);
  return alternativeOf(element, walk, true);
}

function fromReferences(element: Element, walk: Walk): string {
  if (walk.referenced || !element.hasAttribute("aria-labelledby")) return "";
  const inner = { ...walk, referenced: true };
  return referencedBy(element, "aria-labelledby")
    .map((label) => (label === element ? alternativeOf(element, inner, false, true) : ofLabel(label, inner)))
    .join(" ");
}

function alternativeOf(element: Element, walk: Walk, isPart: boolean, withContent = isPart): string {
  const referenced = fromReferences(element, walk);
  walk.visited.add(element);
  if (referenced.trim()) return referenced;
  const value = isPart ? embeddedValue(element, walk) : undefined;
  if (value !== undefined) return value;
  const authored = element.localName === "slot" ? "" : element.getAttribute("aria-label");
  if (authored?.trim()) return authored;
  const role = ariaRoleOf(element);
  if (role === "" && element.localName === "img") return "";
  const native = fromHTML(element, walk);
  if (native.trim()) return native;
  const content = withContent || NAMED_BY_CONTENT.has(role) ? fromContent(element, walk) : "";
  return content.trim() ? content : element.getAttribute("title") || content;
}

/** The name is the one that the element has while it is shown. */
export function accessibleName(element: Element, withCSS = true): string {
  return alternativeOf(
    element,
    { visited: new Set(), referenced: false, withHidden: isInvisible(element), withCSS },
    false,
  );
}
