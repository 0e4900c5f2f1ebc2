// Counts the page's own changes to the selection, so that ../selection.ts can tell them from the engine's.
import { answer, defineProperty, getOwnPropertyDescriptor, wrap } from "./natives";

const SELECTION_METHODS = [
  "addRange",
  "collapse",
  "collapseToEnd",
  "collapseToStart",
  "empty",
  "extend",
  "modify",
  "removeAllRanges",
  "removeRange",
  "selectAllChildren",
  "setBaseAndExtent",
  "setPosition",
] as const;

export function countSelectionMoves(): void {
  let moves = 0;
  const counted = (move: () => unknown) => {
    moves++;
    return move();
  };
  for (const name of SELECTION_METHODS) wrap(Selection.prototype, name, counted);
  wrap(Range.prototype, "collapse", counted);
  for (const field of [HTMLInputElement.prototype, HTMLTextAreaElement.prototype]) {
    for (const name of ["setSelectionRange", "setRangeText"] as const) wrap(field, name, counted);
    for (const name of ["selectionStart", "selectionEnd"]) {
      const property = getOwnPropertyDescriptor(field, name) as PropertyDescriptor;
      wrap(property, "set", counted);
      defineProperty(field, name, property);
    }
  }
  answer("selectionMoves", () => moves);
}
