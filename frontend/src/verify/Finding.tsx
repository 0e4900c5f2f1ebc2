import { api, attempt } from "../bridge";
import type { afterturn } from "../bridge/api.gen";
import { inBrowser } from "../journeys/state";
import { FormDialog, openDialog } from "../shell/dialogs";
import { focusComposer } from "../shell/state";
import { Button, Code, count } from "../ui";
import { Pictures } from "./Pictures";
import type { OnCard } from "./state";

const verdicts: Record<string, string> = { broken: "Broken", changed: "Changed" };
const choices = { accepted: "Accepted", ignored: "Ignored" };

export function Finding({ finding, threadId, entryId }: OnCard & { finding: afterturn.Finding }) {
  const { choice, verdict, message, element, also = [] } = finding;
  const at = { entry: entryId, key: finding.key };
  const settled = choice === "accepted" || choice === "ignored" ? choices[choice] : undefined;
  // The button that has the focus is about to go.
  const choose = (call: Promise<void>) => {
    focusComposer();
    void attempt(call);
  };
  const ignore = (
    <FormDialog
      title="Ignore this for good?"
      description={`It is added to .porthole/config.json, for ${also.length > 0 ? "every page" : finding.url}. A * stands for anything.`}
      submit="Ignore"
      onSubmit={() => api.verify.ignore(threadId, at)}
    >
      <Code>{element}</Code>
    </FormDialog>
  );
  return (
    <article className="finding" aria-label={message}>
      <p className={settled && "muted"}>
        <strong className={settled ? undefined : verdict === "broken" ? "tone-error" : "tone-changed"}>
          {settled ?? verdicts[verdict]}
        </strong>{" "}
        {message}
        {also.length > 0 && (
          <span className="muted" title={also.join("\n")}>
            {` (also on ${count(also.length, "other page")})`}
          </span>
        )}
      </p>
      {!settled && (
        <>
          <Pictures finding={finding} />
          <div className="finding-actions">
            <Button size="small" onClick={() => inBrowser(api.verify.show(threadId, at))}>
              Show me
            </Button>
            <Button size="small" disabled={choice === "sent"} onClick={() => choose(api.verify.send(threadId, at))}>
              {choice === "sent" ? "Sent to the agent" : "Send to the agent"}
            </Button>
            <Button size="small" variant="quiet" onClick={() => choose(api.verify.accept(threadId, at))}>
              Accept
            </Button>
            {element && (
              <Button size="small" variant="quiet" onClick={() => openDialog(ignore)}>
                Ignore
              </Button>
            )}
          </div>
        </>
      )}
    </article>
  );
}
