import { partsOf } from "./features";
import { selectedThread } from "./state";

function keysOf(event: KeyboardEvent): string {
  // On a layout without Latin letters, the key's position stands in for its letter.
  const key = /^[\x20-\x7e]+$/.test(event.key) ? event.key : event.code.replace(/^Key/, "");
  const held = [event.ctrlKey && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), key.replace(/^Arrow/, "")].join("+");
}

/** Runs the shortcut with these keys, and says whether there is one. */
export function runShortcut(keys: string): boolean {
  const shortcut = partsOf("shortcuts").find((each) => each.run && each.keys.toLowerCase() === keys.toLowerCase());
  shortcut?.run?.(selectedThread());
  return shortcut !== undefined;
}

export function listenForShortcuts() {
  window.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || document.querySelector("[role=dialog]")) return;
    if (runShortcut(keysOf(event))) event.preventDefault();
  });
}
