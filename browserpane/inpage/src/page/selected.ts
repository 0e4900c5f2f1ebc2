// Reads what is selected, in a form that can select it again.

export interface Selected {
  /** Whether the selection has collapsed since, over the same text. */
  collapsed(): boolean;
  select(): void;
}

// Taken now, since a page may have a function of its own by this name.
const getSelection = window.getSelection.bind(window);

type Field = HTMLInputElement | HTMLTextAreaElement;

export function focused(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

function focusedField(): Field | undefined {
  const element = focused();
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : undefined;
}

function inField(field: Field): Selected | undefined {
  const { value, selectionStart: start, selectionEnd: end, selectionDirection: direction } = field;
  const unchanged = () => field.value === value && focused() === field;
  // Email and number fields do not say where their selection is, so only that of their whole text is kept.
  if (start === null) {
    if (!value || `${getSelection()}` !== value) return;
    return { collapsed: () => unchanged() && `${getSelection()}` === "", select: () => field.select() };
  }
  if (start === end) return;
  return {
    collapsed: () => unchanged() && field.selectionStart === field.selectionEnd,
    select: () => field.setSelectionRange(start, end, direction ?? undefined),
  };
}

function inDocument(): Selected | undefined {
  const selection = getSelection();
  if (!selection?.anchorNode || !selection.focusNode || selection.isCollapsed) return;
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  // The engine's collapse leaves this range as it is. The page's changes to it or to its text do not.
  const range = selection.getRangeAt(0);
  const bounds = (of: Range) => [of.startContainer, of.startOffset, of.endContainer, of.endOffset];
  const before = bounds(range);
  return {
    collapsed: () => selection.type === "Caret" && bounds(range).every((bound, i) => bound === before[i]),
    select: () => selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset),
  };
}

export function selectedNow(): Selected | undefined {
  const field = focusedField();
  return (field && inField(field)) || inDocument();
}

/** A key with Shift moves one end of the selection. This selects from the other end to where the caret has got. */
function fromAnchor(): Selected | undefined {
  const field = focusedField();
  if (field) {
    const anchor = field.selectionDirection === "backward" ? field.selectionEnd : field.selectionStart;
    const caret = () => field.selectionEnd ?? 0;
    if (anchor === null) return;
    return {
      collapsed: () => field.selectionStart === caret() && caret() !== anchor,
      select: () =>
        caret() < anchor
          ? field.setSelectionRange(caret(), anchor, "backward")
          : field.setSelectionRange(anchor, caret()),
    };
  }
  const selection = getSelection();
  if (!selection?.anchorNode) return;
  const { anchorNode, anchorOffset } = selection;
  return {
    collapsed: () =>
      selection.type === "Caret" &&
      anchorNode.isConnected &&
      (selection.focusNode !== anchorNode || selection.focusOffset !== anchorOffset),
    select: () =>
      selection.setBaseAndExtent(anchorNode, anchorOffset, selection.focusNode as Node, selection.focusOffset),
  };
}

function selectAll(): void {
  document.execCommand("selectAll");
  const editor = focused();
  if (`${getSelection()}` || !(editor instanceof HTMLElement) || !editor.isContentEditable) return;
  // WebKit selects nothing in an editor that begins with a part that cannot be edited, such as Quill's bullets.
  const texts = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT, (text) =>
    text.parentElement?.isContentEditable ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP,
  );
  const first = texts.firstChild();
  texts.currentNode = editor;
  const last = texts.lastChild() as Text | null;
  if (first && last) getSelection()?.setBaseAndExtent(first, 0, last, last.length);
}

const everything: Selected = {
  collapsed: () => !selectedNow() && `${getSelection()}` === "",
  select: selectAll,
};

/** What a key is about to select, if it is one that selects. No event comes right after its effect. */
export function selectedBy(key: KeyboardEvent): Selected | undefined {
  if (key.altKey || key.metaKey) return;
  if (key.ctrlKey && key.key === "a") return everything;
  return key.shiftKey && /^(Arrow|Home|End|Page)/.test(key.key) ? fromAnchor() : undefined;
}
