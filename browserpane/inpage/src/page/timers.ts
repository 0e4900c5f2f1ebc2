// Timers and frames, as work that a step may have started.
import {
  type Cause,
  causeAfter,
  currentCause,
  enter,
  hold,
  isAwaited,
  knownCause,
  LATE,
  release,
  type Work,
} from "./causes";
import { isEndless, isNative, mayStopItself, sourceOf } from "./clocks";
import { apply, frame, now, timeout, wrap } from "./natives";

/** A step waits for these. */
const SHORT_TIMER = 500;
const SHORT_CHAIN = { ms: 1000, timers: 12, frames: 3 };
/** A quiet page has none of these either. Longer timers are a toast's lifetime or a timeout. */
const LONGEST_DEBOUNCE = 2000;
const LONGEST_RETRY = 5000;
const MOST_RETRIES = 5;
/** Timers this fast, and frames, make a loop: an animation, or rendering in slices. */
const FAST = 50;
const LONGEST_LOOP = 2000;
const LONGEST_POLLING = 3000;
const LOOP = "a script's animation or loop";
/** A timer that has fired this often in a row is a clock. */
const CLOCK_TICKS = 3;
const LATE_START = 3000;

const scheduled: Record<string, Work | undefined> = Object.create(null);
const fastIntervals: Record<string, number> = Object.create(null);
/** One-off timers from the page's load, which may still attach its listeners. */
const lateStarts: Record<string, true> = Object.create(null);
let ticks: Record<string, number | undefined> = Object.create(null);
let clocks: Record<string, boolean | undefined> = Object.create(null);
let lastMotion = -Infinity;

function forget(key: string): void {
  release(scheduled[key]);
  delete scheduled[key];
  delete lateStarts[key];
  delete fastIntervals[key];
}

export function forgetTicks(): void {
  clocks = Object.create(null);
  for (const signature in ticks) clocks[signature] = (ticks[signature] ?? 0) >= CLOCK_TICKS;
  ticks = Object.create(null);
}

export function timerActivity() {
  let tick = 0;
  for (const key in fastIntervals) if ((fastIntervals[key] as number) > tick) tick = fastIntervals[key] as number;
  let expecting = false;
  for (const _ in lateStarts) expecting = true;
  return { animating: tick > 0 || now() - lastMotion < 60, tick, expecting };
}

function repeatsOf(signature: string, cause: Cause): number {
  let repeats = 0;
  for (let at = cause.timers; at; at = at.before) if (at.signature === signature) repeats++;
  return repeats;
}

const nextLoop = ({ loop }: Cause) => ({ since: loop?.since ?? now(), ticks: (loop?.ticks ?? 0) + 1 });
const isOverdue = ({ loop }: Cause) => !!loop && now() - loop.since > LONGEST_LOOP;
/** A loop that starts with the page is a ticker. */
const mayBeAnimation = (cause: Cause) => cause.input > 0 || !!cause.answered;

function isClock(parent: Cause, signature: string, source: string, delay: number): boolean {
  // One that goes round through a framework may lose its cause, but it repeats itself.
  if (!knownCause()) return (ticks[signature] ?? 0) >= CLOCK_TICKS || !!clocks[signature];
  const slowTicks = parent.input > 0 || isNative(source) ? 2 : 1;
  return delay > FAST && repeatsOf(signature, parent) >= (delay <= SHORT_TIMER ? CLOCK_TICKS : slowTicks);
}

/** A chain of more timers than this never ends. */
const LONGEST_CHAIN = 40;

function trackTimeout(start: () => unknown, args: unknown[], prefix = "t"): unknown {
  const callback = args[0];
  if (typeof callback !== "function") return start();
  const delay = Math.max(0, Number(args[1]) || 0);
  const parent = currentCause();
  const retry = !!parent.failures && parent.failures <= MOST_RETRIES && delay <= LONGEST_RETRY;
  const fast = delay <= FAST;
  const next: Cause = { ...parent, waited: parent.waited + delay, depth: parent.depth + 1 };
  next.loop = fast ? nextLoop(parent) : undefined;
  const followed = !parent.background && (delay <= LONGEST_DEBOUNCE || retry);
  const source = followed ? sourceOf(callback) : "";
  // A clock that keeps to the second varies its delay a little.
  const signature = followed && delay > 0 ? `${fast ? delay : Math.round(delay / FAST) * FAST}:${source}` : "";
  const repeats = repeatsOf(signature, parent);
  const looping = fast && (repeats >= CLOCK_TICKS || (next.loop?.ticks ?? 0) > SHORT_CHAIN.timers);
  if (signature && !looping) next.timers = { signature, before: parent.timers };
  const repeating = followed && !retry && isClock(parent, signature, source, delay);
  // What an input starts may be a countdown, or may ask about a job until that is done.
  const mayEnd = repeating && !!knownCause() && parent.input > 0;
  const polled = repeats > 0 && !retry ? parent.request : undefined;
  const isTicker = () =>
    (repeating && !(mayEnd && (parent.request || next.waited <= LONGEST_LOOP))) ||
    (delay > 0 && isEndless(callback.name, source, parent.input > 0, !!parent.answered)) ||
    (fast ? looping && !mayBeAnimation(parent) : isOverdue(parent) || chainLength(parent) > LONGEST_CHAIN);
  next.background = !followed || (!retry && isTicker());
  if (delay > SHORT_TIMER || looping || repeating || next.waited > SHORT_CHAIN.ms || next.depth > SHORT_CHAIN.timers)
    next.wait = LATE;
  args[0] = function (this: unknown, ...rest: unknown[]) {
    if (signature) ticks[signature] = (ticks[signature] ?? 0) + 1;
    if (fast && delay > 0 && !isAwaited(next)) lastMotion = now();
    enter(causeAfter(work));
    forget(key);
    return apply(callback, this, rest);
  };
  const id = start();
  const key = `${prefix}${id}`;
  const until = mayEnd && next.waited > LONGEST_POLLING ? 0 : Infinity;
  let work: Work;
  if (looping && next.loop) work = hold(next, LOOP, { until: next.loop.since + LONGEST_LOOP });
  else if (polled) work = hold(next, polled.label, { address: polled.address, timer: true, until });
  else if (retry) work = hold(next, "a timer after a failed request");
  else work = hold(next, `a timer of ${delay} ms`, { timer: delay > SHORT_TIMER || repeating });
  scheduled[key] = work;
  if (!isAwaited(next) && !parent.background && !parent.input && parent.depth < 2 && delay <= LATE_START)
    lateStarts[key] = true;
  return id;
}

