// Waits for the timers and requests that a step started, and for the next change.
import type { PendingWork } from "./channel";
import type { Pending, Settled, Wait } from "./commands.gen";
import { reportOverlays } from "./faults";
import { ask, flushConsole, onNews } from "./pagelink";
import { beginSightings, isRestyling, markWaiting, showsSpinner, watchSightings } from "./sightings";
import { forgetValidation, takeInvalid } from "./validation";

/** Resolves after the timers that are due now. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

/** Resolves after the messages that the page has posted to itself so far, which is how React queues its work. */
function nextMessage(): Promise<void> {
  channel ??= new MessageChannel();
  const { port1, port2 } = channel;
  return new Promise((resolve) => {
    waitingForMessage.push(resolve);
    port1.onmessage = () => waitingForMessage.shift()?.();
    port2.postMessage(null);
  });
}

let channel: MessageChannel | undefined;
const waitingForMessage: (() => void)[] = [];

/** Resolves after the next frame, or soon after it was due: a frame far outside the view gets few. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    const late = setTimeout(resolve, 250);
    requestAnimationFrame(() => {
      clearTimeout(late);
      void nextTask().then(resolve);
    });
  });
}

export function atMost(ms: number, fact: Promise<unknown>): Promise<unknown> {
  let timer: ReturnType<typeof setTimeout>;
  const limit = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return Promise.race([fact, limit]).finally(() => clearTimeout(timer));
}

const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };
let changed = false;
let began = 0;
let idle = () => {};
const changes = new MutationObserver(() => {
  changed = true;
  changes.disconnect();
});

export function watchActivity(): void {
  onNews("idle", () => idle());
}

/** Marks the start of an input. Its step does not wait for what was under way before it. */
export function begin(): void {
  changed = false;
  began = performance.now();
  changes.observe(document, EVERYTHING);
  beginSightings();
  forgetValidation();
  ask("begin", null);
}

const LONGEST_ANIMATION = { inStep: 600, forQuiet: 2000 };
const REVEALING = /^(opacity|visibility|display|height|max-height|width|grid-template-rows|transform|translate)$/;

// A menu that fades in is not visible yet, and one that fades out is not gone. A button's hover effect is neither.
function revealing(animation: Animation, longest: number): boolean {
  const effect = animation.effect as KeyframeEffect | null;
  if (animation.playState !== "running" || animation.id === "porthole" || !effect?.target || effect.pseudoElement)
    return false;
  if (Number(effect.getComputedTiming().endTime) > longest) return false;
  if (animation.startTime !== null && Number(animation.startTime) < began - 20) return false;
  if (effect.target.closest("button, a, label, [role=button]") || !effect.target.textContent) return false;
  if (!(animation instanceof CSSTransition)) return true;
  const moves = /^trans/.test(animation.transitionProperty);
  return (
    REVEALING.test(animation.transitionProperty) && (!moves || getComputedStyle(effect.target).position === "fixed")
  );
}

/** A page that keeps queueing tasks for itself is not waited for beyond this. */
const LONGEST_RENDER = 1000;

const revealingNow = (longest: number) => document.getAnimations().filter((animation) => revealing(animation, longest));

/** Waits for the requests, short timers and rendering that the last input started. */
async function awaitStep(left: () => number) {
  let rendering = performance.now();
  let animationsAwaited = 0;
  let activity = ask("activity", null);
  while (left() > 0) {
    const before = activity;
    if (before?.busy) {
      await atMost(
        left(),
        new Promise<void>((resolve) => {
          idle = resolve;
        }),
      );
      rendering = performance.now();
    }
    // A message makes a trip to another process, so it is followed only in a page that sends them.
    if (before?.tasks) await nextMessage();
    // A form's submission and a script's navigation wait behind a timer of WebKit's own.
    await nextTask();
    if (before?.tasks) await nextMessage();
    activity = ask("activity", null);
    if (activity?.busy || before?.busy) continue;
    const rendersOn = activity?.queued || before?.queued || activity?.tasks !== before?.tasks;
    if (rendersOn && performance.now() - rendering < LONGEST_RENDER) continue;
    const animations = animationsAwaited++ < 2 ? revealingNow(LONGEST_ANIMATION.inStep) : [];
    if (!animations.length) break;
    await atMost(LONGEST_ANIMATION.inStep + 100, Promise.allSettled(animations.map((animation) => animation.finished)));
  }
  if (activity?.busy || activity?.queued) ask("giveUp", null);
  return activity;
}

