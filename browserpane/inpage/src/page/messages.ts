// Tasks that a page queues for itself through a message channel, which is how React schedules its rendering.
import { construct, listen, wrap } from "./natives";

const twins = new WeakMap<MessagePort, MessagePort>();
let tasks = 0;
let queued = 0;

export const messageActivity = () => ({ tasks, queued: queued > 0 });

/** A message to a port that has been closed or handed to a worker never arrives, and must delay no later action. */
export function forgetMessages(): void {
  queued = 0;
}

function arrived(): void {
  if (queued > 0) queued--;
}

export function trackMessages(): void {
  window.MessageChannel = new Proxy(MessageChannel, {
    construct(target, args, subclass) {
      const channel = construct(target, args, subclass) as MessageChannel;
      twins.set(channel.port1, channel.port2).set(channel.port2, channel.port1);
      return channel;
    },
  });
  wrap(MessagePort.prototype, "postMessage", (post, _, port) => {
    post();
    tasks++;
    const twin = twins.get(port);
    if (!twin?.onmessage) return;
    queued++;
    listen(twin, "message", arrived);
  });
}
