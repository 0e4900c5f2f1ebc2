// The isolated world's end of the channel to the page's own.

import { type News, type Questions, receive, send } from "./channel";
import { relayConsole, releaseConsole } from "./consolerelay";
import { listenAlways } from "./listeners";

let answer: unknown;

/** Undefined where the page's world has no script of ours, as in a frame that may not run any. */
export function ask<Name extends keyof Questions>(
  name: Name,
  argument: Questions[Name][0],
  about?: Element,
): Questions[Name][1] | undefined {
  answer = undefined;
  send(name, argument, about);
  return answer as Questions[Name][1] | undefined;
}

export function onNews<Name extends keyof News>(name: Name, handle: (data: News[Name], at: Element) => void): void {
  receive(name, handle);
}

/** Sends Go every line that either world still holds. */
export function flushConsole(): void {
  ask("flushConsole", null);
  releaseConsole();
}

let clickables = new Set<Element>();

/** The elements that have a click handler of their own. */
export function findClickables(): Set<Element> {
  const found = new Set<Element>();
  clickables = found;
  ask("markClickables", null);
  clickables = new Set();
  return found;
}

const evaluations = new Map<number, (result: News["evaluated"]) => void>();

/** Waits for the result of a script that Go runs in the page's world. */
function evaluate(source: string): Promise<News["evaluated"]> {
  return new Promise((resolve) => {
    const id = Math.random();
    evaluations.set(id, resolve);
    ask("evaluate", { id, source });
  });
}

export function linkToPage(): void {
  onNews("answer", (value) => {
    answer = value;
  });
  onNews("clickable", (_, element) => clickables.add(element));
  onNews("console", relayConsole);
  for (const type of ["beforeunload", "pagehide"]) listenAlways(type, flushConsole, false);
  onNews("evaluated", (result) => {
    evaluations.get(result.id)?.(result);
    evaluations.delete(result.id);
  });
}

export const commands = { evaluate, offline: (offline: boolean) => void ask("offline", offline) };
