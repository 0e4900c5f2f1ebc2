// Works out which hovers, if any, brought an element into view.
import { forgetLayout, isShown } from "../layout";
import { HOVER, sheetsOf } from "../sheets";
import { closest, contains, descendants, parentOf } from "../tree";
import { isControl, subjectOf } from "./subject";

const TRAIL_LENGTH = 200;
const NEARBY = 300;
/** Menus open within this time of the pointer's arrival. Soon after an action, only what comes at once is the hover's. */
const OPENS_MS = 800;
const AT_ONCE_MS = 100;
const AFTER_ACTION_MS = 300;

interface Visit {
  element: Element;
  time: number;
  /** What was hidden around it as the pointer arrived, and what the page added while it stayed. */
  hidden: Set<Element>;
  added: Node[];
}

let trail: Visit[] = [];
let lastAction = Number.NEGATIVE_INFINITY;

/** Runs before the page's own handlers. */
export function noteHover(element: Element): void {
  forgetLayout();
  const around = parentOf(parentOf(element) ?? element) ?? element;
  const nearby = around.getElementsByTagName("*").length <= NEARBY ? descendants(around) : [];
  const hidden = new Set(nearby.filter((at) => !isShown(at)));
  trail = [...trail.slice(-TRAIL_LENGTH), { element, time: performance.now(), hidden, added: [] }];
  forgetLayout();
}

export function noteAdditions(records: MutationRecord[]): void {
  const visit = trail.at(-1);
  if (!visit || visit.time < lastAction) return;
  const limit = visit.time - lastAction < AFTER_ACTION_MS ? AT_ONCE_MS : OPENS_MS;
  if (performance.now() - visit.time > limit) return;
  for (const record of records) visit.added.push(...record.addedNodes);
}

/** What an action reveals needs no hover. */
export function noteAction(): void {
  lastAction = performance.now();
  for (const visit of trail) {
    visit.hidden.clear();
    visit.added = [];
  }
}

function byStyle(element: Element): Element | undefined {
  // These match an element only while some other element is hovered.
  const selectors = sheetsOf(element.getRootNode()).hovers.map(({ selector }) =>
    selector.replace(HOVER, ":hover:not(:scope)"),
  );
  const revealed = closest(element, (at) =>
    selectors.some((selector) => CSS.supports(`selector(${selector.split(",")[0]})`) && at.matches(selector)),
  );
  const around = revealed && parentOf(revealed);
  if (!revealed || !around) return undefined;
  // The pointer came in over the menu's button or the row, which is where a replay can start too.
  const outside = trail.findLast((visit) => visit.element.isConnected && !contains(revealed, visit.element))?.element;
  return outside && contains(parentOf(around) ?? around, outside) ? outside : around;
}

function byScript(element: Element): Element | undefined {
  return trail.findLast(({ element: host, hidden, added }) => {
    if (!host.isConnected || contains(element, host)) return false;
    const addition = added.find((node) => node instanceof Element && contains(node, element) && !contains(node, host));
    const beside =
      addition instanceof Element &&
      contains(parentOf(parentOf(host) ?? host) ?? host, addition) &&
      addition.parentNode !== document.body;
    return hidden.has(element) || beside || (addition !== undefined && closest(host, isControl) !== null);
  })?.element;
}

/** The elements to hover over, in order, before this one can be seen. */
export function hoversFor(element: Element): Element[] {
  const hovers: Element[] = [];
  for (let at = element; hovers.length < 4; ) {
    const host = byScript(at) ?? byStyle(at);
    if (!host || hovers.includes(subjectOf(host))) break;
    at = subjectOf(host);
    hovers.unshift(at);
  }
  return hovers;
}
