// Keeps track of the timers, requests and messages that steps have started. Whatever a callback starts belongs to the
// same step as the callback, so a clock, a poll or a socket that runs by itself is not waited for.
//
// A step waits for its short work only. A check of absence, and the end of a replay, wait for all of it.

import { type Origin, type PendingWork, send } from "../channel";
import { listenAlways } from "../listeners";
import { microtask, now } from "./natives";

/** Why a callback runs. */
export interface Cause {
  /** Counts inputs. Loading the page is 0. */
  input: number;
  /** The wait that covers this work, or LATE. */
  wait: number;
  /** Nothing waits for it. */
  background?: boolean;
  /** When the input, answer or message came that this descends from. */
  promptedAt: number;
  answered?: boolean;
  /** The last request on the way here. */
  request?: Pick<Work, "label" | "address">;
  /** How many requests in a row have failed on the way here. */
  failures?: number;
  /** Milliseconds of timers, and the number of timers and frames, between the input and this work. */
  waited: number;
  depth: number;
  /** The timers on the way here, the latest first. */
  timers?: { signature: string; before: Cause["timers"] };
  /** A run of frames or fast timers. */
  loop?: { since: number; ticks: number };
  /** A slow request, and how often in a row it has been answered. */
  poll?: { key: string; answers: number };
}

export const LATE = 0;

export interface Work extends Omit<PendingWork, "own" | "waiting"> {
  id: number;
  cause: Cause;
  /** It is not waited for after this time. */
  until: number;
  /** Nothing waits for it, or for what it leads to. */
  dropped: boolean;
}

let input = 0;
let wait = 1;
let open = 0;
let lastWork = 0;
const works: Record<number, Work> = Object.create(null);
let named: string[] = [];

let running: Cause | undefined;
let entries = 0;
let dispatch: { event: Event; cause: Cause } | undefined;
let lastPrompt = -Infinity;
let foreground: { cause: Cause; entry: number } | undefined;

/** The cause of the running callback, if it is known. */
export const knownCause = () => running ?? (dispatch?.event.eventPhase ? dispatch.cause : undefined);

/** An exit animation can stand between an answer and its effect. */
const RECENT = 800;

export const currentCause = (): Cause =>
  knownCause() ?? { input, wait, waited: 0, depth: 0, promptedAt: now() - lastPrompt < RECENT ? lastPrompt : 0 };

export const isAwaited = (cause: Cause) => !cause.background && cause.wait === wait;

/** The cause for whatever handles an answer or a message. */
export function answerTo(cause: Cause): Cause {
  lastPrompt = now();
  return { ...cause, promptedAt: lastPrompt, answered: true, loop: undefined, failures: 0 };
}

export function origin(): Origin {
  const cause = currentCause();
  return { promptedAt: cause.promptedAt, direct: !!knownCause() && !cause.answered && cause.depth === 0 };
}

/** How many awaits a cause is followed through. There is no hook at the end of a task. */
const HOPS = 24;

function count(cause: Cause): number {
  entries++;
  if (!cause.background) foreground = { cause, entry: entries };
  return entries;
}

export function enter(cause: Cause): void {
  // Two answers that arrive together take turns in one run of microtasks. Both then count as the more awaited.
  const outranked = running && !running.background && (cause.background || (isAwaited(running) && !isAwaited(cause)));
  if (!outranked) running = cause;
  const entry = count(cause);
  let hops = 0;
  const leave = () => {
    if (entry !== entries) return;
    if (++hops < HOPS) microtask(leave);
    else running = undefined;
  };
  microtask(leave);
}

/** Gives a cause to all the listeners of an event. Microtasks run between them, which would end one from `enter`. */
export function enterEvent(event: Event, cause: Cause): void {
  running = undefined;
  dispatch = { event, cause };
  count(cause);
}

/** Returns a function that gives the cause of the latest callback after this moment that is not background. */
export function foregroundSince(): () => Cause | undefined {
  const entry = entries;
  return () => (foreground && foreground.entry > entry ? foreground.cause : undefined);
}

function isNamed({ label, address }: Work): boolean {
  for (let i = 0; address && i < named.length; i++) {
    if (address.includes(named[i] as string) || label.includes(named[i] as string)) return true;
  }
  return false;
}

/** Counts work as open until it is released. */
export function hold(cause: Cause, label: string, details?: Partial<Work>): Work {
  const work: Work = { id: ++lastWork, cause, label, until: Infinity, dropped: false, ...details };
  work.dropped = !!cause.background || isNamed(work);
  if (work.dropped) return work;
  works[work.id] = work;
  if (cause.wait === wait) open++;
  return work;
}

export function release(work: Work | undefined): void {
  if (!work || !works[work.id]) return;
  delete works[work.id];
  if (work.cause.wait === wait && --open === 0) send("idle", null);
}

/** The cause for what a piece of work leads to. */
export const causeAfter = (work: Work): Cause => (work.dropped ? { ...work.cause, background: true } : work.cause);

function drop(test: (work: Work) => boolean): void {
  for (const id in works) {
    const work = works[id] as Work;
    if (!test(work)) continue;
    work.dropped = true;
    release(work);
  }
}

export function nameBackground(names: string[]): void {
  named = names;
  drop(isNamed);
}

/** Makes all that is open late, so that no step waits for it. */
export function endWait(): void {
  wait++;
  open = 0;
  running = undefined;
}

/** Gives up on all that is open, apart from the writes that an input has sent. */
export const abandon = () => drop((work) => !work.write);

export function beginInput(): void {
  input++;
  endWait();
}

export const isBusy = () => open > 0;

const MOST_LISTED = 50;

export function pendingWork(): PendingWork[] {
  const time = now();
  const list: PendingWork[] = [];
  drop((work) => !!work.optional && work.until < time);
  for (const id in works) {
    const { label, address, write, optional, timer, cause, until } = works[id] as Work;
    if (list.length >= MOST_LISTED && !write) continue;
    list[list.length] = { label, address, write, optional, timer, own: cause.input === input, waiting: until >= time };
  }
  return list;
}

const INPUT_EVENTS = "pointerdown mousedown pointerup mouseup click keydown keypress keyup input change submit";

export function trackInput(): void {
  for (const type of INPUT_EVENTS.split(" ")) {
    listenAlways(type, (event) => {
      // A script that clicks or submits keeps its own cause.
      if (!event.isTrusted || knownCause()) return;
      lastPrompt = now();
      enterEvent(event, { input, wait, waited: 0, depth: 0, promptedAt: lastPrompt });
    });
  }
}
