import { useState } from "react";
import { api, attempt, useEvent } from "../bridge";
import { defineFeature } from "../shell/features";
import { Button, Dialog } from "../ui";

/** Asks before the window closes on an agent that is at work. */
function QuitQuestion() {
  const [working, setWorking] = useState<string[]>();
  useEvent("quit.asked", setWorking);
  if (!working) return null;
  const answer = (quit: boolean) => {
    setWorking(undefined);
    void attempt(api.quit.answer(quit));
  };
  const who = working.length === 1 ? `“${working[0]}” is` : `${working.length} threads are`;
  return (
    <Dialog
      title="Stop the work and close?"
      description={`${who} in the middle of a turn. The edits so far stay, and can be undone the next time.`}
      onClose={() => answer(false)}
      actions={
        <>
          <Button onClick={() => answer(false)}>Keep working</Button>
          <Button variant="danger" onClick={() => answer(true)}>
            Stop and close
          </Button>
        </>
      }
    />
  );
}

export default defineFeature({ overlays: [{ order: 100, component: QuitQuestion }] });
