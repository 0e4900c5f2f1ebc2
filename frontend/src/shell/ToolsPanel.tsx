import { Maximize2, Minimize2 } from "lucide-react";
import { Tabs } from "radix-ui";
import { Button, IconButton } from "../ui";
import { Contained } from "./Contained";
import { partsOf, type ThreadProps } from "./features";
import { fillWindow, showTool, useShell } from "./state";

export function ToolsPanel({ thread }: ThreadProps) {
  const tabs = partsOf("toolTabs");
  const chosen = useShell((state) => state.layout.toolTab);
  const toolsOnly = useShell((state) => state.toolsOnly);
  const current = tabs.find((tab) => tab.id === chosen) ?? tabs[0];
  return (
    <Tabs.Root asChild value={current?.id} onValueChange={showTool}>
      <aside className="tools" aria-label="Tools">
        <div className="column-head tools-head">
          <Tabs.List className="tabs grow" aria-label="Tools">
            {tabs.map((tab) => (
              // Radix would leave the tab stop on the tab that last had the focus, and landing there would switch to it.
              <Tabs.Trigger key={tab.id} value={tab.id} className="tab" tabIndex={tab === current ? 0 : -1}>
                {tab.title}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {toolsOnly && thread.status === "waiting" && (
            <Button size="small" variant="primary" onClick={() => fillWindow(false)}>
              A question is waiting
            </Button>
          )}
          <IconButton
            icon={toolsOnly ? Minimize2 : Maximize2}
            label={toolsOnly ? "Show the conversation" : "Fill the window"}
            shortcut="F11"
            onClick={() => fillWindow(!toolsOnly)}
          />
        </div>
        {tabs.map(({ id, component: Tool }) => (
          <Tabs.Content key={id} value={id} className="tool" tabIndex={-1}>
            <Contained key={thread.id}>
              <Tool thread={thread} />
            </Contained>
          </Tabs.Content>
        ))}
      </aside>
    </Tabs.Root>
  );
}
