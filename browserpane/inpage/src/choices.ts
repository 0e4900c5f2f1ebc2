// The options of a drawn select, an autocomplete or a radio group.
import { referencedBy } from "./accname";
import { checkedState, isDisabled, nameOf } from "./aria";
import type { Choices } from "./commands.gen";
import { isShown, isVisible, positionOf } from "./layout";
import { masked } from "./passwords";
import { elementOfHandle, handleOf } from "./refs";
import { roleOf } from "./roles";
import { fold, isInline, shorten, textOf } from "./text";
import { allElements, closest, contains, descendants, focusedElement } from "./tree";
import { type Chip, chipsOf, comboboxOf, removerOf } from "./widgets";

const LISTED = 20;
const OPTION = /^(option|menuitem\w*|treeitem|radio)$/;

/** The field, its combobox, and the search box in its popup. Any of them may point at the list. */
function partsOf(field: Element): Element[] {
  return [field, comboboxOf(field), searchBoxOf(field)].filter((part) => part !== undefined);
}

const popupAround = (element: Element, field: Element) =>
  closest(element, (at) => !contains(at, field) && /absolute|fixed/.test(positionOf(at)));

/** The input that opening the field has given the focus to. */
function searchBoxOf(field: Element): Element | undefined {
  const focused = focusedElement();
  return focused !== field && focused?.matches("input:read-write") && isOpen(field) ? focused : undefined;
}

const isOpen = (field: Element) => comboboxOf(field)?.getAttribute("aria-expanded") === "true";

const isLink = (element: Element) => roleOf(element) === "link";

function optionsOf(field: Element): Element[] {
  if (!comboboxOf(field)) return descendants(field).filter((at) => OPTION.test(roleOf(at)));
  const lists = partsOf(field).flatMap((part) =>
    ["aria-controls", "aria-owns"].flatMap((by) => referencedBy(part, by)),
  );
  const named = [...new Set(lists.flatMap((list) => descendants(list)))].filter((at) => OPTION.test(roleOf(at)));
  if (named.length) return named;
  // Some list boxes hold links in place of options.
  const boxes = new Set(lists.filter((list) => roleOf(list) === "listbox"));
  if (boxes.size) return [...boxes].flatMap((list) => descendants(list)).filter(isLink);
  // A list that is always on the page is not this field's, unless the field says so or is drawn right beside it.
  const near = field.parentElement?.parentElement;
  const isOurs = (option: Element) =>
    !!popupAround(option, field) || field.localName !== "input" || (near !== document.body && !!near?.contains(option));
  return allElements().filter((at) => at.getAttribute("role") === "option" && isShown(at) && isOurs(at));
}

const labelOf = (option: Element) => nameOf(option) || textOf(option);

/** An option may have a second line or a count, which is no part of its label. */
function firstLineOf(option: Element): string {
  const whole = textOf(option);
  const blocks = descendants(option).filter((at) => !isInline(at) && textOf(at) && whole.startsWith(textOf(at)));
  const block = blocks.at(-1) ?? option;
  // biome-ignore lint/performance/useDomNodeTextContent: the line breaks are wanted
  const lines = block instanceof HTMLElement ? block.innerText.trim().split("\n") : [];
  return lines.length > 1 ? (lines[0] ?? "") : textOf(block);
}

function called(options: Element[], wanted: string): Element[] {
  const is = (text: string) => fold(text) === fold(wanted);
  const whole = options.filter((option) => is(labelOf(option)) || is(textOf(option)));
  const exact = whole.filter((option) => labelOf(option) === wanted);
  return exact.length ? exact : whole.length ? whole : options.filter((option) => is(firstLineOf(option)));
}

/** A link has no state but its class. Another click would take its tick away. */
const isTicked = (option: Element) => isLink(option) && option.classList.contains("checked");
const inMultiple = (option: Element) =>
  option.closest("[aria-multiselectable=true]") !== null || roleOf(option) === "menuitemcheckbox" || isTicked(option);
/** In a list that takes one value, aria-selected often marks only the highlight. */
const isChosen = (option: Element) =>
  checkedState(option) === true ||
  isTicked(option) ||
  (inMultiple(option) && option.getAttribute("aria-selected") === "true");

function choices(handle: number, wanted: string): Choices {
  const field = elementOfHandle(handle);
  const all = optionsOf(field);
  const shown = all.filter(isVisible);
  const found = called(shown, wanted);
  const [option] = found;
  const [active] = partsOf(field).flatMap((part) => referencedBy(part, "aria-activedescendant"));
  const search = searchBoxOf(field);
  const held = (comboboxOf(field) ? chipsOf(field) : []).filter(({ text }) => fold(text) === fold(wanted));
  // Text beside an input may be only its prefix or unit, unless it can be taken away.
  const isValue = (chip: Chip) => field.localName !== "input" || removerOf(chip, field) !== undefined;
  return {
    option: option && handleOf(option),
    count: found.length,
    disabled: !!option && isDisabled(option),
    chosen: found.some(isChosen) || held.some(isValue),
    beside: held.length > 0,
    open: isOpen(field) || shown.length > 0,
    expanded: isOpen(field),
    search: search && handleOf(search),
    active:
      active && (isOpen(field) || shown.length > 0)
        ? `${active.getAttribute("id")} ${masked(labelOf(active))}`
        : undefined,
    activeIsIt: !!active && called([active], wanted).length > 0 && !isDisabled(active),
    drawn: shown.length > 0,
    related: all.some((each) => fold(labelOf(each)).includes(fold(wanted))),
    labels: (shown.length ? shown : all).slice(0, LISTED).map((each) => shorten(masked(labelOf(each)), 60)),
  };
}

/** What to click to take away a chosen value that is not wanted, or 0 if there is none. */
function unwanted(handle: number, wanted: string[]): number {
  const field = elementOfHandle(handle);
  const chosen = optionsOf(field).filter((option) => isVisible(option) && inMultiple(option) && isChosen(option));
  const kept = wanted.flatMap((label) => called(chosen, label));
  const chips = comboboxOf(field) ? chipsOf(field) : [];
  const labels = [...wanted, ...kept.map(labelOf)].map(fold);
  const extra =
    chosen.find((option) => !kept.includes(option)) ??
    chips.flatMap((chip) => (labels.includes(fold(chip.text)) ? [] : (removerOf(chip, field) ?? [])))[0];
  return extra ? handleOf(extra) : 0;
}

export const commands = { choices, unwanted };
