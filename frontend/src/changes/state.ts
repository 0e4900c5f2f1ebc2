import { useEffect } from "react";
import { create } from "zustand";
import { api, on } from "../bridge";
import type { threads, workspace } from "../bridge/api.gen";
import { showTool, useShell } from "../shell/state";

/** A turn's number, or all of the thread's turns, or all that is not committed. */
export type Scope = number | "thread" | "uncommitted";

interface Shown {
  scope: Scope;
  /** The file to start at. */
  path?: string;
  /** Differs each time, so that asking for a file again goes there again. */
  asked: number;
}

const useTurnsByThread = create<Record<string, workspace.ChangedTurn[]>>(() => ({}));
const useShownByThread = create<Record<string, Shown | undefined>>(() => ({}));
const loads = new Map<string, number>();

async function loadTurns(threadId: string) {
  const load = (loads.get(threadId) ?? 0) + 1;
  loads.set(threadId, load);
  // The Changes tab says what is wrong, when it asks for a diff.
  const turns = await api.changes.turns(threadId).catch(() => []);
  if (loads.get(threadId) !== load) return;
  const known = useTurnsByThread.getState()[threadId];
  // A new turn takes the place of the one that is shown.
  if (known && known.length < turns.length && typeof useShownByThread.getState()[threadId]?.scope === "number")
    useShownByThread.setState({ [threadId]: undefined });
  useTurnsByThread.setState({ [threadId]: turns });
}

on("changes.changed", (folder) => {
  for (const id of loads.keys()) if (useShell.getState().threads[id]?.folder === folder) void loadTurns(id);
});

/** The thread's turns that changed files, oldest first. */
export function useTurns(threadId: string): workspace.ChangedTurn[] | undefined {
  useEffect(() => void (loads.has(threadId) || loadTurns(threadId)), [threadId]);
  return useTurnsByThread((all) => all[threadId]);
}

export function useShown(threadId: string): Shown | undefined {
  return useShownByThread((all) => all[threadId]);
}

export function showChanges(threadId: string, scope: Scope, path?: string) {
  useShownByThread.setState({ [threadId]: { scope, path, asked: performance.now() } });
  showTool("changes");
}

/** Undo and Commit wait for an agent. They end the tests that follow its turn. */
export function agentIsAtWork(thread: threads.Thread): boolean {
  return thread.status !== "idle" && !thread.testing;
}
