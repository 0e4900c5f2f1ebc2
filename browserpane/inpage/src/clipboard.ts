// A driver's own clipboard. Its copies and pastes are events that we send, so that the person's is neither read nor changed.

import { emit } from "./bridge";
import { markEdited } from "./drafts";
import { listenAlways } from "./listeners";
import { ask, onNews } from "./pagelink";
import { isPassword } from "./passwords";
import { elementOfHandle } from "./refs";
import { contains, focusedElement } from "./tree";
import { begin } from "./waiting";

/** Text by its media type. */
export type Content = Record<string, string>;

const PLAIN = "text/plain";
const EVERYWHERE = { bubbles: true, cancelable: true, composed: true };
/** WebKit's time to insert text grows with the square of its lines. */
const MANY_LINES = /(\n.*){20}/;

const isField = (element: Element): element is HTMLInputElement | HTMLTextAreaElement =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

function transferOf(content: Content): DataTransfer {
  const transfer = new DataTransfer();
  for (const [type, text] of Object.entries(content)) transfer.setData(type, text);
  return transfer;
}

/** Reports whether the page took the paste over. */
export function offerPaste(element: Element, content: Content): boolean {
  markEdited(element);
  return !element.dispatchEvent(new ClipboardEvent("paste", { ...EVERYWHERE, clipboardData: transferOf(content) }));
}

/** Reports whether anything took the content. */
function pasteInto(element: Element, content: Content): boolean {
  if (offerPaste(element, content)) return true;
  const into = focusedElement();
  if (!into?.matches(":read-write") || !(contains(into, element) || contains(element, into))) return false;
  const whole = content[PLAIN] ?? "";
  const text = into instanceof HTMLInputElement ? whole.replace(/[\r\n]+$/, "").replace(/\r?\n/g, " ") : whole;
  const input = { ...EVERYWHERE, inputType: "insertFromPaste" };
  const carried = isField(into) ? { data: text } : { dataTransfer: transferOf(content) };
  if (!into.dispatchEvent(new InputEvent("beforeinput", { ...input, ...carried }))) return true;
  if (into instanceof HTMLTextAreaElement && into.maxLength < 0 && MANY_LINES.test(text)) {
    into.setRangeText(text, into.selectionStart, into.selectionEnd, "end");
    return into.dispatchEvent(new InputEvent("input", { ...input, ...carried }));
  }
  const html = !isField(into) && content["text/html"];
  return document.execCommand(html ? "insertHTML" : "insertText", false, html || text);
}

function paste(handle: number, content: Content): boolean {
  begin();
  return pasteInto(elementOfHandle(handle), content);
}

/** What the page puts on the clipboard itself when it is asked to copy, if it does. */
export function offerCopy(element: Element, type = "copy"): Content | undefined {
  const clipboardData = new DataTransfer();
  if (element.dispatchEvent(new ClipboardEvent(type, { ...EVERYWHERE, clipboardData }))) return undefined;
  return Object.fromEntries(clipboardData.types.map((each) => [each, clipboardData.getData(each)]));
}

function selectedText(): string {
  const focused = focusedElement();
  if (!focused || !isField(focused) || focused.selectionStart === null) return getSelection()?.toString() ?? "";
  return isPassword(focused) ? "" : focused.value.slice(focused.selectionStart, focused.selectionEnd ?? 0);
}

/** What the page's own script last copied, as a Copy button does. A replay has no selection to copy instead. */
let copiedByPage: string | undefined;

export const isOwnCopy = (text: string) => text === copiedByPage;

function keep(content: Content): void {
  if (!Object.values(content).some(Boolean)) return;
  emit("copied", content);
  ask("clipboard", content[PLAIN] ?? "");
}

function copy(type: string): void {
  const own = offerCopy(focusedElement() ?? document.documentElement, type);
  keep(own ?? { [PLAIN]: selectedText() });
  if (!own && type === "cut" && selectedText()) document.execCommand("delete");
}

/** What the key that is on its way would do. */
let armed: { type: string; content: Content } | undefined;

export function armClipboard(type: string, content: Content): void {
  armed = { type, content };
  // This listener has to come after the page's own.
  removeEventListener("keydown", afterKey);
  addEventListener("keydown", afterKey);
}

function onPaste(event: Event): void {
  if (armed?.type !== "paste" || !event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  pasteInto(event.composedPath()[0] as Element, armed.content);
}

function afterKey(event: KeyboardEvent): void {
  if (!armed || !event.isTrusted || event.defaultPrevented) return;
  event.preventDefault();
  if (armed.type === "paste") pasteInto(event.composedPath()[0] as Element, armed.content);
  else copy(armed.type);
}

/** The browser's own copy, for a key that the page kept from us. */
function onCopy(event: Event): void {
  if (armed && event.isTrusted) keep({ [PLAIN]: selectedText() });
}

function disarm(): void {
  armed = undefined;
}

export function watchClipboard(): void {
  listenAlways("paste", onPaste);
  listenAlways("copy", onCopy);
  listenAlways("cut", onCopy);
  listenAlways("keyup", disarm);
  onNews("copied", (content) => {
    copiedByPage = content[PLAIN];
    keep(content);
  });
  onNews("copy", copy);
}

export const commands = { paste };
