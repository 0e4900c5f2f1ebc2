// Answers Go's questions about targets.

import { CONTROLS, checkedState, describe, heldValueOf, isDisabled, nameOf, rawValueOf, roleOf } from "./aria";
import type { Found, Purpose, Search, Target } from "./commands.gen";
import { idOfFrame } from "./frames";
import { isShown, isVisible } from "./layout";
import { isForLooking, matchAll, testIdOf, textTest } from "./match";
import { isInert } from "./modal";
import { holdsSecret, isPassword, masked } from "./passwords";
import { elementOfHandle, elementOfRef, handleOf, refOf } from "./refs";
import { isFrameSeen } from "./seen";
import { fold, shorten, textOf } from "./text";
import { allElements, closest, descendants, isFrame, parentOf } from "./tree";

const LISTED = 8;

function elementsIn(scope: Element | undefined): Element[] {
  return scope ? descendants(scope, [scope]) : allElements();
}

function matches({ target, purpose, scope }: Search): Element[] {
  return matchAll(target, purpose, scope ? elementOfHandle(scope) : undefined);
}

function reachable(found: Element[], purpose: Purpose): Element[] {
  return isForLooking(purpose) ? found : found.filter((element) => !isInert(element));
}

/** Counts the matches here, and says where among them each frame's own would fall. */
export function find(search: Search): Found {
  const all = matches(search);
  const usable = reachable(all, search.purpose);
  const found = usable.length ? usable : all;
  const scope = search.scope ? elementOfHandle(search.scope) : undefined;
  const shows = (frame: Element) => isShown(frame) && (search.purpose !== "check" || isFrameSeen(frame));
  const frames = search.hasFrames ? reachable(elementsIn(scope).filter(isFrame).filter(shows), search.purpose) : [];
  const precedes = (frame: Element) => (element: Element) =>
    element === frame || element.compareDocumentPosition(frame) & Node.DOCUMENT_POSITION_FOLLOWING;
  kept = found;
  return {
    count: found.length,
    inert: found.length > usable.length,
    first: found[0] && handleOf(found[0]),
    frames: frames.map((frame) => ({
      id: idOfFrame(frame as HTMLIFrameElement),
      after: found.filter(precedes(frame)).length,
    })),
  };
}

let kept: Element[] = [];

/** One of the matches of the last find. */
function nth(index: number): number {
  const element = kept[index];
  return element ? handleOf(element) : 0;
}

function inContext(element: Element): string {
  const own = textOf(element);
  const row = closest(parentOf(element), (at) => textOf(at) !== own);
  const context = row && row !== document.body && textOf(row).length < 400 ? shorten(masked(textOf(row)), 50) : "";
  return `${describe(element)} [${refOf(element)}]${context ? ` in ${JSON.stringify(context)}` : ""}`;
}

function listMatches(): string[] {
  return kept.slice(0, LISTED).map(inContext);
}

function pairs(text: string): Set<string> {
  const padded = ` ${text} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

function likeness(wanted: Set<string>, text: string): number {
  if (!text || text.length > 200) return 0;
  const has = pairs(fold(text));
  return (2 * [...has].filter((pair) => wanted.has(pair)).length) / (has.size + wanted.size);
}

/** What the page has that comes nearest to a target with no match. */
function nearest(target: Target, scope: number): string[] {
  const root = scope ? elementOfHandle(scope) : undefined;
  const unseen: string[] = [];
  if (!matchAll(target, "check", root, (reason) => unseen.push(`a match only ${reason}`)).length && unseen.length)
    return unseen;
  const { text, ...besideText } = target;
  const identified = target.testid || target.selector || target.label || target.name || target.ref;
  if (text && identified) {
    const others = matchAll(besideText, "read", root);
    if (others.length) return others.slice(0, 3).map((at) => `${JSON.stringify(shorten(masked(textOf(at)), 120))}`);
  }
  const words = target.name ?? target.label ?? target.placeholder ?? text ?? target.testid ?? "";
  const wanted = pairs(fold(words));
  const ownText = (element: Element) => (element.firstElementChild ? "" : (element.textContent ?? ""));
  const scored = elementsIn(root)
    .slice(0, 20_000)
    .map((element) => {
      const role = roleOf(element);
      const sameRole = !!target.role && role === fold(target.role);
      const label = target.testid === words ? testIdOf(element) : sameRole || CONTROLS.has(role) ? nameOf(element) : "";
      return { element, score: likeness(wanted, masked(label || ownText(element))) + (sameRole ? 0.3 : 0) };
    })
    .filter(({ element, score }) => score >= 0.3 && !element.closest("head, script, style"))
    .sort((a, b) => b.score - a.score);
  const shown = scored.filter(({ element }) => isVisible(element)).slice(0, 3);
  const listed = shown.map(({ element }) => {
    const id = target.testid && testIdOf(element);
    return describe(element) + (id ? ` testid ${JSON.stringify(id)}` : "");
  });
  const best = scored[0];
  if (best && best.score >= 1 && !isVisible(best.element)) listed.unshift(`a hidden <${best.element.localName}>`);
  return listed;
}

function liveRefs(refs: string[]): string[] {
  return refs.filter(elementOfRef);
}

/** Says what is untrue of an element, or "" if the claim holds. */
function judge(handle: number, state: string, value: string | null, match: string): string {
  const element = elementOfHandle(handle);
  if (state === "enabled" && isDisabled(element)) return "it is disabled";
  if (state === "disabled" && !isDisabled(element)) return "it is enabled";
  const checked = checkedState(element);
  if (state === "checked" || state === "unchecked") {
    if (checked === undefined) return `${describe(element)} cannot be checked`;
    if (checked !== (state === "checked"))
      return checked === "mixed" ? "it is partly checked" : `it is ${checked ? "" : "un"}checked`;
  }
  if (value === null) return "";
  if (isPassword(element)) return value === "" && element.value === "" ? "" : "a password's value cannot be checked";
  const held = heldValueOf(element) ?? (checked === undefined ? textOf(element) : String(checked));
  const also = element instanceof HTMLSelectElement && !element.multiple ? element.value : rawValueOf(element);
  const readings = [held, also ?? held];
  if (readings.some((text) => textTest(value, "whole", undefined)(text))) return "";
  const inPart = value !== "" && /^(substring|regex)$/.test(match);
  if (inPart && readings.some((text) => textTest(value, "whole", match)(text))) return "";
  return `it holds ${holdsSecret(element) ? "something else" : JSON.stringify(shorten(masked(held), 200))}`;
}

function compare(text: string, wanted: string, words: boolean, match: string): boolean {
  return textTest(wanted, words ? "words" : "whole", match)(text);
}

export const commands = { nth, listMatches, nearest, liveRefs, judge, compare };
