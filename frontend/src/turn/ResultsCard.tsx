import { Check, Info, TriangleAlert, X } from "lucide-react";
import { pictureUrl } from "../bridge";
import type { afterturn } from "../bridge/api.gen";
import type { CardProps } from "../shell/features";
import { Card, Code, Disclosure, Patch, Spinner, seconds } from "../ui";

const marks = {
  running: <Spinner />,
  passed: <Check className="tone-ok" role="img" aria-label="Passed" />,
  failed: <X className="tone-error" role="img" aria-label="Failed" />,
  warning: <TriangleAlert className="tone-warn" role="img" aria-label="Warning" />,
  note: <Info className="muted" aria-hidden />,
};

export function ResultsCard({ payload }: CardProps<"turn">) {
  if (payload.lines.length === 0) return null;
  return (
    <Card label="Results of the turn">
      {payload.lines.map((line, index) => (
        <Result key={index} line={line} />
      ))}
    </Card>
  );
}

function Result({ line }: { line: afterturn.Line }) {
  return (
    <div className="turn-line">
      {marks[line.state]}
      <span className={line.state === "note" ? "muted" : undefined}>
        {line.text}
        {line.code && <code>{line.code}</code>}
        {line.rest}
      </span>
      <span className="muted">{line.aside ?? (line.ms ? seconds(line.ms) : "")}</span>
      {line.detail && <p className="turn-detail muted">{line.detail}</p>}
      {(line.output || line.picture || line.diff) && (
        <div className="turn-detail">
          <Disclosure summary={line.diff ? "The change" : "Details"} defaultOpen={!!line.diff && line.state !== "note"}>
            {line.diff && <Patch text={line.diff} />}
            {line.output && <Code>{line.output.trim()}</Code>}
            {line.picture && <img src={pictureUrl(line.picture)} alt="The page when the journey failed" />}
          </Disclosure>
        </div>
      )}
    </div>
  );
}
