import { ExternalLink } from "lucide-react";
import { api, attempt, useEvent, useQuery } from "../bridge";
import { CopyButton } from "../shell/clipboard";
import type { ThreadProps } from "../shell/features";
import { IconButton, Row, Section, Switch } from "../ui";
import { withoutScheme } from "./useServers";

export function RecordingProxySection({ thread }: ThreadProps) {
  const { data: proxy, reload } = useQuery(() => api.servers.proxy(thread.id), [thread.id]);
  useEvent("servers.changed", reload);
  return (
    <Section title="Server errors">
      <Switch
        label="Recording proxy"
        hint="An address for other browsers and curl. Their 5xx responses then count here, as this browser's do."
        checked={Boolean(proxy?.url)}
        onChange={(on) => attempt(api.servers.setProxy(thread.id, on))}
      />
      {proxy?.url && (
        <Row
          title={<span className="mono">{proxy.url}</span>}
          detail={`in front of ${withoutScheme(proxy.target)}`}
          actions={
            <>
              <CopyButton what="the proxy's address" text={proxy.url} />
              <IconButton
                icon={ExternalLink}
                label="Open the proxy in your browser"
                onClick={() => attempt(api.window.openLink(proxy.url))}
              />
            </>
          }
        />
      )}
    </Section>
  );
}
