import { api, attempt } from "../bridge";
import { showsPage, useView } from "../browser/state";
import { closeDialog, openDialog } from "../shell/dialogs";
import type { ThreadProps } from "../shell/features";
import { Button, count, Dialog, toast } from "../ui";
import { DraftActions, DraftSteps } from "./Draft";
import { useDraftJourney, useWorkbench } from "./state";

async function record(threadId: string, fresh: boolean) {
  if (fresh) await api.recording.clear(threadId);
  await api.recording.record(threadId, true);
}

/** What an agent merely tried makes way. Steps that someone would miss go only if the person says so. */
async function start({ thread }: ThreadProps) {
  const { steps, handmade, editing } = await api.journeys.draft(thread.id);
  if (steps.length === 0 || (!handmade && thread.status === "idle")) return record(thread.id, true);
  const choose = (fresh: boolean) => {
    closeDialog();
    void attempt(record(thread.id, fresh));
  };
  openDialog(
    <Dialog
      title="Start a new recording?"
      description={`The draft${editing ? ` of ${editing.name}` : ""} has ${count(steps.length, "unsaved step")}, which a new recording drops.`}
      onClose={closeDialog}
      actions={
        <>
          <Button onClick={() => choose(false)}>Add to the draft</Button>
          <Button variant="primary" onClick={() => choose(true)}>
            Start fresh
          </Button>
        </>
      }
    />,
  );
}

async function stop(threadId: string) {
  await api.recording.record(threadId, false);
  if ((await api.journeys.state(threadId)).drafted > 0) toast("The steps are kept in the Journeys tab");
}

export function RecordButton({ thread }: ThreadProps) {
  const recording = useWorkbench(thread.id)?.recording ?? false;
  return (
    <Button
      className="toolbar-button journey-record"
      variant="quiet"
      aria-label="Record"
      title="Record a journey"
      aria-pressed={recording}
      onClick={() => attempt(recording ? stop(thread.id) : start({ thread }))}
    >
      <span className="record-dot" />
      <span className="toolbar-label">Record</span>
    </Button>
  );
}

export function RecordingBar({ thread }: ThreadProps) {
  return useWorkbench(thread.id)?.recording ? <RecordedSteps thread={thread} /> : null;
}

/** Its height never changes, or the page would move under the pointer with each step. */
function RecordedSteps({ thread }: ThreadProps) {
  const view = useDraftJourney(thread.id);
  const page = useView(thread.id);
  if (!view) return null;
  return (
    <section className="journey-bar" aria-label="Recording">
      <div className="journey-bar-head">
        <span className="record-dot" />
        <span className="grow truncate">
          Recording <span className="muted">{count(view.steps.length, "step")}</span>
        </span>
        <Button size="small" onClick={() => attempt(stop(thread.id))}>
          Stop recording
        </Button>
        <DraftActions threadId={thread.id} view={view} />
      </div>
      <div className="journey-bar-recent">
        {view.steps.length > 0 ? (
          <DraftSteps threadId={thread.id} view={view} />
        ) : (
          <>
            <p className="muted">Use the page as usual. Add an assertion for whatever proves that the flow worked.</p>
            {showsPage(page) && page?.profile !== "private" && (
              <Button variant="link" onClick={() => attempt(api.profiles.use(thread.id, "private"))}>
                Start without cookies and storage, as a replay does
              </Button>
            )}
          </>
        )}
      </div>
    </section>
  );
}
