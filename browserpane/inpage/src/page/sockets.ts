// Messages to sockets and workers, whose answers a quiet page has had. No protocol says which message is the last
// answer, so the wait ends after a silence. Messages that repeat themselves are a ticker's, and do not count.
import { send } from "../channel";
import { answerTo, causeAfter, currentCause, enterEvent, hold, LATE, release, type Work } from "./causes";
import { construct, listen, now, ownKeys, wrap } from "./natives";

const SILENCE = { afterInput: 2000, afterLoad: 1000 };
const DEV_SERVER = /hmr|ng-cli-ws|livereload|^vite-/i;
const RELOAD = /"(full-reload|reloadPage|reload|static-changed)"/;
const SHAPES_KEPT = 200;

interface Peer {
  label: string;
  address?: string;
  work?: Work;
  /** Counts the messages sent. */
  sent: number;
  /** For each shape of message, how many had been sent when it last came; or "ticker". */
  shapes: Record<string, number | "ticker" | undefined>;
  kept: number;
}

const peers = new WeakMap<EventTarget, Peer>();
const devSockets = new WeakSet<EventTarget>();
let lastAsked = -Infinity;

/** When a step last sent a message. */
export const askedAt = () => lastAsked;

/** What a ticker's messages have in common: all but their numbers. */
function shapeOf(data: unknown): string {
  if (data instanceof ArrayBuffer) return `${data.byteLength} bytes`;
  if (data instanceof Blob) return `${data.size} bytes`;
  if (typeof data !== "object" || data === null)
    return String(data)
      .slice(0, 300)
      .replace(/-?\d[\d.]*/g, "");
  const keys = ArrayBuffer.isView(data) ? [] : ownKeys(data);
  let shape = "";
  for (let i = 0; i < keys.length && i < 8; i++) {
    const value = data[keys[i] as keyof typeof data];
    shape += `${String(keys[i])}:${typeof value === "string" ? shapeOf(value) : ""},`;
  }
  return shape;
}

const silenceAfter = (work: Work) => now() + (work.cause.input ? SILENCE.afterInput : SILENCE.afterLoad);

function received(peer: Peer, event: Event): void {
  const work = peer.work && !peer.work.dropped && peer.work.until >= now() ? peer.work : undefined;
  const shape = shapeOf((event as MessageEvent).data);
  const ticker = peer.shapes[shape] === "ticker";
  const repeated = ticker || peer.shapes[shape] === peer.sent;
  if (!(shape in peer.shapes) && ++peer.kept > SHAPES_KEPT) [peer.shapes, peer.kept] = [Object.create(null), 0];
  peer.shapes[shape] = ticker || (repeated && !work?.cause.input) ? "ticker" : peer.sent;
  if (work && !repeated) Object.assign(work, { until: silenceAfter(work), optional: true });
  // The page has subscribed as it loaded, and this is the stream.
  if (work && repeated && !work.cause.input) work.until = 0;
  const cause = work ? { ...causeAfter(work), wait: currentCause().wait } : currentCause();
  enterEvent(event, { ...answerTo(cause), background: peer.shapes[shape] === "ticker" });
}

function peerOf(source: EventTarget, label = "an answer on a message port", address?: string): Peer {
  const known = peers.get(source);
  if (known) return known;
  const peer: Peer = { label, address, sent: 0, shapes: Object.create(null), kept: 0 };
  peers.set(source, peer);
  listen(source, "message", (event) => received(peer, event));
  listen(source, "close", () => release(peer.work));
  listen(source, "error", () => release(peer.work));
  return peer;
}

/** Notes a message that may be answered. Only an input's own is sure enough of it to be waited for to the end. */
export function asked(source: EventTarget, sure = peerOf(source).address !== undefined): void {
  const cause = currentCause();
  if (cause.background || devSockets.has(source)) return;
  const peer = peerOf(source);
  // What a page sends as it handles a message is an acknowledgement as often as a question.
  const isReply = !!peer.work && !peer.work.dropped && peer.work.until >= now() && !!cause.answered;
  if (isReply) return;
  release(peer.work);
  peer.sent++;
  peer.work = hold({ ...cause, wait: LATE }, peer.label, { address: peer.address });
  if (!peer.work.dropped) lastAsked = now();
  if (!sure || !cause.input || cause.answered)
    Object.assign(peer.work, { until: silenceAfter(peer.work), optional: true });
}

function onConstruct<Source extends EventTarget>(name: string, made: (source: Source, args: unknown[]) => void): void {
  const global = window as unknown as Record<string, new (...args: unknown[]) => Source>;
  global[name] = new Proxy(global[name] as new () => Source, {
    construct(target, args, subclass) {
      const source = construct(target, args, subclass) as Source;
      made(source, args);
      return source;
    },
  });
}

function watchSocket(socket: WebSocket, args: unknown[]): void {
  if (DEV_SERVER.test(socket.url) || DEV_SERVER.test(`${args[1]}`)) {
    devSockets.add(socket);
    listen(socket, "message", (event) => RELOAD.test(`${(event as MessageEvent).data}`) && send("devReload", null));
    return;
  }
  const address = socket.url.replace(/\?.*/, "");
  const label = `an answer on the socket ${address.replace(/^\w+:\/\/[^/]*/, "")}`;
  peerOf(socket, label, socket.url);
  const opening = hold({ ...currentCause(), wait: LATE }, label, { address, optional: true });
  opening.until = silenceAfter(opening);
  listen(socket, "close", () => release(opening));
  listen(socket, "open", (event) => {
    enterEvent(event, opening.cause);
    release(opening);
  });
}

export function trackSockets(streamOpened: (url: string) => void): void {
  onConstruct("WebSocket", watchSocket);
  onConstruct<EventSource>("EventSource", (source) => {
    streamOpened(source.url);
    peerOf(source);
  });
  onConstruct<Worker>("Worker", (worker, args) => {
    const address = `${args[0]}`.replace(/^(blob|data):.*/s, "$1:");
    peerOf(worker, `an answer from the worker ${address}`, address);
    if (currentCause().input) asked(worker, false);
  });
  const sending = (original: () => unknown, _: unknown[], source: EventTarget) => {
    original();
    asked(source);
  };
  wrap(WebSocket.prototype, "send", sending);
  wrap(Worker.prototype, "postMessage", sending);
  wrap(Worker.prototype, "terminate", (terminate, _, worker) => {
    release(peers.get(worker)?.work);
    return terminate();
  });
}
