// The two worlds share only the DOM, so they talk through events on the document. Both bundles include this file.
// The page can hear and forge these events: what comes from its world is bounded, untrusted data.
import { followDocument, listenAlways } from "./listeners";

interface Activity {
  /** Requests and short timers that the last step started and that have not ended. */
  busy: boolean;
  /** Counts tasks that the page has queued for itself, as React does while it renders. */
  tasks: number;
  /** One of those has not run yet. */
  queued: boolean;
  /** Requests that this side watches, so that Go does not wait for them too. */
  watched: string[];
  /** When a step last sent a message to a socket or a worker, or -1. */
  askedAt: number;
  /** A script may be moving things: it asks for frames, or has a fast timer. */
  animating: boolean;
  /** The period of the slowest of those timers, or 0. */
  tick: number;
  /** One-off timers that may still bring the page to life. */
  expecting: boolean;
}

/** A request, timer or message that some step started and that has not ended. */
export interface PendingWork {
  label: string;
  /** Set for what a journey can name as background. */
  address?: string;
  /** A request of an input's that is no GET. */
  write?: boolean;
  /** Nothing more need come of it, so its end is not worth telling. */
  optional?: boolean;
  /** A debounce or a toast's lifetime, which a step does not set out to wait for. */
  timer?: boolean;
  /** The last input started it. */
  own: boolean;
  /** It has not used up its time. */
  waiting: boolean;
}

/** Why the running callback runs. */
export interface Origin {
  /** When the input, answer or message came that it descends from. */
  promptedAt: number;
  /** It handles an input. */
  direct: boolean;
}

export interface ConsoleLine {
  level: string;
  text: string;
  /** The text with more of its objects, if it leaves some out. */
  opened?: string;
  stack?: string;
  /** An exception or a rejection that nothing caught. */
  uncaught?: boolean;
}

/** Questions to the page's world: argument and answer. */
export interface Questions {
  begin: [null, null];
  giveUp: [null, null];
  activity: [null, Activity];
  pending: [null, PendingWork[]];
  abandon: [null, null];
  background: [string[], null];
  origin: [null, Origin];
  markClickables: [null, null];
  awaitsScript: [null, boolean];
  /** This world has moved the selection. */
  selected: [null, null];
  /** The person has the page again. */
  person: [null, null];
  clipboard: [string, null];
  /** The files of an input have their paths for names. */
  namedByPath: [null, null];
  offline: [boolean, null];
  flushConsole: [null, null];
  evaluate: [{ id: number; source: string }, null];
}

/** News from the page's world. */
export interface News {
  idle: null;
  devReload: null;
  clickable: null;
  copy: string;
  copied: Record<string, string>;
  /** The page is about to call replaceState, or has. */
  renaming: null;
  renamed: null;
  console: ConsoleLine[];
  evaluated: { id: number; text: string; failed: boolean };
  answer: unknown;
}

// Taken now, before the page can replace them.
const { stringify, parse } = JSON;
const { apply, ownKeys } = Reflect;
const { isArray } = Array;
const { dispatchEvent: dispatch } = EventTarget.prototype;
const { composedPath, stopImmediatePropagation } = Event.prototype;
const Message = CustomEvent;

// JSON.stringify would obey a toJSON that the page has put on Array.prototype, as Prototype.js does.
function encode(value: unknown): string {
  if (typeof value !== "object" || value === null) return stringify(value) ?? "null";
  const keys = isArray(value) ? undefined : (ownKeys(value) as (keyof typeof value)[]);
  const list = (keys ?? value) as unknown[];
  let text = "";
  for (let i = 0; i < list.length; i++) {
    const key = keys?.[i];
    text += `${i ? "," : ""}${key === undefined ? encode(list[i]) : `${stringify(key)}:${encode(value[key])}`}`;
  }
  return keys ? `{${text}}` : `[${text}]`;
}

export function send(name: string, data: unknown, at: EventTarget = document): void {
  followDocument();
  apply(dispatch, at, [new Message(`porthole:${name}`, { detail: encode(data), composed: true })]);
}

export function receive<T>(name: string, handle: (data: T, at: Element) => void): void {
  const listener = (event: CustomEvent<unknown>) => {
    apply(stopImmediatePropagation, event, []);
    if (typeof event.detail === "string") handle(parse(event.detail), apply(composedPath, event, [])[0] as Element);
  };
  listenAlways(`porthole:${name}`, listener);
}
