/** The elements that have had the focus and are still there, the latest last. */
let visited: HTMLElement[] = [];

document.addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLElement)
    visited = [...visited.filter((each) => each.isConnected && each !== target), target];
});

/** Gives a lost focus to the last element that had it and is left: what opened a dialog, or the menu that did. */
export function recoverFocus() {
  if (document.activeElement === document.body) visited.findLast((each) => each.isConnected)?.focus();
}

// WebKitGTK calls the key of Shift+Tab "Unidentified", so dialogs, menus and tabs would not see it.
window.addEventListener(
  "keydown",
  (event) => {
    if (event.code === "Tab" && event.key === "Unidentified") Object.defineProperty(event, "key", { value: "Tab" });
  },
  true,
);
