import { CircleAlert, CircleCheck, Globe, Play, Square } from "lucide-react";
import { api, attempt } from "../bridge";
import type { devserver, workspace } from "../bridge/api.gen";
import { configFile, FileLink, WithFileLinks } from "../editor/FileLink";
import { FormDialog, openDialog } from "../shell/dialogs";
import type { ThreadProps } from "../shell/features";
import { showTool } from "../shell/state";
import { Button, Disclosure, Row, Section, Spinner } from "../ui";
import { ServerOutput } from "./ServerOutput";
import { useServers, withoutScheme } from "./useServers";

/** What the Browser tab shows until a page is open. */
export function ServerChooser({ thread }: ThreadProps) {
  return (
    <section className="server-chooser vstack" aria-label="Servers">
      <Servers key={thread.id} threadId={thread.id} />
    </section>
  );
}

export function ServersSection({ thread }: ThreadProps) {
  return (
    <Section
      title="Servers"
      actions={
        <span className="mono muted">
          <FileLink place={configFile}>config.json</FileLink>
        </span>
      }
    >
      <Servers key={thread.id} threadId={thread.id} />
    </Section>
  );
}

function Servers({ threadId }: { threadId: string }) {
  const { data, error } = useServers(threadId);
  if (!data) return error ? <p className="tone-error">{error}</p> : null;

  const open = (url: string) => attempt(api.servers.open(threadId, url)).then(() => showTool("browser"));
  return (
    <>
      {data.sites.length > 0 && (
        <div>
          {data.sites.map((site) => (
            <Row
              key={site.url}
              icon={Globe}
              tone={site.up ? "ok" : undefined}
              title={site.title || withoutScheme(site.url)}
              detail={describe(site)}
              onClick={() => open(site.url)}
            />
          ))}
        </div>
      )}
      {data.problem && (
        <p className="tone-error">
          <WithFileLinks text={data.problem} />
        </p>
      )}
      {data.started.map((status) => (
        <Started key={status.name} threadId={threadId} status={status} />
      ))}
      <Controls threadId={threadId} overview={data} />
    </>
  );
}

function describe(site: devserver.Site): string {
  const name = site.source === "compose" ? `${site.name} in Compose` : site.name;
  return [site.title && withoutScheme(site.url), name, !site.up && "not answering"].filter(Boolean).join(" · ");
}

function Started({ threadId, status }: { threadId: string; status: devserver.Status }) {
  const mark = {
    starting: <Spinner label="Starting" />,
    ready: <CircleCheck className="tone-ok" aria-hidden />,
    down: <CircleAlert className="tone-error" aria-hidden />,
  }[status.state];
  return (
    <Disclosure
      defaultOpen={status.state !== "ready"}
      summary={
        <>
          {mark}
          <span className="truncate">
            {status.name} {status.problem || `is ${status.state}`}
          </span>
        </>
      }
    >
      <ServerOutput threadId={threadId} status={status} />
    </Disclosure>
  );
}

function Controls({ threadId, overview }: { threadId: string; overview: workspace.ServersOverview }) {
  const { sites, started, startable, file } = overview;
  async function start(trusted: string[]) {
    const untrusted = await api.servers.start(threadId, trusted);
    if (untrusted.length === 0) return;
    openDialog(
      <FormDialog
        title="Run this project's commands?"
        description={`They come from ${file} and run as you. Porthole asks again if they change.`}
        submit="Trust and start"
        onSubmit={() => start(untrusted)}
      >
        <pre className="code-block">{untrusted.join("\n")}</pre>
      </FormDialog>,
    );
  }

  const idle = started.length === 0 && !sites.some((site) => site.up);
  return (
    <>
      {idle && (
        <p className="muted">
          {startable.length > 0
            ? `No server is running from this folder. Porthole can start what ${file} describes.`
            : "No server is running from this folder. Start yours, and it appears here."}
        </p>
      )}
      {(startable.length > 0 || started.length > 0) && (
        <div className="hstack">
          {startable.length > 0 && (
            <Button variant={idle ? "primary" : "default"} icon={Play} onClick={() => attempt(start([]))}>
              {file === "package.json" ? "Start the dev server" : `Start ${startable.join(", ")}`}
            </Button>
          )}
          {started.length > 0 && (
            <Button icon={Square} onClick={() => attempt(api.servers.stop(threadId))}>
              {started.length > 1 ? "Stop servers" : "Stop server"}
            </Button>
          )}
        </div>
      )}
    </>
  );
}
