// Requests and other answers from outside the page, as work that a step may have started.
import {
  answerTo,
  type Cause,
  causeAfter,
  currentCause,
  enter,
  enterEvent,
  hold,
  knownCause,
  LATE,
  release,
} from "./causes";
import { after, listen, now, timeout, wrap } from "./natives";

const Address = URL;
const POLL_ADDRESS =
  /[/_.-](long-?_?poll(ing)?|poll(ing)?|socket\.io|sockjs(-node)?)([/?.]|$)|[?&]transport=(long)?polling/i;
const STREAM_TYPE = /event-stream|x-ndjson|x-mixed-replace/;
/** An answer that took this long, and is asked for again at once, was a long poll. */
const POLL_TIME = 400;
/** Stands for the status of a request that the page gave up. */
const ABORTED = 499;
/** The page never hears of a beacon again. By this time Go has seen it. */
const BEACON_TIME = 300;
const LONGEST_BODY = 30_000;

const inFlight: Record<string, number | undefined> = Object.create(null);
const polls: Record<string, boolean | undefined> = Object.create(null);

export function watchedRequests(): string[] {
  const list: string[] = [];
  for (const url in inFlight) list[list.length] = url;
  return list;
}

export function streamOpened(url: string): void {
  inFlight[url] = 1;
}

interface Tracked {
  /** The cause for whatever handles the answer. Without one the status is 0. */
  answered(status: number): Cause;
  stopWaiting(): void;
  end(): void;
}

const isWorthRetrying = (status: number) => status === 0 || status >= 500 || /^4(08|09|23|25|29)$/.test(`${status}`);

function track(method: string, address: string): Tracked {
  let url = address;
  let key = address;
  try {
    const parsed = new Address(address, document.baseURI);
    url = parsed.href;
    key = `${method} ${parsed.origin === location.origin ? "" : parsed.origin}${parsed.pathname}`;
  } catch {
    // The request itself reports a bad address.
  }
  const cause = currentCause();
  const answers = cause.poll?.key === key ? cause.poll.answers : 0;
  // After an input, a second slow request to one address may as well be the next page or the next save.
  if (answers >= (cause.input ? 3 : 1)) polls[key] = true;
  const direct = knownCause() && cause.input > 0 && !cause.poll;
  const isPoll = (polls[key] && !direct) || (method === "GET" && POLL_ADDRESS.test(url));
  const work = hold({ ...cause, background: cause.background || isPoll, wait: answers ? LATE : cause.wait }, key, {
    address: `${method} ${url}`,
    write: cause.input > 0 && !/^(GET|HEAD|OPTIONS)$/.test(method) && !POLL_ADDRESS.test(url),
  });
  const started = now();
  inFlight[url] = (inFlight[url] ?? 0) + 1;
  return {
    answered: (status) => ({
      ...answerTo(causeAfter(work)),
      request: { label: key, address: work.address },
      failures: isWorthRetrying(status) ? (cause.failures ?? 0) + 1 : 0,
      poll: status > 0 && status < 400 && now() - started > POLL_TIME ? { key, answers: answers + 1 } : undefined,
    }),
    stopWaiting: () => release(work),
    end() {
      release(work);
      inFlight[url] = (inFlight[url] ?? 1) - 1;
      if (!inFlight[url]) delete inFlight[url];
    },
  };
}

const causes = new WeakMap<object, Cause>();

function trackFetch(start: () => unknown, args: unknown[]): unknown {
  const request = args[0] instanceof Request ? args[0] : undefined;
  const method = (args[1] as RequestInit | undefined)?.method ?? request?.method ?? "GET";
  const tracked = track(`${method}`.toUpperCase(), request?.url ?? `${args[0]}`);
  const answered = (response: Response) => {
    const cause = tracked.answered(response.type.startsWith("opaque") ? 200 : response.status);
    causes.set(response, cause);
    enter(cause);
    // Go goes on waiting for a body that is still arriving, unless it is a stream or belongs to the background.
    tracked.stopWaiting();
    if (!STREAM_TYPE.test(response.headers.get("content-type") ?? "")) {
      if (!cause.background) tracked.end();
      else timeout(tracked.end, LONGEST_BODY);
    }
    return response;
  };
  return after(start() as Promise<Response>, answered, (error) => {
    enter(tracked.answered(error instanceof DOMException && error.name === "AbortError" ? ABORTED : 0));
    tracked.end();
    throw error;
  });
}

/** For a promise that is answered from outside the page's own tasks. */
function trackPromise(start: () => unknown, _args: unknown[], self: object): unknown {
  const cause = causes.get(self) ?? currentCause();
  const promise = start() as Promise<unknown>;
  const work = hold(cause, self instanceof Response ? "the body of a response" : "reading a file", {
    address: self instanceof Response ? self.url : undefined,
  });
  const resume = () => {
    enter({ ...causeAfter(work), promptedAt: now() });
    release(work);
  };
  return after(
    promise,
    (value) => {
      resume();
      return value;
    },
    (error) => {
      resume();
      throw error;
    },
  );
}

const XHR_EVENTS = ["readystatechange", "load", "error", "timeout", "loadend"];

function trackXHR(): void {
  const opened = new WeakMap<XMLHttpRequest, [string, string]>();
  wrap(XMLHttpRequest.prototype, "open", (open, args, request) => {
    opened.set(request, [`${args[0]}`.toUpperCase(), `${args[1]}`]);
    return open();
  });
  wrap(XMLHttpRequest.prototype, "send", (send, _, request) => {
    const target = opened.get(request);
    if (!target) return send();
    const tracked = track(target[0], target[1]);
    const resume = (event: Event) => {
      if (request.readyState === 4) enterEvent(event, tracked.answered(request.status));
      else if (request.readyState === 2 && STREAM_TYPE.test(request.getResponseHeader("content-type") ?? ""))
        tracked.stopWaiting();
    };
    for (let i = 0; i < XHR_EVENTS.length; i++) listen(request, XHR_EVENTS[i] as string, resume);
    listen(request, "loadend", tracked.end);
    try {
      return send();
    } catch (error) {
      tracked.end();
      throw error;
    }
  });
}

/** Waits for one of the events with which an object reports its end. */
function holdUntil(target: EventTarget, label: string, ends: string[]): void {
  const work = hold(currentCause(), label);
  for (let i = 0; i < ends.length; i++) listen(target, ends[i] as string, () => release(work));
}

export function trackRequests(): void {
  wrap(window, "fetch", trackFetch);
  for (const name of ["json", "text", "blob", "arrayBuffer", "formData"] as const)
    wrap(Response.prototype, name, trackPromise);
  for (const name of ["text", "arrayBuffer"] as const) wrap(Blob.prototype, name, trackPromise);
  for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"] as const) {
    wrap(FileReader.prototype, name, (read, _, reader) => {
      read();
      holdUntil(reader, "reading a file", ["loadend"]);
    });
  }
  wrap(IDBDatabase.prototype, "transaction", (begin) => {
    const transaction = begin() as IDBTransaction;
    holdUntil(transaction, "IndexedDB", ["complete", "abort"]);
    return transaction;
  });
  wrap(IDBFactory.prototype, "open", (open) => {
    const request = open() as IDBOpenDBRequest;
    holdUntil(request, "IndexedDB", ["success", "error", "blocked"]);
    return request;
  });
  wrap(Navigator.prototype, "sendBeacon", (send) => {
    hold({ ...currentCause(), wait: LATE }, "a beacon", { until: now() + BEACON_TIME, optional: true });
    return send();
  });
  trackXHR();
}
