// The lines of a long list's items, kept from one reading of the page to the next. An item is read again only
// if it is in view, or if something has happened that could change it.
import { labelElementsOf, referencedBy } from "./accname";
import type { Line } from "./commands.gen";
import { type Box, SEEN, zoomOf } from "./layout";
import { startsInert } from "./modal";
import { knownSecrets } from "./passwords";
import { routeNow } from "./refs";
import { descendants, isElement } from "./tree";

const LONG_LIST = 50;
/** These change without a mutation, and not in a way that stateOf would tell. */
const UNWATCHED = /^(iframe|frame|slot|canvas)$|-/;
const FIELDS = /^(input|select|textarea|output)$/;

interface Item {
  /** Their depths count from the item's. */
  lines: Line[];
  silent: boolean;
  parts: Element[];
  fields: Element[];
  state: string;
}

const items = new Map<Node, Item>();
const lists = new Set<Element>();
let surroundings = "";
let clickables = new WeakSet<Element>();

const observer = new MutationObserver(note);

function forgetAll(): void {
  items.clear();
  lists.clear();
  observer.disconnect();
}

/** With `restyles`, the change may reach the element's descendants. */
function noteChange(node: Node, restyles: boolean): void {
  for (let at: Node | null = node; at; at = at.parentNode) {
    items.delete(at);
    if (isElement(at) && /^(style|link)$/.test(at.localName)) forgetAll();
  }
  if (node === document.head || (restyles && [...lists].some((list) => node.contains(list)))) forgetAll();
}

function note(records: MutationRecord[]): void {
  for (const { target, type, removedNodes } of records) {
    if (!lists.size) return;
    for (const node of removedNodes) items.delete(node);
    noteChange(target, type === "attributes");
  }
}

/** Begins a reading of the whole page. Only one that may `reuse` items keeps those of the last. */
export function beginReading(reuse: boolean, listening: Set<Element>): void {
  note(observer.takeRecords());
  for (const element of listening) if (!clickables.has(element)) noteChange(element, lists.has(element));
  clickables = new WeakSet(listening);
  const now = [routeNow(), location.hash, innerWidth, innerHeight, ...knownSecrets()].join("\n");
  if (!reuse || now !== surroundings || [...lists].some((list) => !list.isConnected)) forgetAll();
  surroundings = now;
}

/** Whether an element's children are kept as items. */
export function isLongList(element: Element): boolean {
  if (element.childElementCount < LONG_LIST || element.getRootNode() !== document || zoomOf(element) !== 1)
    return false;
  if (!lists.size)
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  lists.add(element);
  return true;
}

/** What a script or a style sheet can change in an item without a mutation. */
function stateOf(box: Box, parts: Element[], fields: Element[]): string {
  let state = String(Math.round(box.height));
  parts.forEach((part, i) => {
    if (part.shadowRoot || !part.checkVisibility(SEEN)) state += ` ${i}`;
  });
  for (const field of fields) {
    const { value, checked, indeterminate } = field as HTMLInputElement;
    const chosen = field instanceof HTMLSelectElement ? Array.from(field.selectedOptions, ({ index }) => index) : "";
    state += `\n${value} ${checked} ${indeterminate} ${chosen} ${field.matches(":user-invalid")}`;
  }
  return state;
}

const isInView = (box: Box) => box.bottom > 0 && box.top < innerHeight;

/** An item's lines, if nothing is known to have changed them. One that is in view is to be read all the same. */
export function keptLines(element: Element, silent: boolean): { lines: Line[]; inView: boolean } | undefined {
  const item = items.get(element);
  if (item?.silent !== silent || startsInert(element)) return undefined;
  const box = element.getBoundingClientRect();
  const inView = isInView(box);
  if (item.state !== stateOf(box, item.parts, item.fields) || (inView && isPointedAt(element))) return undefined;
  return { lines: item.lines, inView };
}

const isPointedAt = (element: Element) => element.matches(":hover, :focus-within");

export function keepLines(element: Element, silent: boolean, depth: number, lines: Line[], box: Box): void {
  items.delete(element);
  const fields: Element[] = [];
  const isOutside = (label: Element) => !element.contains(label);
  const parts = descendants(element, [element]);
  for (const at of parts) {
    const name = at.localName;
    if (at.shadowRoot || UNWATCHED.test(name)) return;
    if (FIELDS.test(name)) fields.push(at);
    if (at.hasAttributes() && [...referencedBy(at, "aria-labelledby"), ...labelElementsOf(at)].some(isOutside)) return;
  }
  // What is fixed to the view may show while its item does not.
  const floats = !isInView(box) && lines.some((line) => line.i);
  if (
    floats ||
    isPointedAt(element) ||
    lines.some((line) => line.r === "transparent" || line.s?.startsWith("scrolled"))
  )
    return;
  const kept = lines.map((line) => ({ ...line, d: line.d - depth, i: undefined }));
  items.set(element, { lines: kept, silent, parts, fields, state: stateOf(box, parts, fields) });
}

/** Whether an item that nothing was known to have changed still reads as it did. */
export const readsAlike = (kept: Line[], now: Line[]) =>
  kept.length === now.length &&
  kept.every(({ r, n, v, s }, i) => r === now[i]?.r && n === now[i].n && v === now[i].v && s === now[i].s);
