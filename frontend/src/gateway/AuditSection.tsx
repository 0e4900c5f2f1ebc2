import { useState } from "react";
import { api, useEvent, useQuery } from "../bridge";
import type { store } from "../bridge/api.gen";
import type { ThreadProps } from "../shell/features";
import { Button, Section, type Tone } from "../ui";

const firstRows = 10;
const moreRows = 200;

const verdicts: Record<string, { label: string; tone?: Tone }> = {
  free: { label: "Free" },
  "allowed-once": { label: "Allowed once", tone: "ok" },
  "allowed-for-thread": { label: "Allowed for the thread", tone: "ok" },
  "full-access": { label: "Full access", tone: "ok" },
  denied: { label: "Not allowed", tone: "error" },
  unanswered: { label: "Not answered", tone: "warn" },
  "taken-over": { label: "Taken over", tone: "warn" },
  refused: { label: "Refused", tone: "error" },
};

function AuditRow({ entry }: { entry: store.AuditEntry }) {
  const { label, tone } = verdicts[entry.verdict] ?? { label: entry.verdict };
  const at = new Date(entry.at);
  return (
    <li className="audit-row">
      <time className="mono muted" dateTime={at.toISOString()} title={at.toLocaleString()}>
        {at.toTimeString().slice(0, 8)}
      </time>
      <span className="truncate" title={entry.summary}>
        <span className="mono">{entry.tool}</span> <span className="muted">{entry.summary}</span>
      </span>
      <span className={`small ${tone ? `tone-${tone}` : "muted"}`}>{label}</span>
      {entry.error && <span className="audit-error small muted">{entry.error}</span>}
    </li>
  );
}

export function AuditSection({ thread: { id: threadId } }: ThreadProps) {
  const [rows, setRows] = useState(firstRows);
  // One row more than is shown tells whether there are earlier ones.
  const { data: entries, error, reload } = useQuery(() => api.gateway.audit(threadId, rows + 1), [threadId, rows]);
  useEvent("gateway.audited", (entry) => entry.threadId === threadId && reload());
  const empty = entries?.length === 0 && "Every call that the agent makes to the browser will be listed here.";
  return (
    <Section title="Audit" description={error ?? empty}>
      <ol className="plain-list">
        {entries?.slice(0, rows).map((entry) => (
          <AuditRow key={entry.id} entry={entry} />
        ))}
      </ol>
      {entries && entries.length > rows && (
        <div>
          <Button variant="link" onClick={() => setRows(rows + moreRows)}>
            Show earlier calls
          </Button>
        </div>
      )}
    </Section>
  );
}
