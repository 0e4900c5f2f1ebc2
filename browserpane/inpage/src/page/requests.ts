// Requests and other answers from outside the page, as work that an action may have started.
import { BACKGROUND, type Cause, currentCause, enter, hold, isCurrent, knownCause } from "./causes";
import { after, construct, listen, now, timeout, wrap } from "./natives";

const Address = URL;
const POLL_ADDRESS =
  /[/_.-](long-?_?poll(ing)?|poll(ing)?|socket\.io|sockjs(-node)?)([/?.]|$)|[?&]transport=(long)?polling/i;
const STREAM_TYPE = /event-stream|x-ndjson|x-mixed-replace/;
/** An answer that took this long, and is asked for again at once, was a long poll. */
const POLL_TIME = 400;
const LONGEST_BODY = 30_000;

const inFlight: Record<string, number | undefined> = Object.create(null);
const polls: Record<string, boolean | undefined> = Object.create(null);

export function watchedRequests(): string[] {
  const list: string[] = [];
  for (const url in inFlight) list[list.length] = url;
  return list;
}

interface Tracked {
  /** The cause for whatever handles the answer. */
  answered(ok: boolean): Cause;
  stopWaiting(): void;
  end(): void;
}

function track(method: string, address: string): Tracked {
  let url = address;
  let key = address;
  try {
    const parsed = new Address(address, document.baseURI);
    url = parsed.href;
    key = `${method} ${parsed.pathname}`;
  } catch {
    // The request itself reports a bad address.
  }
  const cause = currentCause();
  if (cause.poll === key) polls[key] = true;
  const direct = knownCause() && !cause.poll;
  const isPoll = (polls[key] && !direct) || (method === "GET" && POLL_ADDRESS.test(url));
  const awaited = isCurrent(cause) && !isPoll;
  const stopWaiting = awaited ? hold(key) : () => {};
  const started = now();
  inFlight[url] = (inFlight[url] ?? 0) + 1;
  return {
    answered: (ok) => ({
      ...(awaited ? cause : BACKGROUND),
      poll: ok && now() - started > POLL_TIME ? key : undefined,
    }),
    stopWaiting,
    end() {
      stopWaiting();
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
    const cause = tracked.answered(response.ok);
    causes.set(response, cause);
    enter(cause);
    // Go goes on waiting for a body that is still arriving, unless it is a stream or belongs to the background.
    tracked.stopWaiting();
    if (!STREAM_TYPE.test(response.headers.get("content-type") ?? "")) {
      if (isCurrent(cause)) tracked.end();
      else timeout(tracked.end, LONGEST_BODY);
    }
    return response;
  };
  return after(start() as Promise<Response>, answered, (error) => {
    enter(tracked.answered(false));
    tracked.end();
    throw error;
  });
}

/** For a promise that is answered from outside the page's own tasks. */
function trackPromise(start: () => unknown, _args: unknown[], self: object): unknown {
  const cause = causes.get(self) ?? currentCause();
  const promise = start() as Promise<unknown>;
  const done = isCurrent(cause) ? hold() : undefined;
  const resume = () => {
    enter(cause);
    done?.();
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
    const resume = () => {
      if (request.readyState === 4) enter(tracked.answered(request.status > 0 && request.status < 400));
      else if (request.readyState === 2 && STREAM_TYPE.test(request.getResponseHeader("content-type") ?? ""))
        tracked.stopWaiting();
    };
    listen(request, "readystatechange", resume);
    listen(request, "load", resume);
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
function holdUntil(target: EventTarget, ends: string[]): void {
  if (!isCurrent(currentCause())) return;
  const done = hold();
  for (let i = 0; i < ends.length; i++) listen(target, ends[i] as string, done);
}

function inBackground(name: "WebSocket" | "EventSource"): void {
  const Source = window[name];
  Object.assign(window, {
    [name]: new Proxy(Source, {
      construct(target, args, subclass) {
        const source = construct(target, args, subclass) as EventTarget;
        if (name === "EventSource") inFlight[(source as EventSource).url] = 1;
        listen(source, "message", () => enter(BACKGROUND));
        return source;
      },
    }),
  });
}

export function trackRequests(): void {
  wrap(window, "fetch", trackFetch);
  for (const name of ["json", "text", "blob", "arrayBuffer", "formData"] as const)
    wrap(Response.prototype, name, trackPromise);
  for (const name of ["text", "arrayBuffer"] as const) wrap(Blob.prototype, name, trackPromise);
  for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"] as const) {
    wrap(FileReader.prototype, name, (read, _, reader) => {
      read();
      holdUntil(reader, ["loadend"]);
    });
  }
  wrap(IDBDatabase.prototype, "transaction", (begin) => {
    const transaction = begin() as IDBTransaction;
    holdUntil(transaction, ["complete", "abort"]);
    return transaction;
  });
  wrap(IDBFactory.prototype, "open", (open) => {
    const request = open() as IDBOpenDBRequest;
    holdUntil(request, ["success", "error", "blocked"]);
    return request;
  });
  trackXHR();
  inBackground("WebSocket");
  inBackground("EventSource");
}
