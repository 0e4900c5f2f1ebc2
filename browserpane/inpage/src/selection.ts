// WebKitGTK has one selection for all its views: selecting in one collapses it in the others. This keeps what a step
// has selected, and puts it back as the next input arrives. Doing so any sooner would take it from the other view.
import { listenAlways } from "./listeners";
import { ask } from "./pagelink";
import { focusedElement } from "./tree";

interface Selected {
  /** Whether the selection has collapsed since, over the same text. */
  collapsed(): boolean;
  select(): void;
}

interface Kept extends Selected {
  focused: Element | null;
  pageMoves: number;
  /** Our input since, which may itself have moved the selection. */
  inputs: Event[];
}

let kept: Kept | undefined;
let driven = false;

function selectedInField(field: HTMLInputElement | HTMLTextAreaElement): Selected | undefined {
  const { value, selectionStart: start, selectionEnd: end, selectionDirection: direction } = field;
  // Email and number fields do not say where their selection is, so only that of their whole text is kept.
  if (start === null) {
    if (!value || String(getSelection()) !== value) return;
    return { collapsed: () => field.value === value && String(getSelection()) === "", select: () => field.select() };
  }
  if (start === end) return;
  return {
    collapsed: () => field.value === value && field.selectionStart === field.selectionEnd,
    select: () => field.setSelectionRange(start, end, direction ?? undefined),
  };
}

function selectedInDocument(): Selected | undefined {
  const selection = getSelection();
  if (!selection?.anchorNode || !selection.focusNode || selection.isCollapsed) return;
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  // A live range shrinks with what is removed from it.
  const range = selection.getRangeAt(0).cloneRange();
  const text = String(range);
  return {
    collapsed: () => selection.type === "Caret" && anchorNode.isConnected && !range.collapsed && String(range) === text,
    select: () => selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset),
  };
}

function selectedNow(): Selected | undefined {
  const focused = focusedElement();
  const inField = focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement;
  return (inField && selectedInField(focused)) || selectedInDocument();
}

/** What Ctrl+a is about to select. No event comes between a key's effect and a collapse that is already on its way. */
const selectedByAll = (key: Event): Selected => ({
  collapsed: () => !key.defaultPrevented && !selectedNow() && String(getSelection()) === "",
  select: () => document.execCommand("selectAll"),
});

const selectsAll = (event: Event) =>
  event instanceof KeyboardEvent && event.type === "keydown" && event.key === "a" && event.ctrlKey && !event.altKey;

function keep(selected = selectedNow()): void {
  // The page's world answers only in an engine that shares its selection.
  const pageMoves = selected && ask("selectionMoves", null);
  kept =
    selected && pageMoves !== undefined ? { ...selected, focused: focusedElement(), pageMoves, inputs: [] } : undefined;
}

const isHarmless = (input: Event) =>
  input.defaultPrevented || (input instanceof KeyboardEvent && /^(Shift|Control|Alt|Meta)$/.test(input.key));

/** Whether the selection has collapsed, though neither our input nor the page did that. */
const wasTaken = () =>
  !!kept?.inputs.every(isHarmless) &&
  kept.focused === focusedElement() &&
  kept.collapsed() &&
  kept.pageMoves === ask("selectionMoves", null);

/** Is given each event of our input before the page gets it. */
export function restoreSelection(event: Event): void {
  if (!/^(key(down|up)|beforeinput|(pointer|mouse)(down|up)|click)$/.test(event.type)) return;
  driven = true;
  if (wasTaken()) kept?.select();
  else keep();
  if (selectsAll(event)) keep(selectedByAll(event));
  else if (/^(keydown|beforeinput|mousedown)$/.test(event.type)) kept?.inputs.push(event);
}

/** For when the person has the page again, or a step has placed the caret itself. */
export function forgetSelection(): void {
  kept = undefined;
  driven = false;
}

export function watchSelection(): void {
  const changed = (event: Event) => {
    // An editor would collapse the selection in its own model too.
    if (wasTaken()) event.stopImmediatePropagation();
    else if (driven) keep();
  };
  listenAlways("selectionchange", changed);
}
