import { api, useQuery } from "../bridge";
import { useRefresh } from "./useServers";

export function ServerOutput({ threadId, name }: { threadId: string; name: string }) {
  const { data, reload } = useQuery(() => api.servers.output(threadId, name), [threadId, name]);
  useRefresh(reload, 500);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="code-block server-output" aria-label={`Output of ${name}`} tabIndex={0}>
      <pre>{data}</pre>
    </section>
  );
}
