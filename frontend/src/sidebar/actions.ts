import { create } from "zustand";
import { api, attempt } from "../bridge";
import { fillWindow, keepThread, orderedThreads, selectedThread, selectThread, useShell } from "../shell/state";

/** `search` is what is being searched for, while the search box is open. */
export const useSidebar = create<{ search?: string }>(() => ({}));

export function setSearch(search: string | undefined) {
  fillWindow(false);
  useSidebar.setState({ search });
}

export function openProject() {
  void attempt(api.threads.chooseProject());
}

export async function newThread(projectId?: string, inWorktree = false) {
  const project = projectId ?? selectedThread()?.projectId ?? useShell.getState().projects[0]?.id;
  if (!project) return openProject();
  const thread = await attempt(api.threads.create(project, inWorktree));
  if (!thread) return;
  keepThread(thread);
  setSearch(undefined);
  selectThread(thread.id);
}

export function stepThread(by: number) {
  const all = orderedThreads();
  const next = all.at((all.findIndex((thread) => thread.id === selectedThread()?.id) + by) % all.length);
  if (next) selectThread(next.id);
}
