import type { afterturn } from "../bridge/api.gen";
import { DataOffer } from "../turn/DataOffer";
import { count, Disclosure } from "../ui";
import { Finding } from "./Finding";
import type { OnCard } from "./state";

const mostShown = 3;

export function isSettled({ choice }: afterturn.Finding): boolean {
  return choice === "accepted" || choice === "ignored";
}

/** What stands below a verdict: the worst findings, with all else folded away. */
export function Evidence({ evidence, ...card }: OnCard & { evidence: afterturn.Evidence }) {
  const { findings = [], more = 0, skipped = [], existing = [], notes = [] } = evidence;
  const shown = findings.map((finding) => <Finding key={finding.key} finding={finding} {...card} />);
  const rest = shown.slice(mostShown);
  // A first look has nothing else to say.
  const firstLook = evidence.verdict === "unknown";
  const folded = [
    {
      heading: "Not walked",
      summary: "What was not walked",
      lines: skipped.map((s) => `${s.flow}: ${s.why}`),
    },
    firstLook
      ? { heading: "More faults", summary: `${existing.length - mostShown} more`, lines: existing.slice(mostShown) }
      : { heading: "Already there", summary: `${existing.length} already there`, lines: existing },
    { heading: "Notes", summary: count(notes.length, "note"), lines: notes },
  ].filter(({ lines }) => lines.length > 0);
  return (
    <div className="turn-detail evidence">
      {firstLook && existing.length > 0 && <Lines lines={existing.slice(0, mostShown)} />}
      {shown.slice(0, mostShown)}
      {rest.length > 0 && (
        <Disclosure summary={`${rest.length + more} more`}>
          {rest}
          {more > 0 && <p className="muted">And {more} that did not fit.</p>}
        </Disclosure>
      )}
      {folded.length > 0 && (
        <Disclosure summary={folded.map(({ summary }) => summary).join(" · ")}>
          {folded.map(({ heading, lines }) => (
            <div key={heading} className="small">
              {folded.length > 1 && <h4>{heading}</h4>}
              <Lines lines={lines} />
            </div>
          ))}
        </Disclosure>
      )}
      {evidence.wantsData && <DataOffer threadId={card.threadId} />}
    </div>
  );
}

function Lines({ lines }: { lines: string[] }) {
  return (
    <ul className="evidence-lines">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}
