import { api, useEvent, useQuery } from "../bridge";
import { useShell } from "../shell/state";

/** What would run after a thread's next turn, kept current. */
export function useTurnSetup(threadId: string) {
  // A turn may have edited the project's settings.
  const status = useShell((state) => state.threads[threadId]?.status);
  const { data, reload } = useQuery(() => api.turns.setup(threadId), [threadId, status]);
  useEvent("settings.changed", reload);
  useEvent("turns.switched", reload);
  return data;
}
