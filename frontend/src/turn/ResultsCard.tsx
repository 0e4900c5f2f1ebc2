import { Check, Diff, Info, TriangleAlert, X } from "lucide-react";
import { pictureUrl } from "../bridge";
import type { afterturn } from "../bridge/api.gen";
import { useTurns } from "../changes/state";
import { TurnFiles } from "../changes/TurnFiles";
import { WithFileLinks } from "../editor/FileLink";
import { SendFailure } from "../journeys/SendFailure";
import type { CardProps } from "../shell/features";
import { Card, Code, Disclosure, Patch, Spinner, seconds } from "../ui";
import { Evidence, isSettled } from "../verify/Evidence";

const marks = {
  running: <Spinner />,
  passed: <Check className="tone-ok" role="img" aria-label="Passed" />,
  failed: <X className="tone-error" role="img" aria-label="Failed" />,
  warning: <TriangleAlert className="tone-warn" role="img" aria-label="Warning" />,
  changed: <Diff className="tone-changed" role="img" aria-label="Changed" />,
  note: <Info className="muted" aria-hidden />,
};

/** Each finding of verify has a button of its own, but the faults of a first look have none. */
const isUnsent = ({ state, evidence, aside }: afterturn.Line) =>
  (evidence ? evidence.verdict === "unknown" && !!evidence.existing?.length : state === "failed") &&
  !aside?.startsWith("sent");

export function ResultsCard({ payload, thread, entry }: CardProps<"turn">) {
  // What was found is about files that are gone. Redo brings both back.
  const undone = useTurns(thread.id)?.find((turn) => turn.number === payload.turn)?.undone;
  const lines = undone ? [] : payload.lines;
  if (lines.length === 0 && !payload.turn) return null;
  return (
    <Card label="Results of the turn">
      {payload.turn && <TurnFiles thread={thread} number={payload.turn} />}
      {lines.map((line, index) => (
        <Result key={index} line={line} threadId={thread.id} entryId={entry.id} />
      ))}
      {lines.some(isUnsent) && !lines.some((line) => line.state === "running") && (
        <div className="hstack">
          <SendFailure threadId={thread.id} entryId={entry.id} />
        </div>
      )}
    </Card>
  );
}

function Result({ line, threadId, entryId }: { line: afterturn.Line; threadId: string; entryId: number }) {
  const { evidence } = line;
  const settled = !evidence?.more && evidence?.findings?.every(isSettled);
  return (
    <div className="turn-line">
      {settled ? <Check className="muted" role="img" aria-label="Settled" /> : marks[line.state]}
      <span className={settled || (line.state === "note" && !evidence) ? "muted" : undefined}>
        {line.text}
        {line.code && <code>{line.code}</code>}
        {line.rest}
      </span>
      <span className="muted">{line.aside ?? (line.ms ? seconds(line.ms) : "")}</span>
      {line.detail && (
        <p className="turn-detail muted">
          <WithFileLinks text={line.detail} />
        </p>
      )}
      {evidence && <Evidence evidence={evidence} threadId={threadId} entryId={entryId} />}
      {!evidence && (line.output || line.picture || line.diff) && (
        <div className="turn-detail">
          <Disclosure summary={line.diff ? "The change" : "Details"} defaultOpen={!!line.diff && line.state !== "note"}>
            {line.diff && <Patch text={line.diff} />}
            {line.output && (
              <Code>
                <WithFileLinks text={line.output.trim()} />
              </Code>
            )}
            {line.picture && <img src={pictureUrl(line.picture)} alt="The page when the journey failed" />}
          </Disclosure>
        </div>
      )}
    </div>
  );
}
