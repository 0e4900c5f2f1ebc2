// Tells a clock from a debounce or an animation before it has ticked, by its callback's source. A guess of "clock"
// means that nothing waits for it, so each rule errs towards no.
import { apply } from "./natives";

const { toString: functionSource } = Function.prototype;

export const sourceOf = (callback: unknown): string => apply(functionSource, callback, []);

const BRANCHES = /\b(if|switch|while|for)\b|\?[^.]|&&|\|\|/;
const REQUESTS = /\b(fetch|await|then|catch)\b/;

/** As in `function tick() { setTimeout(tick, 1000) }`. */
function schedulesItself(name: string, source: string): boolean {
  if (!/^\w+$/.test(name)) return false;
  return new RegExp(`(setTimeout|requestAnimationFrame)\\(\\s*(\\(\\)\\s*=>\\s*)?${name}\\b`).test(source);
}

/** A loop that an input starts must have no way out. One that starts with the page need only repeat. */
export function isEndless(name: string, source: string, byInput: boolean, afterAnswer: boolean): boolean {
  const mayBeRetry = !afterAnswer && REQUESTS.test(source);
  return !mayBeRetry && !(byInput && BRANCHES.test(source)) && schedulesItself(name, source);
}

/** A bound function has no source. RxJS makes its debounces of those. */
export const mayStopItself = (source: string) => /clear|stop|cancel|\bif\b|\[native code\]/i.test(source);

export const isNative = (source: string) => source.includes("[native code]");
