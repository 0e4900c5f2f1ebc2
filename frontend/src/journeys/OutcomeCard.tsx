import { api, pictureUrl } from "../bridge";
import { WithFileLinks } from "../editor/FileLink";
import type { CardProps } from "../shell/features";
import { Button, Card, Disclosure, Row, seconds } from "../ui";
import { marks } from "./JourneyList";
import { SendFailure } from "./SendFailure";
import { inBrowser } from "./state";

const verdicts: Record<string, string> = { passed: "passed", failed: "failed", error: "could not run" };

export function OutcomeCard({ thread, entry, payload: { result, picture, sent } }: CardProps<"journey">) {
  const { failure, status } = result;
  const title = `Journey ${verdicts[status]}: ${result.name}${result.login ? ` (as ${result.login})` : ""}`;
  const labelled = (label: string, values?: string[] | null) => (values ?? []).map((value) => [label, value]);
  const facts = [
    ...labelled("Address", failure?.url ? [failure.url] : []),
    ...labelled("Matches", failure?.matches == null ? [] : [`${failure.matches}`]),
    ...labelled("Nearest", failure?.candidates),
    ...Object.entries(result.outputs ?? {}),
    ...labelled("Page error", result.errors),
    ...labelled("Warning", result.warnings),
  ];
  return (
    <Card label={title}>
      <Row title={title} detail={failure?.message} {...marks[status]}>
        {status !== "error" && (
          <span className="muted journey-last" title={result.base}>
            {seconds(result.ms)}
          </span>
        )}
      </Row>
      {(facts.length > 0 || picture) && (
        <Disclosure summary="Details">
          <dl className="journey-facts small">
            {facts.map(([label, value], index) => (
              <div key={index}>
                <dt className="muted">{label}</dt>
                <dd>
                  <WithFileLinks text={value ?? ""} />
                </dd>
              </div>
            ))}
          </dl>
          {picture && <img className="journey-picture" src={pictureUrl(picture)} alt="The page when the step failed" />}
        </Disclosure>
      )}
      {failure && (
        <div className="hstack">
          {status === "failed" && (
            <Button
              size="small"
              onClick={() => inBrowser(api.mending.start(thread.id, result.file, failure.step ?? 0))}
            >
              Mend
            </Button>
          )}
          {sent ? (
            <span className="muted small">Sent to the agent</span>
          ) : (
            <SendFailure threadId={thread.id} entryId={entry.id} />
          )}
        </div>
      )}
    </Card>
  );
}
