import { defineFeature, Slot, type ThreadProps } from "./features";
import { fillWindow, focusComposer, openSettings, setLayout, showTool, useShell } from "./state";

function ContextTab({ thread }: ThreadProps) {
  return (
    <div className="context-tab">
      <Slot name="contextSections" thread={thread} />
    </div>
  );
}

function toggleBrowser() {
  const { toolsHidden, toolTab } = useShell.getState().layout;
  if (toolsHidden || (toolTab || "browser") !== "browser") return showTool("browser");
  setLayout({ toolsHidden: true });
  focusComposer();
}

export default defineFeature({
  toolTabs: [{ id: "context", title: "Context", order: 10, component: ContextTab }],
  shortcuts: [
    { keys: "Ctrl+Shift+B", label: "Show or hide the browser", run: toggleBrowser },
    {
      keys: "F11",
      label: "Let the page fill the window, or undo that",
      run: () => fillWindow(!useShell.getState().toolsOnly),
    },
    { keys: "Ctrl+Shift+M", label: "Go to the message box", run: focusComposer },
    { keys: "Ctrl+,", label: "Settings", run: () => openSettings() },
    { keys: "Ctrl+/", label: "Keyboard shortcuts", run: () => openSettings("Shortcuts") },
  ],
});
