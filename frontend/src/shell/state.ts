import { flushSync } from "react-dom";
import { create } from "zustand";
import { api, attempt, messageOf, on } from "../bridge";
import type { desktop, store, threads } from "../bridge/api.gen";
import { toast } from "../ui";

interface ShellState {
  loaded: boolean;
  /** Why the app could not start. */
  failure?: string;
  projects: store.Project[];
  threads: Record<string, threads.Thread>;
  selected: string;
  layout: desktop.Layout;
  /** Set while the tools have the whole window. */
  toolsOnly: boolean;
  /** The page of Settings that is open. */
  settingsPage?: string;
}

export const useShell = create<ShellState>(() => ({
  loaded: false,
  projects: [],
  threads: {},
  selected: "",
  toolsOnly: false,
  layout: { sidebarWidth: 0, toolsShare: 0, toolsHidden: false, toolTab: "" },
}));

export function useSelectedThread(): threads.Thread | undefined {
  return useShell((state) => state.threads[state.selected]);
}

export function selectedThread(): threads.Thread | undefined {
  const { threads, selected } = useShell.getState();
  return threads[selected];
}

/** The threads in the sidebar's order: by project, the most recently active first. */
export function orderedThreads(
  { projects, threads }: Pick<ShellState, "projects" | "threads"> = useShell.getState(),
): threads.Thread[] {
  const all = Object.values(threads).sort((a, b) => b.activeAt - a.activeAt);
  return projects.flatMap((project) => all.filter((thread) => thread.projectId === project.id));
}

export function selectThread(id: string) {
  useShell.setState({ selected: id, toolsOnly: false });
  void attempt(api.window.rememberThread(id));
}

export function setLayout(change: Partial<desktop.Layout>, remember = true) {
  const layout = { ...useShell.getState().layout, ...change };
  useShell.setState({ layout });
  if (remember) void attempt(api.window.rememberLayout(layout));
}

export function showTool(id: string) {
  setLayout({ toolTab: id, toolsHidden: false });
}

/** Gives the tools the whole window, or brings back the other columns. */
export function fillWindow(toolsOnly: boolean) {
  if (toolsOnly) setLayout({ toolsHidden: false });
  // At once, since what is hidden cannot take the focus.
  if (useShell.getState().toolsOnly !== toolsOnly) flushSync(() => useShell.setState({ toolsOnly }));
}

export function openSettings(page = "") {
  useShell.setState({ settingsPage: page });
}

export const composerId = "composer";

export function focusComposer() {
  fillWindow(false);
  document.getElementById(composerId)?.focus();
}

const deleted = new Set<string>();

export function keepThread(thread: threads.Thread) {
  const { threads } = useShell.getState();
  if (deleted.has(thread.id) || (threads[thread.id]?.revision ?? -1) > thread.revision) return;
  useShell.setState({ threads: { ...threads, [thread.id]: thread } });
}

function dropThread(id: string) {
  deleted.add(id);
  const { [id]: gone, ...threads } = useShell.getState().threads;
  useShell.setState({ threads });
  if (useShell.getState().selected !== id) return;
  const left = orderedThreads();
  selectThread((left.find((thread) => thread.projectId === gone?.projectId) ?? left[0])?.id ?? "");
}

export async function startShell() {
  on("thread.changed", keepThread);
  on("thread.deleted", dropThread);
  on("thread.shown", selectThread);
  on("projects.changed", (projects) => useShell.setState({ projects }));
  on("threads.troubled", (trouble) => toast(trouble, "error"));
  // A drop that nothing takes would navigate the window to the file.
  for (const type of ["dragover", "drop"]) {
    window.addEventListener(type, (event) => {
      if ((event as DragEvent).dataTransfer?.types.some((held) => held === "Files" || held === "text/uri-list"))
        event.preventDefault();
    });
  }
  try {
    const { projects, threads, selected, layout, warnings } = await api.window.opening();
    threads.forEach(keepThread);
    const first = threads.find((thread) => thread.id === selected) ?? threads[0];
    useShell.setState({ loaded: true, projects, layout, selected: first?.id ?? "" });
    for (const warning of warnings) toast(warning, "error");
  } catch (error) {
    useShell.setState({ failure: messageOf(error) });
  }
}
