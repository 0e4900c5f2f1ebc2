// Remembers what has been shown, so that a check can ask about something that is gone. Small changes are looked at
// at once. Large ones cost too much for that, and are looked at once the page has been left alone for a moment.

import { CONTROLS, labelsOf, nameOf, placeholderOf, roleOf } from "./aria";
import { emit } from "./bridge";
import type { Origin } from "./channel";
import type { Sighting } from "./commands.gen";
import { forgetLayout, isVisible, mayShowContent } from "./layout";
import { listenAlways } from "./listeners";
import { testIdOf } from "./match";
import { ask } from "./pagelink";
import { masked } from "./passwords";
import { isInline, textOf } from "./text";
import { childrenOf, closest, isElement, parentOf } from "./tree";

/** An element as it was: `copy` has its attributes and copies of its ancestors, for selectors. */
export interface Place {
  element: Element;
  copy: Element;
  above?: Place;
}

export interface Seen extends Sighting {
  place: Place;
  /** When the change that showed it was made. */
  since: number;
  alert: boolean;
  gone?: Change & {
    /** No answer or input after it was shown led to its removal. */
    byItself: boolean;
    /** Other text, or another alert, took its place. */
    replaced: boolean;
    /** A step was waiting at the time. */
    unobserved: boolean;
  };
}

type Change = Origin & { at: number };

/** Sizes are in elements. */
const SIZE = { context: 25, small: 120, large: 1500 };
const MOST_KEPT = 5000;
const MOST_AT_ONCE = 200;
const SOON = 12;
const LATER = 250;
/** Looking takes at most a fifth of the time, beyond a burst of this many ms. */
const BURST = 100;
/** Large changes are looked at for this long after an input. */
const ATTENTION = 15_000;

const ALERTS =
  "[role=alert], [role=status], [aria-live]:not([aria-live=off]), output, " +
  ":is([class*=toast i], [class*=snack i], [class*=notif i], [class*=alert i], [class*=flash i], [id*=toast i]):not(body, html)";
const SPINNERS =
  "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=loading i], " +
  "[data-testid*=spinner i], [data-testid*=loading i], [data-testid*=running i]";
const NAMED = /^(heading|dialog|alertdialog|img|article|region|form|progressbar)$/;

const shown = new Map<Element, Seen>();
let gone: Seen[] = [];
/** Removed before they were looked at, so nobody knows whether they could be seen. */
let unseen: Node[] = [];
const lookedAt = new WeakSet<Node>();
let added = new WeakSet<Node>();
const changed = new Map<Element, Change>();
const postponed = new Map<Element, Change>();
const restyled = new Map<Element, { style: string; since: number; last: number }>();
let removal: Change | undefined;

let began = 0;
let readAt = 0;
let waitedUntil = Infinity;
let firstChangeAt: number | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let restUntil = -Infinity;
let inert: Document | undefined;

const observer = new MutationObserver(note);
const observe = (root: Node) =>
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });

function isWithin(root: Element, limit: number): boolean {
  const count = (element: Element): boolean => {
    if (--limit < 0) return false;
    for (let child = (element.shadowRoot ?? element).firstElementChild; child; child = child.nextElementSibling) {
      if (!count(child)) return false;
    }
    return true;
  };
  return count(root);
}

const merged = (first: Change | undefined, next: Change): Change =>
  first ? { ...(first.promptedAt > next.promptedAt ? first : next), at: Math.max(first.at, next.at) } : next;

function mark(element: Element | null, change: Change): void {
  const root = changed.size < MOST_AT_ONCE ? element : document.documentElement;
  if (root) changed.set(root, merged(changed.get(root), change));
  if (firstChangeAt !== undefined) return;
  firstChangeAt = performance.now();
  // Unlike a frame, a timer comes before the page's own later ones however busy the machine is.
  setTimeout(() => (performance.now() >= restUntil ? look(false) : lookLater()), SOON);
}

const changeNow = (): Change => ({ promptedAt: 0, direct: false, ...ask("origin", null), at: performance.now() });

function noteStyle(element: HTMLElement, at: number): void {
  const style = `${element.style.height} ${element.style.maxHeight} ${element.style.opacity}`;
  const known = restyled.get(element);
  if (style === "  " || style === known?.style) return;
  if (restyled.size > MOST_AT_ONCE) restyled.clear();
  restyled.set(element, { style, since: known && at - known.last < LATER ? known.since : at, last: at });
}

