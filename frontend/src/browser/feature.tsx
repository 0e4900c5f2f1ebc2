import { useEffect } from "react";
import { flushSync } from "react-dom";
import { api, attempt, callQueue, useEvent } from "../bridge";
import { toggleDrawer } from "../drawers/Drawers";
import { drawOn } from "../drawing/DrawingDialog";
import { defineFeature, partsOf, type Shortcut, type ThreadProps } from "../shell/features";
import { runShortcut } from "../shell/shortcuts";
import { focusComposer, showTool } from "../shell/state";
import { BrowserTab } from "./BrowserTab";
import { ErrorChip } from "./ErrorChip";
import { openFind } from "./FindBar";
import { MutedErrors } from "./MutedErrors";
import { addressId, newTab, setLens, stepZoom, togglePicking, viewOf } from "./state";

// Web apps use these themselves, so a page that has the keyboard gets them.
const pagesOwnKeys = ["Ctrl+K", "Ctrl+O", "Ctrl+/", "Ctrl+,", "F2"];
// Editors have a search of their own, so the page gets these first.
const spareKeys = ["Ctrl+F"];
const pickerKeys = ["Escape", "Enter", "Tab", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];
const inOrder = callQueue();

/** Joins the window and the page, which are separate web views. */
function PageLink({ thread }: Partial<ThreadProps>) {
  const threadId = thread?.id ?? "";
  useEffect(() => {
    const keys = partsOf("shortcuts").flatMap((shortcut) =>
      shortcut.run && ![...pagesOwnKeys, ...spareKeys].includes(shortcut.keys) ? [shortcut.keys] : [],
    );
    void attempt(api.browser.claimKeys(keys, spareKeys));
  }, []);
  useEvent("browser.shortcut", (keys) => {
    const before = document.activeElement;
    // Whatever takes the focus in the window needs the keyboard too, even if it had the focus already.
    if (before instanceof HTMLElement) before.blur();
    flushSync(() => runShortcut(keys));
    if (document.activeElement !== document.body) void attempt(api.browser.focusWindow());
  });
  useEvent("browser.picked", (picked) => picked === threadId && focusComposer());
  useEvent("browser.areaDragged", (area) => area.threadId === threadId && drawOn(area));
  useEffect(() => {
    const forward = (event: KeyboardEvent) => {
      if (!viewOf(threadId)?.picking || !pickerKeys.includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      void attempt(inOrder(() => api.browser.pickerKey(threadId, event.key, event.shiftKey)));
    };
    window.addEventListener("keydown", forward, true);
    return () => window.removeEventListener("keydown", forward, true);
  }, [threadId]);
  return null;
}

function inBrowser(keys: string, label: string, run: (threadId: string) => unknown): Shortcut & { order: number } {
  return {
    keys,
    label,
    order: 10,
    run: (thread) => {
      if (!thread) return;
      flushSync(() => showTool("browser"));
      run(thread.id);
    },
  };
}

export default defineFeature({
  toolTabs: [{ id: "browser", title: "Browser", component: BrowserTab }],
  aboveComposer: [{ component: ErrorChip }],
  contextSections: [{ order: 30, component: MutedErrors }],
  overlays: [{ component: PageLink }],
  shortcuts: [
    inBrowser("Ctrl+L", "Go to the address bar", () => document.getElementById(addressId)?.focus()),
    inBrowser("F6", "Go to the page", (id) => attempt(api.browser.focusPage(id))),
    inBrowser("Ctrl+Shift+C", "Point at an element", togglePicking),
    { keys: "Tab", label: "While pointing: the next element", order: 10 },
    { keys: "↑ ↓ ← →", label: "While pointing: parent, child, siblings", order: 10 },
    { keys: "Enter", label: "While pointing: add it, and go on if Shift is held", order: 10 },
    inBrowser("Ctrl+R", "Reload the page", (id) => attempt(api.browser.reload(id))),
    inBrowser("F5", "Reload the page", (id) => attempt(api.browser.reload(id))),
    inBrowser("Ctrl+T", "New tab", newTab),
    inBrowser("Ctrl+F", "Find in the page", openFind),
    inBrowser("Alt+Left", "Back", (id) => attempt(api.browser.back(id))),
    inBrowser("Alt+Right", "Forward", (id) => attempt(api.browser.forward(id))),
    inBrowser("Ctrl+Shift+J", "Console", () => toggleDrawer("console")),
    inBrowser("Ctrl+Shift+E", "Network", () => toggleDrawer("network")),
    inBrowser("Ctrl+Shift+I", "Web inspector", (id) => attempt(api.browser.inspect(id))),
    inBrowser("F12", "Web inspector", (id) => attempt(api.browser.inspect(id))),
    inBrowser("Ctrl+=", "Zoom in", (id) => stepZoom(id, 1)),
    inBrowser("Ctrl+-", "Zoom out", (id) => stepZoom(id, -1)),
    inBrowser("Ctrl+0", "Actual size", (id) => setLens(id, {})),
  ],
});
