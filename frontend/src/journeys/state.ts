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

/** Shows the browser, and does something in it. */
export function inBrowser<T>(call: Promise<T>) {
  showTool("browser");
  return attempt(call);
}
