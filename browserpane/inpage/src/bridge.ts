// Connects this frame to Go. Go calls the main frame directly; other frames wait for their commands.

import type { Commands } from "./commands.gen";
import { frameId, originChain } from "./identity";
import { forgetLayout } from "./layout";
import { listenAlways, onNewDocument } from "./listeners";
import { passwordValues, reportCookies, useSecrets } from "./passwords";
import { refCounter } from "./refs";

declare function sendToHost(text: string, needsNoReply: boolean): Promise<string>;

interface Call {
  id?: number;
  command: keyof Commands;
  args: never[] | null;
  /** Set by the guard: the origin that it has checked. Any other document refuses the call. */
  origin?: string;
  nextRef?: number;
  secrets?: string[];
}

/** A refusal that Go turns into a typed error. Anything else that a command throws is a bug. */
export class Refusal extends Error {
  constructor(
    readonly kind: "invalid" | "gone",
    message: string,
  ) {
    super(message);
  }
}

let commands: Commands;

const READS_TEXT = new Set<keyof Commands>(["outline", "reread", "inspect", "extract", "readFields", "pageText"]);

function post(name: string, data: unknown, needsNoReply = false): Promise<string> {
  const frame = window === top ? "" : frameId;
  return sendToHost(JSON.stringify({ name, frame, origins: originChain, data }), needsNoReply);
}

/** Tells Go of something that happened in this frame. Events arrive in order, and before any later answer. */
export function emit(name: string, data?: unknown): void {
  post(name, data, true).catch(() => {});
}

async function run(call: Call): Promise<string> {
  if (call.origin !== undefined && call.origin !== originChain[0]) return JSON.stringify({ refusal: "moved" });
  try {
    const command: (...args: never[]) => unknown = commands[call.command];
    if (call.secrets) useSecrets(call.secrets);
    if (READS_TEXT.has(call.command)) reportCookies();
    refCounter.next = Math.max(refCounter.next, call.nextRef ?? 0);
    forgetLayout();
    const value = await command(...(call.args ?? []));
    return JSON.stringify({ value, nextRef: refCounter.next, passwords: passwordValues() });
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    return JSON.stringify({ refusal: error instanceof Refusal ? error.kind : "bug", message });
  } finally {
    forgetLayout();
  }
}

async function awaitCommands(): Promise<void> {
  for (;;) {
    const text = await post("ready", location.href);
    if (!text) return;
    const call: Call = JSON.parse(text);
    void run(call).then((answer) => emit("answer", { id: call.id, answer }));
  }
}

/** `driven` is called as soon as the document has been parsed, if an agent or a replay has led to it. */
export function connect(all: Commands, driven: () => void): void {
  commands = all;
  Object.assign(globalThis, { porthole: (text: string) => run(JSON.parse(text)) });
  const parsed = async () => (await post("parsed", null)) && driven();
  listenAlways("DOMContentLoaded", () => void parsed().catch(() => {}));
  if (window === top) {
    emit("ready", location.href);
  } else {
    listenAlways("pagehide", () => emit("gone"));
    const attend = () => void awaitCommands().catch(() => {});
    attend();
    onNewDocument(attend);
  }
}
