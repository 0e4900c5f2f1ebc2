// The lines of a long list's items, kept from one reading of the page to the next. An item is read again only
// if it is in view, or if something has happened that could change it.
import { labelElementsOf, referencedBy } from "./accname";
import type { Line } from "./commands.gen";
import { type Box, SEEN, zoomOf } from "./layout";
import { startsInert } from "./modal";
import { knownSecrets } from "./passwords";
import { routeNow } from "./refs";
import { descendants, isElement, mayHost } from "./tree";

const LONG_LIST = 50;
/** These change without a mutation, and not in a way that stateOf would tell. */
const UNWATCHED = /^(iframe|frame|slot|canvas)$|-/;
const FIELDS = /^(input|select|textarea|output)$/;

interface Item {
  /** Their depths count from the item's. */
  lines: Line[];
  silent: boolean;
  watched: Watched;
  state: string;
}

/** The elements of an item that can change without a mutation. */
interface Watched {
  /** What hides any other element hides one of these too. */
  parts: Element[];
  hosts: Element[];
  fields: Element[];
}

const items = new Map<Node, Item>();
const lists = new Set<Element>();
let surroundings = "";
let viewHeight = 0;
let clickables = new WeakSet<Element>();

const observer = new MutationObserver(note);

export function forgetItems(): void {
  items.clear();
  lists.clear();
  observer.disconnect();
}

/** With `restyles`, the change may reach the element's descendants. */
function noteChange(node: Node, restyles: boolean): void {
  for (let at: Node | null = node; at; at = at.parentNode) {
    items.delete(at);
    if (isElement(at) && /^(style|link)$/.test(at.localName)) forgetItems();
  }
  if (node === document.head || (restyles && [...lists].some((list) => node.contains(list)))) forgetItems();
}

function note(records: MutationRecord[]): void {
  for (const { target, type, removedNodes } of records) {
    if (!lists.size) return;
    for (const node of removedNodes) items.delete(node);
    noteChange(target, type === "attributes");
  }
}

/** Begins a reading of the whole page. */
export function beginReading(listening: Set<Element>): void {
  note(observer.takeRecords());
  for (const element of listening) if (!clickables.has(element)) noteChange(element, lists.has(element));
  clickables = new WeakSet(listening);
  const now = [routeNow(), location.hash, innerWidth, innerHeight, ...knownSecrets()].join("\n");
  if (now !== surroundings || [...lists].some((list) => !list.isConnected)) forgetItems();
  surroundings = now;
  viewHeight = innerHeight;
}

/** Whether an element's children are kept as items. */
export function isLongList(element: Element, children: Node[]): boolean {
  if (children.length < LONG_LIST || element.childElementCount < LONG_LIST) return false;
  if (element.getRootNode() !== document || zoomOf(element) !== 1) return false;
  if (!lists.size)
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  lists.add(element);
  return true;
}

/** What a script or a style sheet can change in an item without a mutation. */
function stateOf(box: Box, { parts, hosts, fields }: Watched): string {
  let state = String(Math.round(box.height));
  for (let i = 0; i < parts.length; i++) if (!parts[i]?.checkVisibility(SEEN)) state += ` ${i}`;
  for (const host of hosts) if (host.shadowRoot) state += " shadow";
  for (const field of fields) {
    const { value, checked, indeterminate } = field as HTMLInputElement;
    const chosen = field instanceof HTMLSelectElement ? Array.from(field.selectedOptions, ({ index }) => index) : "";
    state += `\n${value} ${checked} ${indeterminate} ${chosen} ${field.matches(":user-invalid")}`;
  }
  return state;
}

const isInView = (box: Box) => box.top < viewHeight && box.bottom > 0;

/** An item's lines, if nothing is known to have changed them. One that is in view is to be read all the same. */
export function keptLines(element: Element, silent: boolean): { lines: Line[]; inView: boolean } | undefined {
  const item = items.get(element);
  if (item?.silent !== silent || startsInert(element)) return undefined;
  const box = element.getBoundingClientRect();
  const inView = isInView(box);
  if (item.state !== stateOf(box, item.watched) || (inView && isPointedAt(element))) return undefined;
  return { lines: item.lines, inView };
}

/** A line out of view, moved deeper. */
export const copyOf = ({ d, r, n, e, s, v }: Line, by: number): Line => ({ d: d + by, r, n, i: undefined, e, s, v });

/** A row, or a cell that holds one element and nothing else. */
const onlyWraps = (element: Element) =>
  element.localName === "tr" ||
  (element.localName === "td" && element.firstElementChild !== null && element.firstChild === element.lastChild);

const isPointedAt = (element: Element) => element.matches(":hover, :focus-within");

export function keepLines(element: Element, silent: boolean, depth: number, lines: Line[], box: Box): void {
  items.delete(element);
  const watched: Watched = { parts: [], hosts: [], fields: [] };
  const isOutside = (label: Element) => !element.contains(label);
  for (const at of descendants(element, [element])) {
    const name = at.localName;
    if (at.shadowRoot || UNWATCHED.test(name)) return;
    if (!onlyWraps(at)) watched.parts.push(at);
    if (mayHost(at)) watched.hosts.push(at);
    if (FIELDS.test(name)) watched.fields.push(at);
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
  const kept = lines.map((line) => copyOf(line, -depth));
  items.set(element, { lines: kept, silent, watched, state: stateOf(box, watched) });
}

/** Whether an item that nothing was known to have changed still reads as it did. */
export const readsAlike = (kept: Line[], now: Line[]) =>
  kept.length === now.length &&
  kept.every(({ r, n, v, s }, i) => r === now[i]?.r && n === now[i].n && v === now[i].v && s === now[i].s);
