import { useEffect } from "react";
import { api, useEvent, useQuery } from "../bridge";

/** Calls reload every so often while the window can be seen. */
export function useRefresh(reload: () => void, ms: number) {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), ms);
    return () => clearInterval(timer);
  }, [reload, ms]);
}

/** The servers of a thread's folder, kept current. Nothing announces one that the person starts, so it polls. */
export function useServers(threadId: string) {
  const query = useQuery(() => api.servers.overview(threadId), [threadId]);
  useRefresh(query.reload, 2000);
  useEvent("servers.changed", query.reload);
  return query;
}

export const withoutScheme = (url: string) => url.replace(/^http:\/\//, "");
