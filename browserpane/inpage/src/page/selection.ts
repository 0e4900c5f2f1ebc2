// WebKitGTK has one selection for all its views: selecting in one collapses it in the others. This keeps what is selected,
// and puts it back when input arrives or the page looks. Doing so any sooner would only take it back from the other view.
import { receive, send } from "../channel";
import { listenAlways } from "../listeners";
import { answer, defineProperty, getOwnPropertyDescriptor, now, wrap } from "./natives";
import { focused, type Selected, selectedBy, selectedNow } from "./selected";

/** For this long after a step's input. A page that looked for ever would keep the person from selecting elsewhere. */
const RESTORES_FOR = 5000;

interface Kept {
  selected: Selected;
  focused: Element | null;
  /** The input since, which may itself have moved the selection. */
  inputs: Event[];
  /** The key that is to make it, unless the page prevents that. */
  key?: Event;
}

let kept: Kept | undefined;
/** The input whose own effect may still be to come. A page's handlers run before that. */
let latest: Event | undefined;
let pressed: Event | undefined;
let personHasIt = false;
let restoresUntil = 0;
let looking = false;

/** Runs our own use of the selection past the hooks below. */
function unhooked(work: () => void): void {
  if (looking) return;
  looking = true;
  try {
    work();
  } catch {
    kept = undefined; // its text has gone, which is no error of the page's
  } finally {
    looking = false;
  }
}

function keep(selected = selectedNow(), key?: Event): void {
  kept = selected && !personHasIt ? { selected, focused: focused(), inputs: latest ? [latest] : [], key } : undefined;
}

/** An input that is still being dispatched has had no effect yet. */
const isPending = (input: Event) => input.eventPhase !== Event.NONE;

/** A press on a button leaves a selection in the document as it is, though it takes the focus. */
const isButton = (target: unknown) =>
  target instanceof Element && !!target.closest("button, [role=button]") && !target.matches(":read-write");

function isHarmless(input: Event): boolean {
  if (isPending(input) || (input.defaultPrevented && input.type !== "click")) return true;
  if (input instanceof KeyboardEvent) return /^(Shift|Control|Alt|Meta)$/.test(input.key);
  if (!(input instanceof MouseEvent)) return false;
  if (isButton(input.target)) return true;
  // A single click inside a selection ends it after the last handler has run.
  return input.type !== "mousedown" && (input.detail > 1 || input.shiftKey || !!pressed?.defaultPrevented);
}

/** Whether the selection has collapsed, though neither input nor the page did that. */
const wasTaken = () =>
  !!kept?.inputs.every(isHarmless) &&
  !(kept.key && (kept.key.defaultPrevented || isPending(kept.key))) &&
  (kept.focused === focused() || (!kept.key && isButton(focused()))) &&
  kept.selected.collapsed();

function restore(): void {
  if (now() > restoresUntil || !wasTaken()) return;
  kept?.selected.select();
  keep();
}

function onInput(event: Event): void {
  // Inserted text has chosen its place by now. The receipt has it sent again.
  if (event.type !== "beforeinput") restore();
  latest = undefined;
  if (!wasTaken()) keep();
  if (event.type === "mousedown") pressed = event;
  const coming = event.type === "keydown" ? selectedBy(event as KeyboardEvent) : undefined;
  if (coming) {
    keep(coming, event);
  } else if (/^(keydown|beforeinput|mousedown|mouseup|click)$/.test(event.type)) {
    latest = event;
    kept?.inputs.push(event);
  }
}

function onChange(event: Event): void {
  latest = undefined;
  // An editor would collapse the selection in its own model too.
  if (wasTaken()) event.stopImmediatePropagation();
  else keep();
}

function look(original: () => unknown): unknown {
  if (kept) unhooked(restore);
  return original();
}

function move(original: () => unknown): unknown {
  const result = look(original);
  unhooked(() => keep());
  return result;
}

function hookProperty(owner: object, name: string, hooks: { get?: typeof look; set: typeof move }): void {
  const property = getOwnPropertyDescriptor(owner, name) as PropertyDescriptor;
  if (hooks.get) wrap(property, "get", hooks.get);
  wrap(property, "set", hooks.set);
  defineProperty(owner, name, property);
}

function hook(owner: object, getters: string, methods: string, movers: string): void {
  for (const name of getters.match(/\w+/g) ?? []) hookProperty(owner, name, { get: look, set: move });
  for (const name of methods.match(/\w+/g) ?? []) wrap(owner, name as never, look);
  for (const name of movers.match(/\w+/g) ?? []) wrap(owner, name as never, move);
}

/** A toolbar may be in this document, and its editor in a frame. */
export function inputBegins(): void {
  personHasIt = false;
  restoresUntil = now() + RESTORES_FOR;
  unhooked(restore);
  // A variable of the page's can replace window.length.
  for (let i = 0; window[i]; i++) {
    try {
      send("inputBegins", null, window[i]?.document);
    } catch {
      // It is of another origin.
    }
  }
}

export function personActs(): void {
  personHasIt = true;
  kept = undefined;
}

export function guardSelection(): void {
  hook(
    Selection.prototype,
    "anchorNode anchorOffset focusNode focusOffset isCollapsed type",
    "getRangeAt getComposedRanges containsNode toString",
    "addRange collapse collapseToEnd collapseToStart deleteFromDocument empty extend modify removeAllRanges removeRange " +
      "selectAllChildren setBaseAndExtent setPosition",
  );
  hook(Document.prototype, "", "queryCommandState queryCommandValue", "execCommand");
  for (const field of [HTMLInputElement.prototype, HTMLTextAreaElement.prototype]) {
    hook(field, "selectionStart selectionEnd", "", "select setSelectionRange setRangeText");
    // Emptying a field and filling it again is a common way to move its caret to the end.
    hookProperty(field, "value", { set: (original) => (kept ? move(original) : original()) });
  }
  for (const type of "keydown keyup beforeinput pointerdown mousedown pointerup mouseup click".split(" ")) {
    listenAlways(type, (event) => event.isTrusted && unhooked(() => onInput(event)));
  }
  listenAlways("selectionchange", (event) => unhooked(() => onChange(event)));
  answer("selected", () => unhooked(() => keep()));
  receive("inputBegins", inputBegins);
}
