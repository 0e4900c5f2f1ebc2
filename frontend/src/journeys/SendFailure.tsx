import { api, attempt } from "../bridge";
import { focusComposer } from "../shell/state";
import { Button } from "../ui";

/** Asks the agent to fix what failed on a card. */
export function SendFailure({ threadId, entryId }: { threadId: string; entryId: number }) {
  const send = () => {
    // This button is about to go.
    focusComposer();
    void attempt(api.journeys.sendFailure(threadId, entryId));
  };
  return (
    <Button size="small" onClick={send}>
      Send to the agent
    </Button>
  );
}
