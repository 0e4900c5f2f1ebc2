// Reports the console and what nothing caught, in batches.

import { type ConsoleLine, send } from "../channel";
import { listenAlways } from "../listeners";
import { getPrototypeOf, microtask, now, ownKeys, stringify, timeout, wrap } from "./natives";

const LONGEST_LINE = 8000;
/** A page that logs in a loop loses the oldest lines of a batch, as it would in Go's history, but not its errors. */
const BATCH = 1000;
/** After a full batch the next one waits longer, since most of what was sent sooner would only be dropped. */
const PAUSE = { usual: 150, inFlood: 1000 };

const LEAVING = 1000;
let leftAt = -Infinity;

const isCutOff = (text: string) =>
  quirks.rejectsOnLeaving &&
  now() - leftAt < LEAVING &&
  (text.includes(quirks.fetchFailed) || text.includes(quirks.importFailed));

let batch: ConsoleLine[] = [];
let scheduled = false;
let pause = PAUSE.usual;

function dropOldest(): void {
  const cut = batch.length - BATCH;
  const kept: ConsoleLine[] = [];
  for (let i = 0; i < batch.length; i++) {
    const each = batch[i] as ConsoleLine;
    if (i >= cut || (each.level === "error" && kept.length < 100)) kept[kept.length] = each;
  }
  batch = kept;
}

/** Errors that the page's own listeners, which run after ours, may yet handle. */
let offered: { event: Event; thrown: unknown; line: ConsoleLine }[] = [];

/** A page that hides a mistake in its code is broken all the same. */
const MISTAKE = /\b(Type|Reference|Range|Syntax)Error: /;

/** Next.js throws in order to redirect, or to show its 404 page. */
const isRouting = (thrown: unknown) => /^NEXT_/.test(`${(thrown as { digest?: unknown } | undefined)?.digest}`);

function escaped(event: Event, thrown: unknown, text: string, stack?: string): void {
  const line = { level: "error", uncaught: true, text, stack };
  if (!event.cancelable || (MISTAKE.test(text) && !text.includes(quirks.fetchFailed))) {
    record(line);
    return;
  }
  if (!offered.length) timeout(recordOffered);
  offered[offered.length] = { event, thrown, line };
}

function recordOffered(leaving = false): void {
  const all = offered;
  offered = [];
  const waiting: typeof offered = [];
  for (let i = 0; i < all.length; i++) {
    const { event, thrown, line } = all[i] as (typeof all)[number];
    if (!event.defaultPrevented) {
      if (event.eventPhase && !leaving) waiting[waiting.length] = { event, thrown, line };
      else record(line);
    } else if (!isRouting(thrown)) {
      record({ level: "error", text: `Handled by the page: ${show(thrown ?? line.text)}`, stack: line.stack });
    }
  }
  offered = waiting;
}

export function flushConsole(): void {
  if (offered.length) recordOffered();
  scheduled = false;
  if (!batch.length) return;
  if (batch.length > BATCH) dropOldest();
  const lines = batch;
  batch = [];
  pause = lines.length < BATCH ? PAUSE.usual : PAUSE.inFlood;
  send("console", lines);
}

function record(line: ConsoleLine): void {
  if (offered.length) recordOffered();
  if (line.level === "error" && isCutOff(line.text)) return;
  if (line.text.length > LONGEST_LINE) line.text = `${line.text.slice(0, LONGEST_LINE)}…`;
  batch[batch.length] = line;
  if (batch.length >= 2 * BATCH) dropOldest();
  if (line.level === "error") microtask(flushConsole);
  else if (!scheduled) timeout(flushConsole, pause);
  scheduled = true;
}

const PLAIN = Object.prototype;

/** How much of a value is written out. */
interface Extent {
  deepest: number;
  widest: number;
  longest: number;
}

const IN_A_LINE: Extent = { deepest: 3, widest: 30, longest: LONGEST_LINE };
const OPENED: Extent = { deepest: 10, widest: 200, longest: 4 * LONGEST_LINE };

export function show(value: unknown, depth = 0, widest = IN_A_LINE.widest): string {
  return write(value, depth, { ...IN_A_LINE, widest });
}

/** Set when something was too deep or too wide to be written. */
let abridged = false;

