import { lazy, Suspense } from "react";
import { defineFeature, type ThreadProps } from "../shell/features";
import { showTool } from "../shell/state";

const TerminalTab = lazy(() => import("./TerminalTab"));

function LazyTerminal({ thread }: ThreadProps) {
  return (
    <Suspense>
      <TerminalTab thread={thread} />
    </Suspense>
  );
}

async function goToTerminal(threadId: string) {
  showTool("terminal");
  (await import("./session")).sessionOf(threadId).focus();
}

export default defineFeature({
  toolTabs: [{ id: "terminal", title: "Terminal", order: 8, component: LazyTerminal }],
  shortcuts: [
    { keys: "Ctrl+`", label: "Go to the terminal", order: 5, run: (thread) => thread && goToTerminal(thread.id) },
    { keys: "Ctrl+Shift+C", label: "In the terminal: copy", order: 5 },
    { keys: "Ctrl+Shift+V", label: "In the terminal: paste", order: 5 },
  ],
});
