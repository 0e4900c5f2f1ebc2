import { api, useQuery } from "../bridge";
import type { devserver } from "../bridge/api.gen";
import { WithFileLinks } from "../editor/FileLink";
import { useRefresh } from "./useServers";

export function ServerOutput({ threadId, status: { name, state } }: { threadId: string; status: devserver.Status }) {
  const { data, reload } = useQuery(() => api.servers.output(threadId, name), [threadId, name, state]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="code-block server-output" aria-label={`Output of ${name}`} tabIndex={0}>
      <pre>
        <WithFileLinks text={data ?? ""} />
      </pre>
      {state !== "down" && <Following reload={reload} />}
    </section>
  );
}

/** Left out for a server that is down, whose output is open by default and would keep the window from idling. */
function Following({ reload }: { reload(): void }) {
  useRefresh(reload, 500);
  return null;
}