function write(value: unknown, depth: number, extent: Extent): string {
  if (typeof value === "string") return depth ? stringify(value) : value;
  if (typeof value === "function") return `[function ${value.name}]`;
  if (typeof value !== "object" || value === null) return String(value);
  let items = Array.isArray(value) ? value : undefined;
  // Most of what is logged is plain data, and these questions are slow.
  if (!items && getPrototypeOf(value) !== PLAIN) {
    if (value instanceof Error) return `${value.name}: ${value.message}`;
    if (value instanceof Element) return `<${value.localName}${value.id ? ` id="${value.id}"` : ""}>`;
    if (value instanceof Date || value instanceof RegExp || value instanceof URL) return String(value);
    if (value instanceof Map || value instanceof Set) items = [...value];
  }
  if (depth > extent.deepest) {
    abridged = true;
    return items ? "[…]" : "{…}";
  }
  const keys = items ? [] : ownKeys(value);
  const count = items ? items.length : keys.length;
  let text = "";
  for (let i = 0; i < count && i < extent.widest && text.length < extent.longest; i++) {
    const key = keys[i] as keyof typeof value;
    const item = write(items ? items[i] : value[key], depth + 1, extent);
    text += `${i ? ", " : ""}${items ? "" : `${String(key)}: `}${item}`;
  }
  if (count > extent.widest) {
    abridged = true;
    text += ", …";
  }
  return items ? `[${text}]` : `{${text}}`;
}

function format(args: unknown[], extent: Extent): string {
  let next = 1;
  let text = args.length ? write(args[0], 0, extent) : "";
  if (typeof args[0] === "string" && args.length > 1 && text.includes("%")) {
    text = text.replace(/%[sdifoOc]/g, (mark) => {
      if (next >= args.length) return mark;
      const value = args[next++];
      return mark === "%c" ? "" : write(value, 0, extent);
    });
  }
  for (; next < args.length; next++) text += ` ${write(args[next], 0, extent)}`;
  return text;
}

/** The line with more of its objects, if all of that fits. A page that floods gets none. */
function opened(args: unknown[]): string | undefined {
  if (batch.length > 20 || pause !== PAUSE.usual) return undefined;
  try {
    const text = format(args, OPENED);
    return text.length < OPENED.longest ? text : undefined;
  } catch {
    return undefined; // a getter has thrown
  }
}

// Our own frames have no address that a source map could explain.
const OWN_FRAMES = new RegExp(`^.*(${quirks.injectedScript}:|\\[native code\\]).*\\n?`, "gm");
const pageFrames = (stack: unknown) => (typeof stack === "string" ? stack.replace(OWN_FRAMES, "") : undefined);

function logged(level: string, args: unknown[]): void {
  try {
    abridged = false;
    const line: ConsoleLine = { level, text: format(args, IN_A_LINE) };
    if (abridged || line.text.length > LONGEST_LINE) line.opened = opened(args);
    if (level === "error") {
      let error: Error | undefined;
      for (let i = 0; i < args.length; i++) if (args[i] instanceof Error) error ??= args[i] as Error;
      line.stack = pageFrames((error ?? new Error()).stack);
    }
    record(line);
  } catch {
    record({ level, text: "(a value that could not be shown)" });
  }
}

export function captureConsole(): void {
  const levels = {
    log: "log",
    info: "info",
    debug: "debug",
    warn: "warn",
    error: "error",
    trace: "log",
    table: "log",
    dir: "log",
  };
  for (const [method, level] of Object.entries(levels)) {
    wrap(console, method as keyof typeof levels, (original, args) => {
      logged(level, args);
      return original();
    });
  }
  wrap(console, "assert", (original, args) => {
    if (!args[0]) logged("error", ["Assertion failed:", ...args.slice(1)]);
    return original();
  });
  listenAlways("error", (event) => {
    // Browsers report a layout that needs another frame as an error, which is no fault of the page's.
    if (!(event instanceof ErrorEvent) || /^ResizeObserver loop/.test(event.message)) return;
    const stack = pageFrames(event.error?.stack) || `@${event.filename}:${event.lineno}:${event.colno}`;
    escaped(event, event.error, event.error instanceof Error ? show(event.error) : event.message, stack);
  });
  listenAlways("beforeunload", () => {
    leftAt = now();
  });
  listenAlways("unhandledrejection", (event) => {
    const { reason } = event as PromiseRejectionEvent;
    escaped(event, reason, `Unhandled rejection: ${show(reason)}`, pageFrames(reason?.stack));
  });
  listenAlways("securitypolicyviolation", (event) => {
    const { violatedDirective, blockedURI, sourceFile, disposition } = event as SecurityPolicyViolationEvent;
    if (disposition !== "enforce" || sourceFile.startsWith(quirks.injectedScript)) return;
    record({ level: "error", text: `Content-Security-Policy: ${violatedDirective} refused ${blockedURI}` });
  });
  listenAlways("pagehide", () => {
    recordOffered(true);
    flushConsole();
  });
}