function chainLength(cause: Cause): number {
  let length = 0;
  for (let at = cause.timers; at; at = at.before) length++;
  return length;
}

/** An interval that an input starts may be an animation, a countdown or a debounce, and is followed for a while. */
function trackInterval(start: () => unknown, args: unknown[]): unknown {
  const callback = args[0];
  if (typeof callback !== "function") return start();
  const delay = Math.max(0, Number(args[1]) || 0);
  const parent = currentCause();
  const fast = delay <= FAST;
  const prompted = fast ? mayBeAnimation(parent) : parent.input > 0;
  const followed = !parent.background && prompted && delay <= LONGEST_DEBOUNCE && mayStopItself(sourceOf(callback));
  const end = now() + LONGEST_LOOP;
  args[0] = function (this: unknown, ...rest: unknown[]) {
    enter(work.until < now() ? { ...work.cause, background: true } : causeAfter(work));
    if (fast) work.until = end;
    else if (now() + delay > end + FAST) work.until = 0;
    return apply(callback, this, rest);
  };
  const id = start();
  const cause = { ...parent, wait: LATE, depth: parent.depth + 1, background: !followed };
  const work = fast ? hold(cause, LOOP) : hold(cause, `a timer of ${delay} ms`, { optional: true, timer: true });
  scheduled[`t${id}`] = work;
  // WebKit slows a repeating timer to 4 ms.
  if (fast) fastIntervals[`t${id}`] = Math.max(delay, 4);
  return id;
}

function trackFrame(start: () => unknown, args: unknown[]): unknown {
  const callback = args[0];
  if (typeof callback !== "function") return start();
  const parent = currentCause();
  const loop = nextLoop(parent);
  const next: Cause = { ...parent, loop, depth: parent.depth + SHORT_CHAIN.timers / SHORT_CHAIN.frames };
  const looping = loop.ticks > SHORT_CHAIN.timers || (!knownCause() && (ticks.frame ?? 0) >= 10);
  if (looping || next.depth > SHORT_CHAIN.timers) next.wait = LATE;
  if (!next.background && next.wait === LATE && loop.ticks > SHORT_CHAIN.frames) {
    next.background = !mayBeAnimation(parent) || isEndless(callback.name, sourceOf(callback), true, true);
  }
  args[0] = (time: number) => {
    ticks.frame = (ticks.frame ?? 0) + 1;
    if (!isAwaited(next)) lastMotion = now();
    enter(causeAfter(work));
    forget(key);
    return apply(callback, undefined, [time]);
  };
  const id = start();
  const key = `f${id}`;
  const work = hold(next, LOOP, { until: loop.since + LONGEST_LOOP });
  scheduled[key] = work;
  return id;
}

let framePending = false;

/** For work whose callback comes with the next frame. */
function holdForFrame(start: () => unknown): unknown {
  if (!framePending && !currentCause().background) {
    framePending = true;
    const work = hold(currentCause(), "rendering");
    frame(() =>
      timeout(() => {
        framePending = false;
        release(work);
      }),
    );
  }
  return start();
}

export function trackTimers(): void {
  wrap(window, "setTimeout", (start, args) => trackTimeout(start, args));
  // Its options are no number, so it counts as a timer without a delay.
  wrap(window, "requestIdleCallback", (start, args) => trackTimeout(start, args, "i"));
  wrap(window, "setInterval", trackInterval);
  wrap(window, "requestAnimationFrame", trackFrame);
  const cancelling = (prefix: string) => (original: () => unknown, args: unknown[]) => {
    forget(`${prefix}${args[0]}`);
    return original();
  };
  wrap(window, "clearTimeout", cancelling("t"));
  wrap(window, "clearInterval", cancelling("t"));
  wrap(window, "cancelIdleCallback", cancelling("i"));
  wrap(window, "cancelAnimationFrame", cancelling("f"));
  wrap(ResizeObserver.prototype, "observe", holdForFrame);
  wrap(IntersectionObserver.prototype, "observe", holdForFrame);
  wrap(History.prototype, "back", holdForFrame);
  wrap(History.prototype, "forward", holdForFrame);
  wrap(History.prototype, "go", holdForFrame);
  wrap(Document.prototype, "startViewTransition", holdForFrame);
}
