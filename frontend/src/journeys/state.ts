import { api, attempt, useEvent, useQuery } from "../bridge";
import { showTool } from "../shell/state";

/** The recording, replay or mending that is going on in a thread. */
export function useWorkbench(threadId: string) {
  const { data, reload } = useQuery(() => api.journeys.state(threadId), [threadId]);
  useEvent("journeys.changed", (changed) => changed === threadId && reload());
  return data;
}

/** A draft may have a thousand steps, so this is only for what is showing them. */
export function useDraftJourney(threadId: string) {
  const { data, reload } = useQuery(() => api.journeys.draft(threadId), [threadId]);
  useEvent("journeys.draftChanged", (changed) => changed === threadId && reload());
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
