import { useEffect } from "react";
import { api, useEvent, useQuery } from "../bridge";

/** Calls reload every so often while the window can be seen. */
export function useRefresh(reload: () => void, ms: number) {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), ms);
    return () => clearInterval(timer);
  }, [reload, ms]);
}

/** The servers of a thread's folder, kept current. */
export function useServers(threadId: string) {
  const query = useQuery(() => api.servers.overview(threadId), [threadId]);
  const { data, error, reload } = query;
  useEffect(() => {
    if (!error) return;
    const retry = setInterval(reload, 2000);
    return () => clearInterval(retry);
  }, [error, reload]);
  useEffect(() => {
    let current = true;
    const again = () => current && reload();
    if (data) api.servers.awaitChange(threadId, data).then(again, again);
    return () => {
      current = false;
    };
  }, [threadId, data, reload]);
  useEvent("servers.changed", reload);
  return query;
}

export const withoutScheme = (url: string) => url.replace(/^http:\/\//, "");
