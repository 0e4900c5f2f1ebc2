import { api, useEvent, useQuery } from "../bridge";

/** What the agent may do in a thread, kept current. */
export function useGatewayStatus(threadId: string) {
  const { data, reload } = useQuery(() => api.gateway.status(threadId), [threadId]);
  useEvent("gateway.status", (changed) => changed === threadId && reload());
  useEvent("settings.changed", reload);
  return data;
}
