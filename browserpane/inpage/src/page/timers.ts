// Timers and frames, as work that an action may have started.
import { BACKGROUND, type Cause, currentCause, enter, hold, isCurrent, knownCause } from "./causes";
import { apply, frame, now, timeout, wrap } from "./natives";

/** A debounce is waited for; a toast's lifetime is not. */
const SHORT_TIMER = 500;
const LONGEST_CHAIN = { ms: 1000, timers: 12, frames: 3 };
/** A timer that has fired this often in a row is a clock. */
const CLOCK_TICKS = 3;
const LATE_START = 3000;

const { toString: sourceOf } = Function.prototype;
const releases: Record<string, (() => void) | undefined> = Object.create(null);
const fastIntervals: Record<string, number> = Object.create(null);
let ticks: Record<string, number | undefined> = Object.create(null);
let clocks: Record<string, boolean | undefined> = Object.create(null);
let lastMotion = -Infinity;
let lateStarts = 0;

function release(key: string): void {
  releases[key]?.();
  delete releases[key];
}

export function forgetTicks(): void {
  clocks = Object.create(null);
  for (const signature in ticks) clocks[signature] = (ticks[signature] ?? 0) >= CLOCK_TICKS;
  ticks = Object.create(null);
}

export function timerActivity() {
  let tick = 0;
  for (const id in fastIntervals) if ((fastIntervals[id] as number) > tick) tick = fastIntervals[id] as number;
  return { animating: tick > 0 || now() - lastMotion < 60, tick, expecting: lateStarts > 0 };
}

function trackTimeout(start: () => unknown, args: unknown[]): unknown {
  const callback = args[0];
  if (typeof callback !== "function") return start();
  const delay = Math.max(0, Number(args[1]) || 0);
  const parent = currentCause();
  // A clock that goes round through a framework's scheduler has no known cause, but it repeats itself.
  const signature = delay <= SHORT_TIMER ? `${delay}:${apply(sourceOf, callback, [])}` : "";
  const direct = knownCause()?.depth === 0 && isCurrent(parent);
  const isClock = !direct && ((ticks[signature] ?? 0) >= CLOCK_TICKS || (!knownCause() && clocks[signature]));
  const next: Cause = { ...parent, waited: parent.waited + delay, depth: parent.depth + 1 };
  const awaited =
    isCurrent(parent) &&
    !!signature &&
    !isClock &&
    next.waited <= LONGEST_CHAIN.ms &&
    next.depth <= LONGEST_CHAIN.timers;
  const lateStart = !awaited && parent.action === 1 && parent.depth < 2 && delay <= LATE_START;
  args[0] = function (this: unknown, ...rest: unknown[]) {
    if (signature && delay > 0) ticks[signature] = (ticks[signature] ?? 0) + 1;
    if (isClock && delay <= 50) lastMotion = now();
    enter(awaited ? next : BACKGROUND);
    release(key);
    return apply(callback, this, rest);
  };
  const id = start();
  const key = `t${id}`;
  if (awaited) releases[key] = hold();
  if (lateStart) {
    lateStarts++;
    releases[key] = () => lateStarts--;
  }
  return id;
}

function trackInterval(start: () => unknown, args: unknown[]): unknown {
  const callback = args[0];
  if (typeof callback !== "function") return start();
  args[0] = function (this: unknown, ...rest: unknown[]) {
    enter(BACKGROUND);
    return apply(callback, this, rest);
  };
  const id = start() as number;
  const delay = Number(args[1]) || 0;
  // WebKit slows a repeating timer to 4 ms.
  if (delay <= 50) fastIntervals[id] = Math.max(delay, 4);
  return id;
}

function trackFrame(start: () => unknown, args: unknown[]): unknown {
  const callback = args[0];
  if (typeof callback !== "function") return start();
  const parent = currentCause();
  const depth = parent.depth + LONGEST_CHAIN.timers / LONGEST_CHAIN.frames;
  const looping = !knownCause() && (ticks.frame ?? 0) >= 10;
  const awaited = isCurrent(parent) && !looping && depth <= LONGEST_CHAIN.timers;
  args[0] = (time: number) => {
    ticks.frame = (ticks.frame ?? 0) + 1;
    if (!awaited) lastMotion = now();
    enter(awaited ? { ...parent, depth } : BACKGROUND);
    release(key);
    return apply(callback, undefined, [time]);
  };
  const id = start();
  const key = `f${id}`;
  if (awaited) releases[key] = hold();
  return id;
}

let framePending = false;

/** For work whose callback comes with the next frame. */
function holdForFrame(start: () => unknown): unknown {
  if (!framePending && isCurrent(currentCause())) {
    framePending = true;
    const done = hold();
    frame(() =>
      timeout(() => {
        framePending = false;
        done();
      }),
    );
  }
  return start();
}

export function trackTimers(): void {
  wrap(window, "setTimeout", trackTimeout);
  wrap(window, "setInterval", trackInterval);
  wrap(window, "requestAnimationFrame", trackFrame);
  const clear = (original: () => unknown, args: unknown[]) => {
    release(`t${args[0]}`);
    delete fastIntervals[args[0] as number];
    return original();
  };
  wrap(window, "clearTimeout", clear);
  wrap(window, "clearInterval", clear);
  wrap(window, "cancelAnimationFrame", (original, args) => {
    release(`f${args[0]}`);
    return original();
  });
  wrap(ResizeObserver.prototype, "observe", holdForFrame);
  wrap(IntersectionObserver.prototype, "observe", holdForFrame);
  wrap(History.prototype, "back", holdForFrame);
  wrap(History.prototype, "forward", holdForFrame);
  wrap(History.prototype, "go", holdForFrame);
  wrap(Document.prototype, "startViewTransition", holdForFrame);
}
