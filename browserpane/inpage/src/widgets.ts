// The parts of a select or an autocomplete that a library has drawn.
import { labelElementsOf, labelsPointingAt, referencedBy } from "./accname";
import { boxOf, isShown, isTextVisible, styleOf } from "./layout";
import { roleOf } from "./roles";
import { tidy } from "./text";
import { childrenOf, closest, descendants, isElement, isText, parentOf, selectAll } from "./tree";

/** The element that carries a field's list and state: itself or, in the older ARIA pattern, a box around it. */
export function comboboxOf(field: Element): Element | undefined {
  if (field instanceof HTMLSelectElement || (field instanceof HTMLInputElement && field.list)) return undefined;
  if (
    field.matches(
      "[role=combobox], [aria-haspopup=listbox], input:is([aria-autocomplete=list], [aria-autocomplete=both])",
    )
  )
    return field;
  const around = field.localName === "input" ? field.closest("[role=combobox]") : null;
  return around && boxOf(around).height < 200 ? around : undefined;
}

const DEEPEST = 4;

function ancestorsOf(element: Element): Element[] {
  const found: Element[] = [];
  for (let at = parentOf(element); at && at !== document.body && found.length < DEEPEST; at = parentOf(at))
    found.push(at);
  return found;
}

const FIELDS =
  "input:not([type=hidden], [type=submit], [type=button], [type=reset]), select, textarea, [role=combobox]";
const FURTHEST_CAPTION = 7;

/** The legend, or label without a control, that stands right before a field or before a box that holds no other. */
function captionOf(field: Element): Element[] {
  const isOther = (other: Element) => !other.contains(field) && !field.contains(other) && isShown(other);
  let at: Element | null = field;
  for (let depth = 0; at && depth < FURTHEST_CAPTION; depth++, at = at.parentElement) {
    let before = at.previousElementSibling;
    while (before && !isShown(before)) before = before.previousElementSibling;
    if (!before) continue;
    const isFree = before.localName === "legend" || (before instanceof HTMLLabelElement && !before.control);
    // A legend speaks for all of its fieldset.
    const covered = before.localName === "legend" ? at.parentElement : at;
    return isFree && covered && !selectAll(covered, FIELDS).some(isOther) ? [before] : [];
  }
  return [];
}

/**
 * Labels that HTML gives to nothing that can be seen: a group's, those of the select that a drawn one stands for, or the
 * caption of a field that has no name.
 */
export function borrowedLabels(field: Element): Element[] {
  const role = field.getAttribute("role");
  if (role === "group" || role === "radiogroup") return labelsPointingAt(field);
  if (!field.matches(FIELDS) || field.matches("[type=checkbox], [type=radio]")) return [];
  const select = (role === "combobox" ? [field, ...ancestorsOf(field)] : [])
    .map((at) => at.previousElementSibling)
    .find((before) => before instanceof HTMLSelectElement && !isShown(before));
  const labels = select ? labelElementsOf(select) : [];
  // A drawn select is often named by its value.
  const isNamed =
    labelElementsOf(field).length > 0 ||
    (!select && field.matches("[aria-label], [aria-labelledby], [title], [placeholder]"));
  return labels.length || isNamed ? labels : captionOf(field);
}

const isFramed = (element: Element) => {
  const { borderBottomWidth, boxShadow } = styleOf(element);
  return borderBottomWidth !== "0px" || boxShadow !== "none";
};

/** What a person takes for the field: the drawn box around an input and its chosen values. */
function frameOf(field: Element): Element {
  const combobox = comboboxOf(field) ?? field;
  if (combobox.localName !== "input" || (isFramed(field) && isShown(field))) return combobox;
  const holdsMore = (at: Element) =>
    boxOf(at).height > 200 ||
    descendants(at).some(
      (other) => other !== field && other.matches("label, input, select, textarea") && isShown(other),
    );
  const around = ancestorsOf(field);
  const end = around.findIndex(holdsMore);
  const own = end < 0 ? around : around.slice(0, end);
  return own.find(isFramed) ?? own[0] ?? field;
}

const NO_VALUE =
  "label, legend, [aria-live], [role=listbox], [role=menu], [class*=placeholder i], [id*=placeholder i], .default";

/** A value that a drawn field shows as chosen. */
export interface Chip {
  text: string;
  element: Element;
}

export function chipsOf(field: Element): Chip[] {
  const notes = [...referencedBy(field, "aria-describedby")];
  const chips: Chip[] = [];
  const collect = (element: Element) => {
    if (element.matches(NO_VALUE) || notes.includes(element)) return;
    const children = childrenOf(element);
    const text = tidy(children.map((child) => (isText(child) && isTextVisible(child) ? child.data : "")).join(""));
    if (/[\p{L}\p{N}]/u.test(text)) chips.push({ text, element });
    for (const child of children) if (isElement(child)) collect(child);
  };
  collect(frameOf(field));
  return chips;
}

/** The × of a chip. */
export function removerOf({ element }: Chip, field: Element): Element | undefined {
  const others = chipsOf(field).flatMap((chip) => (chip.element === element ? [] : chip.element));
  const frame = frameOf(field);
  const isWhole = (at: Element) => {
    const parent = parentOf(at);
    return !parent || at === frame || parent === frame || [field, ...others].some((other) => parent.contains(other));
  };
  const says = (at: Element) =>
    [at.getAttribute("class"), at.getAttribute("aria-label"), at.getAttribute("title"), at.textContent].join(" ");
  const chip = closest(element, isWhole) ?? element;
  return descendants(chip).find(
    (at) =>
      !at.contains(element) && isShown(at) && (roleOf(at) === "button" || /remove|delete|close|[×✕]/i.test(says(at))),
  );
}

/** What an autocomplete shows beside its input as chosen. */
export function chosenIn(field: Element): string {
  const chips = field.localName === "input" && comboboxOf(field) ? chipsOf(field) : [];
  return chips.map(({ text }) => text).join(", ");
}
