import "./shell.css";
import { CircleAlert } from "lucide-react";
import { type CSSProperties, useEffect, useSyncExternalStore } from "react";
import { ThreadView } from "../conversation/ThreadView";
import { Sidebar } from "../sidebar/Sidebar";
import { Empty } from "../ui";
import { Toasts } from "../ui/toast";
import { OpenedDialog } from "./dialogs";
import { Slot } from "./features";
import { Splitter } from "./Splitter";
import { listenForShortcuts } from "./shortcuts";
import { setLayout, startShell, useSelectedThread, useShell } from "./state";
import { ToolsPanel } from "./ToolsPanel";
import { Welcome } from "./Welcome";

const narrowestColumn = 300;

/** Until the person moves the splitter, the page gets a desktop's width if that leaves the conversation enough. */
const usualTools = (rest: number) => Math.max(rest * 0.555, Math.min(1024, rest - 420));

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));

function onResize(changed: () => void) {
  window.addEventListener("resize", changed);
  return () => window.removeEventListener("resize", changed);
}

export function App() {
  const loaded = useShell((state) => state.loaded);
  const failure = useShell((state) => state.failure);
  useEffect(() => {
    listenForShortcuts();
    void startShell();
  }, []);
  if (failure) {
    return (
      <main className="window">
        <Empty icon={CircleAlert} title="Porthole cannot start">
          {failure}
        </Empty>
      </main>
    );
  }
  return loaded && <Columns />;
}

function Columns() {
  const thread = useSelectedThread();
  const layout = useShell((state) => state.layout);
  const width = useSyncExternalStore(onResize, () => window.innerWidth);
  const sidebar = clamp(layout.sidebarWidth || 220, 170, Math.min(420, width - 2 * narrowestColumn));
  const rest = width - sidebar;
  const tools = clamp(
    Math.round(rest * layout.toolsShare || usualTools(rest)),
    narrowestColumn,
    rest - narrowestColumn,
  );
  const toolsOnly = useShell((state) => state.toolsOnly) && thread !== undefined && !layout.toolsHidden;
  return (
    <div className="window" data-tools-only={toolsOnly} style={{ "--sidebar-width": `${sidebar}px` } as CSSProperties}>
      <div className="column" style={{ width: sidebar }}>
        <Sidebar />
      </div>
      <Splitter
        label="Sidebar width"
        position={sidebar}
        onMove={(x, done) => setLayout({ sidebarWidth: Math.max(1, Math.round(x)) }, done)}
      />
      <main className="column grow">{thread ? <ThreadView key={thread.id} thread={thread} /> : <Welcome />}</main>
      {thread && !layout.toolsHidden && (
        <>
          <Splitter
            label="Tools width"
            position={width - tools}
            onMove={(x, done) => setLayout({ toolsShare: clamp((width - x) / rest, 0.01, 1) }, done)}
          />
          <div className="column tools-column" style={{ width: toolsOnly ? width : tools }}>
            <ToolsPanel thread={thread} />
          </div>
        </>
      )}
      <Slot name="overlays" thread={thread} />
      <OpenedDialog />
      <Toasts />
    </div>
  );
}
