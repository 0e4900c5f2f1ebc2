import { Plus, X } from "lucide-react";
import { api, attempt } from "../bridge";
import type { panes } from "../bridge/api.gen";
import { IconButton } from "../ui";
import { newTab } from "./state";

export function TabStrip({ view: { threadId, tabs } }: { view: panes.View }) {
  if (tabs.length < 2) return null;
  return (
    <nav className="page-tabs" aria-label="Page tabs">
      {tabs.map((tab) => {
        const title = tab.title || tab.url.replace(/^https?:\/\//, "") || "New tab";
        return (
          <span key={tab.number} className="page-tab" data-active={tab.active}>
            <button
              type="button"
              className="truncate grow"
              title={tab.url}
              aria-current={tab.active}
              onClick={() => attempt(api.browser.selectTab(threadId, tab.number))}
            >
              {title}
            </button>
            <IconButton
              icon={X}
              label={`Close ${title}`}
              onClick={() => attempt(api.browser.closeTab(threadId, tab.number))}
            />
          </span>
        );
      })}
      <IconButton icon={Plus} label="New tab" shortcut="Ctrl+T" onClick={() => newTab(threadId)} />
    </nav>
  );
}
