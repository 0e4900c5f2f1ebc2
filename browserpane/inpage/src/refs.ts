// A ref names an element while it keeps its role, name, route and row. A handle names it for one step.
import { nameOf, roleOf } from "./aria";
import { Refusal } from "./bridge";
import { remembered } from "./layout";
import { onNews } from "./pagelink";
import { isText, parentOf } from "./tree";

/** Go hands out the numbers, so that no frame or later page uses one again. */
export const refCounter = { next: 1 };

interface Meaning {
  ref: string;
  own: string;
  /** In a list, the text that tells this row from its neighbours: a virtual list reuses nodes for other rows. */
  rows: RowMark[];
}

interface RowMark {
  element: Element;
  text: string;
  numbersCount: boolean;
}

const ROWS = "tr, li, article, [role=row], [role=listitem], [role=option], [role=treeitem]";
const ABOVE_ROWS = "body, main, dialog, ul, ol, table, [role$=dialog]";
/** What these show is their value, which filling changes. */
const isField = (element: Element) =>
  element.hasAttributes()
    ? element.matches("select, textarea, [contenteditable], [role=combobox]")
    : element.localName === "select" || element.localName === "textarea";

const meanings = new WeakMap<Element, Meaning>();
const elements = new Map<string, WeakRef<Element>>();
const collected = new FinalizationRegistry<string>((ref) => elements.delete(ref));

// A counter in a label, as in "Cart (2)", does not change what the element is for.
const withoutNumbers = (text: string) => text.replace(/\d[\d.,]*/g, "#");

const inPageFrame: (element: Element) => boolean = remembered((element: Element): boolean => {
  const parent = parentOf(element);
  return /^(nav|header|footer|aside)$/.test(element.localName) || (parent !== null && inPageFrame(parent));
});

function ownMeaning(element: Element): string {
  // After a route change a framework keeps the same button for another record. Site navigation stays what it was.
  const route = inPageFrame(element) ? "" : currentRoute(document);
  const name = withoutNumbers(nameOf(element)).replace(/ ?\(#\)$/, "");
  return `${roleOf(element)}|${name}|${element.getAttribute("href") ?? ""}|${route}`;
}

const addressRoute = () => location.pathname + (/^#!?\//.test(location.hash) ? location.hash : "");
const heading = () => document.querySelector("h1:read-only")?.textContent;

/** replaceState gives a page another address, as an autosave does. With another heading too, it is another page. */
let renamed: { address?: string; route: string; heading?: string } | undefined;

export const routeNow = () =>
  renamed?.address === addressRoute() && renamed.heading === heading() ? renamed.route : addressRoute();
const currentRoute = remembered((_: Document) => routeNow());

export function watchRoute(): void {
  onNews("renaming", () => {
    renamed = { route: routeNow(), heading: heading() };
  });
  onNews("renamed", () => {
    if (renamed) renamed.address = addressRoute();
  });
}

const chunksOf = remembered((row: Element): string[] => {
  const chunks: string[] = [];
  const collect = (element: Element) => {
    let own = "";
    for (let node = element.firstChild; node; node = node.nextSibling) {
      if (isText(node)) own += node.data;
    }
    if (own.trim()) chunks.push(own.trim());
    for (let child = element.firstElementChild; child && chunks.length < 12; child = child.nextElementSibling) {
      if (!isField(child)) collect(child);
    }
  };
  collect(row);
  return chunks;
});

function twinOf(element: Element): Element | undefined {
  if (element.localName === "td") return undefined;
  const isRow = element.matches(ROWS);
  const alike = (other: Element | null): other is Element =>
    other?.localName === element.localName &&
    (isRow ||
      (other.getAttribute("class") === element.getAttribute("class") &&
        other.childElementCount === element.childElementCount &&
        other.firstElementChild?.localName === element.firstElementChild?.localName));
  return [element.nextElementSibling, element.previousElementSibling].find(alike) ?? (isRow ? element : undefined);
}

function markOf(element: Element): RowMark | undefined {
  const twin = isField(element) ? undefined : twinOf(element);
  if (!twin) return undefined;
  const theirs = twin === element ? [] : chunksOf(twin);
  const distinct = chunksOf(element).filter((chunk) => !theirs.includes(chunk));
  // A bare number may only be the row's position, which a reused node keeps.
  const text = distinct.find((chunk) => /\p{L}/u.test(chunk)) ?? distinct[0];
  if (text === undefined) return undefined;
  const numbersCount = twin === element || theirs.some((chunk) => withoutNumbers(chunk) === withoutNumbers(text));
  return { element, text, numbersCount };
}

/** The marks of an element and of the repeated boxes around it, out to the row that they are in. */
const marksOf: (element: Element) => RowMark[] = remembered((element: Element): RowMark[] => {
  const mark = markOf(element);
  const parent = parentOf(element);
  const outermost = mark && (mark.numbersCount || element.matches(ROWS));
  const outer = !parent || outermost || element.matches(ABOVE_ROWS) ? [] : marksOf(parent);
  return mark ? [mark, ...outer] : outer;
});

function stillMarks({ element, text, numbersCount }: RowMark): boolean {
  const same = (chunk: string) => chunk === text || (!numbersCount && withoutNumbers(chunk) === withoutNumbers(text));
  return chunksOf(element).some(same);
}

function keeps(element: Element, { own, rows }: Meaning): boolean {
  return element.isConnected && own === ownMeaning(element) && rows.every(stillMarks);
}

export function refOf(element: Element): string {
  const known = meanings.get(element);
  if (known && keeps(element, known)) return known.ref;
  if (known) elements.delete(known.ref);
  const ref = `e${refCounter.next++}`;
  meanings.set(element, { ref, own: ownMeaning(element), rows: marksOf(element) });
  elements.set(ref, new WeakRef(element));
  collected.register(element, ref);
  return ref;
}

/** Undefined if the ref is stale, or belongs to another document. */
export function elementOfRef(ref: string): Element | undefined {
  const element = elements.get(ref)?.deref();
  const meaning = element && meanings.get(element);
  return element && meaning && keeps(element, meaning) ? element : undefined;
}

const HANDLES_KEPT = 256;
const handles = new Map<number, WeakRef<Element>>();
// Starting anywhere keeps a handle from meaning something in the next document.
let lastHandle = Math.floor(Math.random() * 2 ** 40);

export function handleOf(element: Element): number {
  handles.set(++lastHandle, new WeakRef(element));
  handles.delete(lastHandle - HANDLES_KEPT);
  return lastHandle;
}

export function elementOfHandle(handle: number): Element {
  const element = handles.get(handle)?.deref();
  if (!element?.isConnected) throw new Refusal("gone", "it was removed from the page");
  return element;
}
