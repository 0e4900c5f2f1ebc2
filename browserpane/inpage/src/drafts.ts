// What has been typed into an editor is a draft, like a field's value, although it is text in the DOM.

import { CODE_EDITORS, remembered } from "./layout";
import { listenAlways } from "./listeners";
import { parentOf } from "./tree";

/** The editors that have been typed in, with their text from when they last lost the focus. */
const edited = new WeakMap<Element, string>();

const isEditable = (element: Element | null) => element instanceof HTMLElement && element.isContentEditable;

/** The rich text or code editor that an element is, or is part of. */
export const editorOf: (element: Element) => Element | null = remembered((element: Element): Element | null => {
  const parent = parentOf(element);
  const editable = element.matches("[contenteditable]:not([role=spinbutton])") || element === document.body;
  if (element.matches(CODE_EDITORS) || (editable && isEditable(element) && !isEditable(parent))) return element;
  return parent && editorOf(parent);
});

export function markEdited(element: Element): void {
  const editor = editorOf(element);
  if (editor) edited.set(editor, "");
}

export function watchDrafts(): void {
  const note = (event: Event) => {
    const [target] = event.composedPath();
    const editor = event.isTrusted && target instanceof Element ? editorOf(target) : null;
    if (!editor) return;
    if (event.type !== "focusout") edited.set(editor, "");
    else if (edited.has(editor) && isEditable(editor)) edited.set(editor, editor.textContent.trim());
  };
  for (const type of ["beforeinput", "paste", "drop", "focusout"]) listenAlways(type, note);
}

/** False again once the editor is read-only, or the app has put another document into it. */
export function isDraft(element: Element): boolean {
  const editor = editorOf(element);
  if (!editor || !edited.has(editor) || !(isEditable(element) || editor.matches(CODE_EDITORS))) return false;
  return editor.textContent.includes(edited.get(editor) ?? "");
}