/** All that could still change the page, whichever step started it. */
function pendingWork(): PendingWork[] {
  const work = ask("pending", null) ?? [];
  const also = (label: string) => work.push({ label, own: true, waiting: true });
  if (revealingNow(LONGEST_ANIMATION.forQuiet).length || isRestyling(LONGEST_ANIMATION.forQuiet)) also("an animation");
  // A server that answers over a socket can be silent for long, and only the page knows that more will come.
  if ((ask("activity", null)?.askedAt ?? -1) >= began && abandoned < began && showsSpinner()) also("a spinner");
  return work;
}

let abandoned = -1;
const LOOK_AGAIN = 20;

async function settle({ limitMs, frames, quiet, background }: Wait): Promise<Settled> {
  const deadline = performance.now() + limitMs;
  const left = () => deadline - performance.now();
  const isStirring = () => quiet && pendingWork().some((work) => work.waiting);
  watchSightings();
  markWaiting(true);
  if (background) ask("background", background);
  for (let frame = 0; frame < frames; frame++) await nextFrame();
  let stirred = isStirring();
  let waited = stirred;
  let activity = await awaitStep(left);
  // The last of the work can have an effect that takes another pass.
  for (let stirring = isStirring(); (stirring || stirred) && left() > 0; stirring = isStirring()) {
    if (stirring) await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN));
    stirred = stirring;
    waited = true;
    activity = await awaitStep(left);
  }
  markWaiting(false);
  reportOverlays();
  flushConsole();
  changed ||= changes.takeRecords().length > 0;
  const worthTelling = (work: PendingWork) =>
    quiet || (work.own && (work.timer ? !changed && began > 0 : !work.optional && work.waiting));
  const pending = (quiet ? pendingWork() : (ask("pending", null) ?? [])).filter(worthTelling);
  if (quiet && pending.length) {
    ask("abandon", null);
    abandoned = performance.now();
  }
  return { changed, waited, watched: activity?.watched, pending: pending.map(toPending), invalid: takeInvalid() };
}

const toPending = ({ label, address, write }: PendingWork): Pending => ({ label, address, write });

/** Resolves on the frame after the next change, or after `ms`, since not every change is the DOM's. */
async function nextChange(ms: number): Promise<void> {
  let observer: MutationObserver | undefined;
  const change = new Promise((resolve) => {
    observer = new MutationObserver(resolve);
    observer.observe(document, EVERYTHING);
  });
  await atMost(ms, change.then(nextFrame));
  observer?.disconnect();
}

async function awaitWidth(width: number, ms: number): Promise<void> {
  if (innerWidth !== width)
    await atMost(ms, new Promise((resized) => addEventListener("resize", resized, { once: true })));
}

async function awaitRendering(ms: number): Promise<void> {
  const deadline = performance.now() + ms;
  let before = ask("activity", null)?.tasks;
  while (before && performance.now() < deadline) {
    await nextMessage();
    await nextTask();
    await nextMessage();
    const activity = ask("activity", null);
    if (activity?.tasks === before && !activity.queued) break;
    before = activity?.tasks;
  }
}

export const commands = {
  begin,
  settle,
  watched: () => ask("activity", null)?.watched ?? [],
  nextChange,
  awaitWidth,
  awaitRendering,
  nextFrame,
};
