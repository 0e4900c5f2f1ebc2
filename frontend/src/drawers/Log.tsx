import { ArrowLeft, MessageSquarePlus } from "lucide-react";
import { useState } from "react";
import { Virtuoso } from "react-virtuoso";
import { api, attempt, useEvent, useQuery } from "../bridge";
import type { panes } from "../bridge/api.gen";
import { WithFileLinks } from "../editor/FileLink";
import { focusComposer } from "../shell/state";
import { Button, IconButton } from "../ui";
import { Values } from "./Values";

interface LogProps {
  threadId: string;
  kind: panes.LogKind;
}

const emptyText = { console: "What the page logs appears here.", network: "The page's requests appear here." };

interface Filters {
  filter: string;
  errorsOnly: boolean;
  fetchOnly: boolean;
}

export function Log({ threadId, kind, filter, errorsOnly, fetchOnly }: LogProps & Filters) {
  const { data: all, reload } = useQuery(() => api.logs.rows(threadId, kind), [threadId, kind]);
  useEvent("browser.logged", (changed) => changed === threadId && reload());
  const [chosen, setChosen] = useState<panes.Row>();
  if (!all) return null;

  const words = filter.toLowerCase().split(/\s+/);
  const rows = all.filter((row) => {
    const line = `${row.status} ${row.method} ${row.text} ${row.aside}`.toLowerCase();
    return (
      (!errorsOnly || row.tone === "error") && (!fetchOnly || row.fetch) && words.every((word) => line.includes(word))
    );
  });
  const attach = (row: panes.Row) => {
    focusComposer();
    void attempt(api.logs.attach(threadId, kind, row.seq));
  };
  return (
    <div className="log">
      {chosen && (
        <Details
          threadId={threadId}
          kind={kind}
          row={chosen}
          onAttach={() => attach(chosen)}
          onBack={() => setChosen(undefined)}
        />
      )}
      <div className="log-rows" inert={chosen !== undefined}>
        {rows.length === 0 ? (
          <p className="log-empty muted">{all.length > 0 ? "Nothing matches the filter." : emptyText[kind]}</p>
        ) : (
          <Virtuoso
            data={rows}
            fixedItemHeight={22}
            followOutput
            initialTopMostItemIndex={rows.length - 1}
            computeItemKey={(_, row) => row.seq}
            itemContent={(_, row) => (
              <div className="log-row" data-kind={kind} data-tone={row.tone}>
                <button type="button" className="log-line mono" onClick={() => setChosen(row)}>
                  <Line row={row} />
                </button>
                <IconButton icon={MessageSquarePlus} label="Add this to the message" onClick={() => attach(row)} />
              </div>
            )}
          />
        )}
      </div>
    </div>
  );
}

function Line({ row }: { row: panes.Row }) {
  return (
    <>
      {row.method && <span className={`log-status ${row.tone ? `tone-${row.tone}` : "muted"}`}>{row.status}</span>}{" "}
      {row.method && <span className="log-method">{row.method}</span>} <span className="grow truncate">{row.text}</span>{" "}
      <span className="log-aside muted truncate">{row.aside}</span>
    </>
  );
}

function Details(props: LogProps & { row: panes.Row; onAttach(): void; onBack(): void }) {
  const { threadId, kind, row, onAttach, onBack } = props;
  const {
    data: parts = [],
    error,
    reload,
  } = useQuery(() => api.logs.details(threadId, kind, row.seq), [threadId, kind, row.seq]);
  useEvent("browser.logged", (changed) => changed === threadId && kind === "network" && reload());
  const { data: values = [] } = useQuery(
    async () => (kind === "console" ? api.logs.values(threadId, row.seq) : []),
    [threadId, kind, row.seq],
  );
  return (
    <section className="log-details" aria-label="Details" onKeyDown={(event) => event.key === "Escape" && onBack()}>
      <div className="hstack">
        <IconButton icon={ArrowLeft} label="Back to the list" autoFocus onClick={onBack} />
        <span className="log-line mono">
          <Line row={row} />
        </span>
        <Button size="small" icon={MessageSquarePlus} onClick={onAttach}>
          Add to message
        </Button>
      </div>
      <div className="log-parts">
        {error && <p className="muted">{error}</p>}
        {parts.map(({ title, text }, index) => (
          <div key={title}>
            <h3 className="muted small">{title}</h3>
            {index === 0 && values.length > 0 ? (
              <Values values={values} open />
            ) : (
              <pre>
                <WithFileLinks text={text} />
              </pre>
            )}
          </div>
        ))}
      </div>
    </section>
  );
}
