// Watches our input arrive. Input that would land on the wrong element is swallowed before the page sees it.

import { reaches } from "./aim";
import { emit } from "./bridge";
import { armClipboard } from "./clipboard";
import type { Expectation } from "./commands.gen";
import { highlight } from "./highlight";
import { forgetLayout } from "./layout";
import { listenAlways } from "./listeners";
import { hitsChild } from "./nesting";
import { ask } from "./pagelink";
import { elementOfHandle } from "./refs";
import { closest, focusedElement } from "./tree";
import { begin, nextTask } from "./waiting";

/**
 * began: its first event arrived.
 * seen: all of it did.
 * missed: it was stopped, and may be sent again.
 * replaced: the page drew the element anew between press and release, of its own accord, so the click is still owed.
 * slipped: it was pressed, but moved before the release.
 */
type Verdict = "began" | "seen" | "missed" | "replaced" | "slipped";

type Watcher = (event: Event) => void;

let watcher: Watcher | undefined;
let expected = 0;

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

const targetOf = (event: Event) => (event.composedPath()[0] ?? null) as Element | null;

function lands(event: Event, element: Element): boolean {
  const hit = targetOf(event);
  if (!(hit instanceof Element)) return false;
  return event.composedPath().includes(element) || reaches(hit, element);
}

/** Whether the element that is now under the pointer is the one that was removed, drawn anew. */
function isRedrawn(element: Element, hit: Element | null): boolean {
  const likeness = (at: Element) => `${at.localName} ${at.role} ${at.ariaLabel} ${at.textContent.replace(/\d+/g, "")}`;
  return closest(hit, (at) => at.localName === element.localName && likeness(at) === likeness(element)) !== null;
}

function watchClick(element: Element, expectation: Expectation, report: (verdict: Verdict) => void): Watcher {
  let verdict: Verdict | undefined;
  let pressed = false;
  let handledOnPress = false;
  let clicked = false;
  let releases = 0;
  let scrolled = false;
  /** The press, and the changes of focus that it makes. */
  const presses: Event[] = [];
  const box = element.getBoundingClientRect();
  // This runs between the listeners of an event, so it can tell the press's own effects from a timer's.
  const removal = new MutationObserver(() => {
    handledOnPress ||= !element.isConnected && presses.some((press) => press.eventPhase !== Event.NONE);
  });
  const conclude = () => {
    removal.disconnect();
    handledOnPress ||= presses.some((press) => press.defaultPrevented);
    const now = element.getBoundingClientRect();
    const moved = element.isConnected && now.width > 0 && (scrolled || now.top !== box.top || now.left !== box.left);
    report(verdict ?? (!clicked && !handledOnPress && moved ? "slipped" : "seen"));
  };
  const press = (event: MouseEvent) => {
    if (!pressed) {
      // The pointer's arrival may have brought up a control under it.
      forgetLayout();
      const onChild = () => !expectation.atPoint && hitsChild(targetOf(event) as Element, element, event);
      if (!lands(event, element) || onChild()) verdict = "missed";
      else report("began");
      removal.observe(element.getRootNode(), { subtree: true, childList: true });
    }
    pressed = true;
    if (!expectation.pressed || releases > 0) presses.push(event);
    // The page has had its one press. Cancelling pointerdown would cancel mouseup too.
    else if (event.type === "mousedown") swallow(event);
    else event.stopImmediatePropagation();
  };
  return (event) => {
    if (pressed && /^(focus|blur|change)/.test(event.type)) presses.push(event);
    if (!(event instanceof MouseEvent) || event.type === "pointermove") return;
    if (/down$/.test(event.type)) press(event);
    // A scrollbar that takes the press shifts the release.
    const [first] = presses;
    if (event.type === "pointerup" && first instanceof MouseEvent)
      scrolled ||= first.x !== event.x || first.y !== event.y;
    const lost = event.type === "pointerup" && releases === 0 && !element.isConnected && !handledOnPress;
    if (lost && isRedrawn(element, targetOf(event))) verdict ??= "replaced";
    if (verdict) swallow(event);
    clicked ||= /click|contextmenu/.test(event.type) && lands(event, element);
    if (event.type === "pointerup" && ++releases === expectation.clicks) void nextTask().then(conclude);
    // A menu may keep the release of the button that opened it.
    if (event.type === "contextmenu" && event.button === 2 && !verdict) void nextTask().then(conclude);
  };
}

