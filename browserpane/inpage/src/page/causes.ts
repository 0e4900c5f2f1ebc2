// Counts the timers and requests that the last step started. Whatever a callback starts belongs to the same step as the
// callback, so a clock, a poll or a socket that was running already is not waited for.
import { send } from "../channel";
import { listen, microtask } from "./natives";

export interface Cause {
  /** The action that this work descends from. Loading the page is the first. */
  action: number;
  /** Milliseconds of timers, and the number of timers and frames, between the action and this work. */
  waited: number;
  depth: number;
  /** The request whose answer is being handled, if that request looked like a poll. */
  poll?: string;
}

export const BACKGROUND: Cause = { action: 0, waited: 0, depth: 0 };

let action = 1;
let running: Cause | undefined;
let entries = 0;
let open = 0;
let labels: Record<number, string> = {};
let lastWork = 0;

/** The cause of the running callback, if it is known. */
export const knownCause = () => running;
export const currentCause = (): Cause => running ?? { action, waited: 0, depth: 0 };
export const isCurrent = (cause: Cause) => cause.action === action;

/** How many awaits a cause is followed through. There is no hook at the end of a task. */
const HOPS = 12;

export function enter(cause: Cause): void {
  running = cause;
  const entry = ++entries;
  let hops = 0;
  const leave = () => {
    if (entry !== entries) return;
    if (++hops < HOPS) microtask(leave);
    else running = undefined;
  };
  microtask(leave);
}

/** Counts work of the current action until the returned function is called. */
export function hold(label?: string): () => void {
  const [id, owner] = [++lastWork, action];
  let held = true;
  open++;
  if (label) labels[id] = label;
  return () => {
    if (!held || owner !== action) return;
    held = false;
    delete labels[id];
    if (--open === 0) send("idle", null);
  };
}

export function beginAction(): void {
  action++;
  open = 0;
  labels = {};
  running = undefined;
}

export const isBusy = () => open > 0;

export function waitingFor(): string[] {
  const list: string[] = [];
  for (const id in labels) if (Object.hasOwn(labels, id)) list[list.length] = labels[id] as string;
  return list;
}

export function trackInput(): void {
  const types = [
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
    "keydown",
    "keyup",
    "input",
    "change",
    "submit",
  ];
  for (let i = 0; i < types.length; i++) {
    listen(window, types[i] as string, (event) => event.isTrusted && enter({ action, waited: 0, depth: 0 }));
  }
}
