// Tasks that a page queues for itself through a message channel, which is how React schedules its rendering.
import { listenAlways } from "../listeners";
import {
  type Cause,
  currentCause,
  enterEvent,
  foregroundSince,
  hold,
  isAwaited,
  LATE,
  release,
  type Work,
} from "./causes";
import { construct, listen, now, wrap } from "./natives";
import { asked } from "./sockets";

interface Posted {
  cause: Cause;
  work: Work;
  joined: () => Cause | undefined;
}

/** The messages on their way to a port, by their number. */
interface Inbox {
  posted: Record<number, Posted | undefined>;
  sent: number;
  received: number;
}

/** A message to a port that has been closed or handed to a worker never arrives. */
const LOST_AFTER = 1000;

const NEXT_MESSAGE = 100;

const twins = new WeakMap<MessagePort, MessagePort>();
const inboxes = new WeakMap<MessagePort, Inbox>();
const started = new WeakSet<MessagePort>();
let tasks = 0;
let queued = 0;

export const messageActivity = () => ({ tasks, queued: queued > 0 });

/** A lost message must delay no later step. */
export function forgetMessages(): void {
  queued = 0;
}

function inboxOf(port: MessagePort): Inbox {
  const known = inboxes.get(port);
  if (known) return known;
  const inbox: Inbox = { posted: Object.create(null), sent: 0, received: 0 };
  inboxes.set(port, inbox);
  listen(port, "message", (event) => {
    if (queued > 0) queued--;
    const posted = inbox.posted[inbox.received];
    if (!posted) return;
    delete inbox.posted[inbox.received++];
    // A scheduler posts once for all that is waiting, so a step's rendering can join a clock's.
    const own = { ...posted.cause, background: posted.work.dropped };
    const cause = isAwaited(own) ? own : (posted.joined() ?? own);
    enterEvent(event, { ...cause, depth: Math.min(cause.depth, 1) });
    release(posted.work);
  });
  return inbox;
}

const isHeard = (port: MessagePort) => !!port.onmessage || started.has(port);

/** Wrapping window.postMessage would change the sender that a message names, so only its arrival is seen. */
function trackWindowMessages(): void {
  let last: Work | undefined;
  listenAlways("message", (event) => {
    if ((event as MessageEvent).source !== window) return;
    const abandoned = !!last?.dropped && last.until >= now();
    release(last);
    const cause = { ...currentCause(), wait: LATE, background: abandoned };
    last = hold(cause, "rendering", { until: now() + NEXT_MESSAGE, optional: true });
  });
}

export function trackMessages(): void {
  trackWindowMessages();
  window.MessageChannel = new Proxy(MessageChannel, {
    construct(target, args, subclass) {
      const channel = construct(target, args, subclass) as MessageChannel;
      twins.set(channel.port1, channel.port2).set(channel.port2, channel.port1);
      return channel;
    },
  });
  wrap(MessagePort.prototype, "start", (start, _, port) => {
    started.add(port);
    return start();
  });
  wrap(MessagePort.prototype, "postMessage", (post, _, port) => {
    post();
    tasks++;
    const twin = twins.get(port);
    if (!twin || !isHeard(twin)) {
      if (isHeard(port)) asked(port);
      return;
    }
    queued++;
    const cause = currentCause();
    const inbox = inboxOf(twin);
    const work = hold({ ...cause, wait: LATE }, "rendering", { until: now() + LOST_AFTER });
    inbox.posted[inbox.sent++] = { cause, work, joined: foregroundSince() };
  });
}
