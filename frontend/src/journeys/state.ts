import type { ReactNode } from "react";
import { create } from "zustand";
import { api, attempt, useEvent, useQuery } from "../bridge";
import { showTool } from "../shell/state";

/** A thread's draft, and the replay or mending that is going on. */
export function useWorkbench(threadId: string) {
  const { data, reload } = useQuery(() => api.journeys.view(threadId), [threadId]);
  useEvent("journeys.changed", (changed) => changed === threadId && reload());
  return data;
}

export function useJourneyList(threadId: string) {
  const query = useQuery(() => api.journeys.list(threadId), [threadId]);
  useEvent("journeys.listChanged", (changed) => changed === threadId && query.reload());
  return query;
}

/** Dialogs are mounted apart from what opens them, which may be gone before they close. */
export const useOpenDialog = create<{ dialog?: ReactNode }>(() => ({}));

export function openDialog(dialog: ReactNode) {
  useOpenDialog.setState({ dialog });
}

export function closeDialog() {
  openDialog(undefined);
}

/** Shows the browser, and does something in it. */
export function inBrowser<T>(call: Promise<T>) {
  showTool("browser");
  return attempt(call);
}

export function count(n: number, noun: string) {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

export function seconds(ms: number) {
  return `${(Math.max(ms, 100) / 1000).toFixed(1)} s`;
}
