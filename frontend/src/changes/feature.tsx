import "./changes.css";
import { lazy, Suspense } from "react";
import { defineFeature, type ThreadProps } from "../shell/features";
import { showTool } from "../shell/state";

const ChangesTab = lazy(() => import("./ChangesTab"));

function LazyChanges({ thread }: ThreadProps) {
  return (
    <Suspense>
      <ChangesTab thread={thread} />
    </Suspense>
  );
}

export default defineFeature({
  toolTabs: [{ id: "changes", title: "Changes", order: 2, component: LazyChanges }],
  shortcuts: [{ keys: "Ctrl+Shift+G", label: "Review the changes", order: 5, run: () => showTool("changes") }],
});
