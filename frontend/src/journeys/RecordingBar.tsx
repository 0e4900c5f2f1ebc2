import { CircleDot } from "lucide-react";
import { api, attempt } from "../bridge";
import type { ThreadProps } from "../shell/features";
import { Button, count, IconButton } from "../ui";
import { DraftActions, DraftSteps } from "./Draft";
import { useDraftJourney, useWorkbench } from "./state";

export function RecordButton({ thread }: ThreadProps) {
  const recording = useWorkbench(thread.id)?.recording ?? false;
  return (
    <IconButton
      icon={CircleDot}
      label="Record"
      className={recording ? "journey-recording" : ""}
      pressed={recording}
      onClick={() => attempt(api.recording.record(thread.id, !recording))}
    />
  );
}

export function RecordingBar({ thread }: ThreadProps) {
  return useWorkbench(thread.id)?.recording ? <RecordedSteps thread={thread} /> : null;
}

/** Its height never changes, or the page would move under the pointer with each step. */
function RecordedSteps({ thread }: ThreadProps) {
  const view = useDraftJourney(thread.id);
  if (!view) return null;
  return (
    <section className="journey-bar" aria-label="Recording">
      <div className="journey-bar-head">
        <CircleDot className="tone-error" aria-hidden />
        <span className="grow truncate">
          Recording <span className="muted">{count(view.steps.length, "step")}</span>
        </span>
        <Button size="small" onClick={() => attempt(api.recording.record(thread.id, false))}>
          Stop recording
        </Button>
        <DraftActions threadId={thread.id} view={view} />
      </div>
      <div className="journey-bar-recent">
        {view.steps.length > 0 ? (
          <DraftSteps threadId={thread.id} view={view} />
        ) : (
          <p className="muted">Use the page as usual. Add a check for whatever proves that the flow worked.</p>
        )}
      </div>
    </section>
  );
}
