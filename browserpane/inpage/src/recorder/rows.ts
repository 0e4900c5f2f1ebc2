// What identifies a row, a list item or a card. A row that is known by its author or its price is another row tomorrow.
import { roleOf } from "../aria";
import { editorOf } from "../drafts";
import { isVisible, remembered } from "../layout";
import { textOf, tidy } from "../text";
import { childrenOf, closest, descendants, isElement, isText, parentOf } from "../tree";

const NEIGHBOURS = 10;
const ELEMENTS_READ = 60;

/** A piece of an element's text. */
export interface Chunk {
  text: string;
  holder: Element;
}

/** An element's text in pieces, in order, without what its fields and editors hold. */
export function chunksOf(element: Element): Chunk[] {
  return descendants(element, [element])
    .slice(0, ELEMENTS_READ)
    .filter((at) => textOf(at) !== "" && !at.matches("select, option") && !editorOf(at))
    .flatMap((holder) => {
      const texts = holder.firstElementChild
        ? childrenOf(holder)
            .filter(isText)
            .map(({ data }) => tidy(data))
        : [textOf(holder)];
      return texts.filter((text) => text !== "" && textOf(holder).includes(text)).map((text) => ({ text, holder }));
    });
}

const elementsIn = (parent?: Element | null) => (parent ? childrenOf(parent).filter(isElement) : []);

function neighboursOf(item: Element): Element[] {
  const alike = (at: Element) => at.localName === item.localName && at.classList[0] === item.classList[0];
  const near: Element[] = [];
  for (const side of ["previousElementSibling", "nextElementSibling"] as const) {
    for (let at = item[side], left = NEIGHBOURS; at && left > 0; at = at[side], left--) near.push(at);
  }
  return near.filter((at) => alike(at) || roleOf(at) === "row");
}

function isItem(element: Element): boolean {
  const role = roleOf(element);
  return (
    /^(row|listitem|article)$/.test(role) || (!role && element.classList.length > 0 && neighboursOf(element).length > 0)
  );
}

/** The element at the same place in another item, as the cell of the same column is. */
function counterpart(holder: Element, item: Element, other: Element): Element | undefined {
  const parent = parentOf(holder);
  if (holder === item || !parent) return other;
  return elementsIn(counterpart(parent, item, other))[elementsIn(parent).indexOf(holder)];
}

/** A status or a category repeats down its column, even if this row happens to be alone with its value. */
function isCategory({ holder }: Chunk, item: Element): boolean {
  const others = neighboursOf(item)
    .flatMap((other) => counterpart(holder, item, other) ?? [])
    .map(textOf);
  return others.includes(textOf(holder)) || (others.length > 1 && new Set(others).size <= others.length / 2);
}

/** Such as 1042, #1042, INV-204 or a date, which may be new in each run. "Room 104" is a name. */
const isGenerated = (text: string) =>
  !/\p{L}/u.test(text) || /#\s?\d|\w-\d{3}|\d[:/-]\d|\b(?=\w*\d)[a-f\d]{8}\b/i.test(text);

/** An item's header or heading, or else its first text that is a name. */
export const keyOf = remembered((item: Element): Chunk | null => {
  if (!isItem(item)) return null;
  const isHeader = (at: Element) =>
    /heading|rowheader/.test(roleOf(at)) || (at.localName === "th" && !!item.querySelector("td"));
  const inside = (chunk: Chunk, test: (at: Element) => boolean) =>
    (closest(chunk.holder, (at) => at === item || test(at)) ?? item) !== item;
  const chunks = chunksOf(item).filter(
    (chunk) => isVisible(chunk.holder) && !inside(chunk, (at) => roleOf(at) === "button"),
  );
  return (
    chunks.find((chunk) => inside(chunk, isHeader)) ??
    chunks.find((chunk) => !isGenerated(chunk.text) && !isCategory(chunk, item)) ??
    null
  );
});

/** The nearest item around an element that has a key. A box without a role counts only outside rows and lists. */
export function itemAround(element: Element): Element | null {
  const parent = parentOf(element);
  return (
    closest(parent, (at) => roleOf(at) !== "" && keyOf(at) !== null) ?? closest(parent, (at) => keyOf(at) !== null)
  );
}