function note(records: MutationRecord[]): void {
  const change = changeNow();
  for (const { target, attributeName, addedNodes, removedNodes } of records) {
    const element = isElement(target) ? target : target instanceof ShadowRoot ? target.host : target.parentElement;
    if (attributeName === "style" && element instanceof HTMLElement) noteStyle(element, change.at);
    let onlyElements = addedNodes.length + removedNodes.length > 0;
    for (const node of addedNodes) {
      added.add(node);
      if (isElement(node)) mark(node, change);
      else onlyElements = false;
    }
    for (const node of removedNodes) {
      removal = merged(removal, change);
      const fleeting = change.at - (firstChangeAt ?? change.at) <= SOON;
      const known = added.has(node) ? fleeting : lookedAt.has(isElement(node) || !element ? node : element);
      if (!known && !change.direct && unseen.length < MOST_AT_ONCE) unseen.push(node);
    }
    const crowded = changed.size >= MOST_AT_ONCE;
    mark(!crowded && onlyElements && element && !isWithin(element, SIZE.context) ? null : element, change);
  }
}

function copyOf(element: Element, above: Place | undefined): Place {
  inert ??= document.implementation.createHTMLDocument();
  const copy = inert.importNode(element, false);
  copy.removeAttribute("value"); // it may be a password
  above?.copy.append(copy);
  return { element, copy, above };
}

function placeOf(element: Element | null): Place | undefined {
  return element ? copyOf(element, placeOf(parentOf(element))) : undefined;
}

function end(seen: Seen, change: Change, replaced: boolean): void {
  shown.delete(seen.place.element);
  const byItself = change.promptedAt <= seen.since;
  seen.gone = { ...change, byItself, replaced, unobserved: change.at < waitedUntil };
  if (gone.push(seen) > MOST_KEPT)
    gone = gone.filter((each, i) => each.alert || i > MOST_KEPT / 2).slice(-MOST_KEPT / 2);
}

/** Returns whether a new alert has come. */
function lookAt(element: Element, above: Place | undefined, change: Change, inAlert: boolean, isRoot = false): boolean {
  lookedAt.add(element);
  if (element.shadowRoot) observe(element.shadowRoot);
  const before = shown.get(element);
  const visible = isVisible(element);
  const text = visible ? textOf(element) : "";
  const place = mayShowContent(element) || visible ? copyOf(element, above) : undefined;
  const alert = inAlert || (!!place && element.matches(ALERTS));
  const same = visible && before?.text === text;
  let alerted = false;
  if (before && (!same || !place?.copy.cloneNode().isEqualNode(before.place.copy.cloneNode())))
    end(before, change, text !== "");
  if (place && visible && !shown.has(element) && shown.size < MOST_KEPT) {
    const role = roleOf(element);
    const named = CONTROLS.has(role) || NAMED.test(role) || element.hasAttribute("aria-label");
    shown.set(element, {
      place,
      alert,
      since: same ? before.since : change.at,
      text,
      role,
      name: named ? nameOf(element) : /row|cell|header|tooltip/.test(role) ? text : "",
      labels: named ? labelsOf(element) : [],
      placeholder: placeholderOf(element),
      testid: testIdOf(element) ?? "",
      inline: !isRoot && isInline(element),
    });
    alerted = alert && !same && text !== "";
  }
  for (const child of childrenOf(element)) {
    if (isElement(child) && lookAt(child, place, change, alert)) alerted = true;
  }
  return alerted;
}

/** Takes in the boxes around a change, whose text has changed with it. */
function withContext(element: Element): Element {
  const parent = parentOf(element);
  return parent && parent !== document.documentElement && isWithin(parent, SIZE.context)
    ? withContext(parent)
    : element;
}

