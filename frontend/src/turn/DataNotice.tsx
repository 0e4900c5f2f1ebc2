import { Database } from "lucide-react";
import { useState } from "react";
import { api, attempt } from "../bridge";
import type { ThreadProps } from "../shell/features";
import { Button, Dialog } from "../ui";
import { useVerify } from "../verify/state";
import { useRounds, when } from "./rounds";
import { useTurnSetup } from "./setup";

export function DataNotice({ thread }: ThreadProps) {
  const replaying = useRounds().some(
    ({ dir, byPerson, verify, state }) =>
      dir === thread.folder && !byPerson && !verify && (state === "saving" || state === "running"),
  );
  // A comparison is many short rounds, and the notice must not blink with each.
  const comparing = useVerify(thread.id)?.comparing;
  const restores = useTurnSetup(thread.id)?.data;
  if (!replaying && !(comparing && restores)) return null;
  return (
    <div role="status" className="data-notice hstack">
      <Database className="tone-warn" aria-hidden />
      Replaying. Your data is put back afterwards, or as soon as you use the page.
    </div>
  );
}

/** Offers the snapshot of a replay that a crash kept from putting the data back. */
export function DataRecovery() {
  const [postponed, setPostponed] = useState<string[]>([]);
  const round = useRounds().find((round) => round.state === "cutShort" && !postponed.includes(round.id));
  if (!round) return null;

  const postpone = () => setPostponed([...postponed, round.id]);
  const answer = (call: Promise<void>) => {
    postpone();
    void attempt(
      call.catch((error) => {
        setPostponed((ids) => ids.filter((id) => id !== round.id));
        throw error;
      }),
    );
  };
  return (
    <Dialog
      title="A replay did not put your data back"
      description={`The data of ${round.dir} was saved ${when(round)}, for a replay that was cut short. Either choice can be undone in the Context tab.`}
      onClose={postpone}
      actions={
        <>
          <Button onClick={() => answer(api.turns.dismissSnapshot(round.id))}>Keep the present data</Button>
          <Button variant="primary" onClick={() => answer(api.turns.restoreSnapshot(round.id))}>
            Restore
          </Button>
        </>
      }
    >
      {round.data.restore && <pre className="code-block">{`${round.data.snapshot}\n${round.data.restore}`}</pre>}
    </Dialog>
  );
}