/** Whether a field's selection has collapsed to its end, so that input would add to its text. */
function lostSelection(field: Element): boolean {
  const { selectionStart, value } = field as HTMLInputElement;
  if (typeof selectionStart === "number") return value !== "" && selectionStart === value.length;
  return String(getSelection()) === "";
}

function watchKey(element: Element | undefined, replaces: boolean, report: (verdict: Verdict) => void): Watcher {
  let missed = false;
  let pressed = false;
  return (event) => {
    if (event.type === "keydown") {
      pressed = true;
      missed =
        !!element?.isConnected && (!event.composedPath().includes(element) || (replaces && lostSelection(element)));
      if (!missed) report("began");
      // The release goes elsewhere if the key moves the focus out of this document.
      void nextTask().then(() => {
        if (!missed && (!document.hasFocus() || focusedElement()?.matches("iframe"))) report("seen");
      });
    }
    if (missed && event.type.startsWith("key")) swallow(event);
    // A modifier of the click before may be let go only now.
    if (event.type === "keyup" && pressed) report(missed ? "missed" : "seen");
  };
}

/** Inserted text has no keys, and many filters run on keyup. */
function releaseKey(element: Element, text: string): void {
  const key = /[ -~]$/.exec(text)?.[0] ?? "Unidentified";
  const keyCode = /^[a-z\d ]$/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0;
  element.dispatchEvent(new KeyboardEvent("keyup", { key, keyCode, which: keyCode, bubbles: true, composed: true }));
}

function watchText(element: Element, replaces: boolean, report: (verdict: Verdict) => void): Watcher {
  let began = false;
  return (event) => {
    if (!(event instanceof InputEvent) || began) return;
    began = event.composedPath().includes(element) && !(replaces && lostSelection(element));
    report(began ? "began" : "missed");
    if (!began) return swallow(event);
    void nextTask().then(() => {
      releaseKey(element, event.data ?? "");
      report("seen");
    });
  };
}

/** After HTML drag and drop, a page hears nothing of the release. */
function watchSilentRelease(report: (verdict: Verdict) => void): Watcher {
  return (event) => {
    if (/^(pointerup|mouseup|click)$/.test(event.type)) swallow(event);
    if (event.type === "pointerup") void nextTask().then(() => report("seen"));
  };
}

/** Set from a drag's press until its release. The browser's own drag would never end. */
let dragging = false;

const SINGLE_EVENTS: Record<string, string> = { move: "pointermove", press: "pointerdown", release: "pointerup" };

function expectInput(expectation: Expectation): void {
  const { token, kind, handle, continued, replaces, highlight: outline } = expectation;
  const element = handle ? elementOfHandle(handle) : undefined;
  if (!continued) begin();
  if (expectation.clipboard) armClipboard(expectation.clipboard, expectation.content ?? {});
  dragging = kind === "press";
  if (element && outline && element !== document.body) highlight(element);
  let reported = false;
  const report = (verdict: Verdict) => {
    if (reported) return;
    reported = verdict !== "began";
    if (reported) stopExpecting(token);
    emit("receipt", { token, verdict });
  };
  const single: Watcher = (event) => {
    if (event.type !== SINGLE_EVENTS[kind]) return;
    const landed = !element || lands(event, element);
    if (!landed && kind === "press") swallow(event);
    report(landed ? "seen" : "missed");
  };
  let mine = single;
  if (kind === "key") mine = watchKey(element, replaces, report);
  if (kind === "click" && element) mine = watchClick(element, expectation, report);
  if (kind === "text" && element) mine = watchText(element, replaces, report);
  if (kind === "drop") mine = watchSilentRelease(report);
  watcher = mine;
  expected = token;
}

function stopExpecting(token: number): void {
  if (token === expected) watcher = undefined;
}

const INPUT_EVENTS =
  "pointermove pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu keydown keypress keyup beforeinput " +
  "focus focusin blur focusout change";

/** Listeners are added before the page's own, so that they come first. */
export function watchInput(): void {
  for (const type of INPUT_EVENTS.split(" ")) {
    listenAlways(type, (event) => event.isTrusted && notice(event));
  }
  listenAlways("dragstart", (event) => dragging && event.isTrusted && swallow(event));
}

function notice(event: Event): void {
  if (watcher) {
    watcher(event);
  } else if (/^(pointerdown|keydown)$/.test(event.type)) {
    dragging = false;
    ask("person", null);
  }
}

export const commands = { expectInput, stopExpecting };