function look(large: boolean): void {
  const started = performance.now();
  const firstGone = gone.at(-1);
  const roots = new Map<Element, Change>();
  const take = (element: Element, change: Change) => roots.set(element, merged(roots.get(element), change));
  let room = large ? SIZE.large : SIZE.small;
  for (const [element, change] of [...changed, ...(large ? postponed : [])]) {
    if (!element.isConnected || element.closest("head")) continue;
    if (large) postponed.delete(element);
    if (isWithin(element, large ? SIZE.large : SIZE.small) && --room > 0) {
      take(withContext(element), change);
      continue;
    }
    if (!large && postponed.size < MOST_KEPT) postponed.set(element, merged(postponed.get(element), change));
    for (const alert of [...element.querySelectorAll(ALERTS)].slice(0, SIZE.context)) {
      if (isWithin(alert, SIZE.small)) take(alert, change);
    }
  }
  if (large) postponed.clear();
  changed.clear();
  firstChangeAt = undefined;
  added = new WeakSet();
  forgetLayout();
  let alerted = false;
  const covers = (element: Element) => closest(parentOf(element), (at) => roots.has(at)) !== null;
  for (const [root, change] of roots) {
    if (covers(root)) continue;
    const inAlert = parentOf(root)?.closest(ALERTS);
    try {
      if (lookAt(root, placeOf(parentOf(root)), change, !!inAlert && isWithin(inAlert, SIZE.small), true))
        alerted = true;
    } catch {
      // A form's fields hide its properties by their names. The page must not hear of an exception of ours.
      if (unseen.length < MOST_AT_ONCE) unseen.push(root);
    }
  }
  if (removal) for (const seen of shown.values()) if (!seen.place.element.isConnected) end(seen, removal, false);
  removal = undefined;
  tellOfAlerts(gone.slice(firstGone ? gone.lastIndexOf(firstGone) + 1 : 0), alerted);
  // What fades in is still transparent at first.
  if (!large && roots.size && document.getAnimations().some((animation) => animation.id !== "porthole")) {
    for (const [root, change] of roots) postponed.set(root, change);
  }
  if (postponed.size) lookLater();
  restUntil = Math.max(restUntil, started - 5 * BURST) + 5 * (performance.now() - started);
}

function lookLater(): void {
  timer ??= setTimeout(
    () => {
      timer = undefined;
      if (performance.now() - began > ATTENTION)
        for (const root of postponed.keys()) if (!isWithin(root, SIZE.small)) postponed.delete(root);
      look(true);
    },
    Math.max(LATER, restUntil - performance.now()),
  );
}

function tellOfAlerts(ended: Seen[], alerted: boolean): void {
  const texts: string[] = [];
  for (const { gone: how, alert, text, since, place } of ended) {
    if (!how) continue;
    how.replaced ||= alerted;
    const stays = shown.get(place.element)?.text === text;
    const worthTelling = place.copy.closest("[role=alert]") || (alert && how.byItself && !how.replaced);
    if (text && since > readAt && worthTelling && !stays && !texts.some((told) => told.includes(text)))
      texts.push(text);
  }
  for (const text of texts.slice(0, 3)) emit("alert", masked(text).slice(0, 1000));
}

let watching = false;

/** Starts to watch a page that is being driven. */
export function watchSightings(): void {
  if (watching || !document.documentElement) return;
  watching = true;
  observe(document);
  mark(document.body ?? document.documentElement, { promptedAt: 0, direct: false, at: 0 });
}

export function listenForSightings(): void {
  const finished = (event: Event) => {
    const target = event.composedPath()[0];
    if (watching && target instanceof Element) mark(target, changeNow());
  };
  for (const type of ["transitionend", "animationend", "toggle"]) listenAlways(type, finished);
  // The next document answers for this one. Where that gets another process, Chromium loses what is sent at pagehide.
  const handOver = () => {
    const fresh = began ? everSeen().filter((seen) => seen.since >= began && seen.text.length < 1000) : [];
    const plain = fresh.slice(-MOST_AT_ONCE).map(({ place, since, alert, gone, ...facts }): Sighting => facts);
    if (plain.length && window === top) emit("sightings", plain);
  };
  for (const type of ["beforeunload", "pagehide"]) listenAlways(type, handOver, false);
}

/** Forgets what went before an input. */
export function beginSightings(): void {
  watchSightings();
  began = performance.now();
  gone = [];
  unseen = [];
  clearTimeout(timer);
  timer = undefined;
  if (postponed.size || changed.size) lookLater();
}

/** Notes that an agent has been shown the page. */
export function markRead(): void {
  readAt = performance.now();
}

/** Go's own waits come between those of this script. */
const BETWEEN_WAITS = 500;

export function markWaiting(waiting: boolean): void {
  waitedUntil = waiting ? Infinity : performance.now() + BETWEEN_WAITS;
}

const everSeen = () => [...gone, ...shown.values()];

export function past() {
  if (changed.size || removal) look(false);
  return { began, gone, shown: [...shown.values()], unseen };
}

/** Whether a script is sliding or fading something, for at most `limit` ms. */
export function isRestyling(limit: number): boolean {
  const now = performance.now();
  return [...restyled.values()].some(
    ({ since, last }) => since >= began && last > since && now - last < LATER && now - since < limit,
  );
}

/** Whether a spinner that came with the last input is still there. */
export function showsSpinner(): boolean {
  const spins = ({ since, place: { element } }: Seen) =>
    since >= began && element.matches(SPINNERS) && isVisible(element);
  return [...shown.values()].some(spins);
}
