import { Ellipsis } from "lucide-react";
import { useEffect, useRef } from "react";
import { api, attempt } from "../bridge";
import type { workspace } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import type { ThreadProps } from "../shell/features";
import { Button, count, IconButton, Menu, Section, SelectField, TextField } from "../ui";
import { addAssertion } from "./AssertionDialog";
import { SaveDialog } from "./SaveDialog";
import { StepDialog } from "./StepDialog";
import { inBrowser, useDraftJourney, useJourneyList, useWorkbench } from "./state";

interface DraftProps {
  threadId: string;
  view: workspace.DraftView;
}

export function DraftSection({ thread }: ThreadProps) {
  const view = useDraftJourney(thread.id);
  if (!view?.steps.length) return null;
  const params = Object.entries(view.params ?? {}).map(([name, value]) => `${name} = “${value}”`);
  return (
    <Section
      title={view.editing ? `Editing ${view.editing.name}` : "Draft journey"}
      description={view.editing ? view.editing.file : "What you and the agent have done since the last save."}
      actions={<DraftActions threadId={thread.id} view={view} />}
    >
      <DraftSteps threadId={thread.id} view={view} />
      {params.length > 0 && <p className="muted small">Parameters: {params.join(", ")}</p>}
    </Section>
  );
}

export function DraftActions({ threadId, view }: DraftProps) {
  const length = view.steps.length;
  const recording = useWorkbench(threadId)?.recording;
  const discard = (
    <FormDialog
      title="Discard the draft?"
      description={`It has ${count(length, "step")}.`}
      submit="Discard"
      danger
      onSubmit={() => api.recording.drop(threadId, 1, length)}
    />
  );
  const needsAssertion = (
    <FormDialog
      title="First, say what proves it"
      description="Without an assertion, a journey would pass whatever the app does. Your steps are kept."
      submit="Point at the result"
      onSubmit={() => void addAssertion(threadId)}
    />
  );
  return (
    <>
      <Button size="small" onClick={() => addAssertion(threadId)}>
        Add assertion
      </Button>
      <Button
        size="small"
        variant="primary"
        disabled={length === 0}
        onClick={() =>
          openDialog(view.asserts ? <SaveDialog threadId={threadId} editing={view.editing} /> : needsAssertion)
        }
      >
        Save…
      </Button>
      <Menu
        align="end"
        trigger={<IconButton icon={Ellipsis} label="More for the draft" />}
        items={[
          !recording && { label: "Record more steps", onSelect: () => inBrowser(api.recording.record(threadId, true)) },
          { label: "Add a step…", onSelect: () => openInsert(threadId, 0) },
          { label: "Copy steps from a journey…", onSelect: () => openDialog(<CopyDialog threadId={threadId} />) },
          {
            label: "Skip inputs whose value is empty",
            disabled: length === 0,
            onSelect: () => attempt(api.recording.skipEmptyInputs(threadId)),
          },
          "separator",
          { label: "Discard…", danger: true, disabled: length === 0, onSelect: () => openDialog(discard) },
        ]}
      />
    </>
  );
}

export function DraftSteps({ threadId, view }: DraftProps) {
  const list = useRef<HTMLOListElement>(null);
  const length = view.steps.length;
  useEffect(() => {
    if (length > 0) list.current?.scrollTo({ top: list.current.scrollHeight });
  }, [length]);
  return (
    <ol ref={list} className="journey-steps" aria-label="Recorded steps">
      {view.steps.map((step, index) => (
        <DraftStep key={index} threadId={threadId} step={step} n={index + 1} length={length} />
      ))}
    </ol>
  );
}

function DraftStep(props: { threadId: string; step: workspace.DraftStep; n: number; length: number }) {
  const { threadId, step, n, length } = props;
  const replace = (json: string) => api.recording.replace(threadId, n, json);
  const toggleGate = () => attempt(replace(JSON.stringify({ ...JSON.parse(step.json), gate: !step.gate })));
  const edit = <StepDialog title={`Edit step ${n}`} submit="Change" json={step.json} onSubmit={replace} />;
  const parameter = (
    <FormDialog
      title="Turn into a parameter"
      description="The present value becomes its default."
      submit="Make parameter"
      onSubmit={(field) => api.recording.parameterize(threadId, n, field("name").trim())}
    >
      <TextField label="Name" name="name" required />
    </FormDialog>
  );
  return (
    <li>
      <span className="journey-step-number muted">{n}</span>
      <span className={step.idle ? "grow muted" : "grow"}>
        <span className={step.check ? "tone-accent" : undefined}>{step.text}</span>
        {step.value && <span className="muted"> with “{step.value}”</span>}
        {step.took != null && <span className="muted"> took “{step.took.slice(0, 200)}”</span>}
        {step.idle && " (did nothing)"}
        {step.warning && <span className="journey-step-detail tone-warn small">{step.warning}</span>}
      </span>
      {step.gate && <span className="journey-tag">asks first</span>}
      {step.byPerson && <span className="muted small">you</span>}
      <Menu
        align="end"
        trigger={<IconButton icon={Ellipsis} label={`More for step ${n}`} />}
        items={[
          { label: "Edit…", onSelect: () => openDialog(edit) },
          { label: "Insert a step before…", onSelect: () => openInsert(threadId, n) },
          { label: "Turn into a parameter…", onSelect: () => openDialog(parameter) },
          { label: step.gate ? "Do not ask before this step" : "Ask me before this step", onSelect: toggleGate },
          "separator",
          n > 1 && { label: "Move up", onSelect: () => attempt(api.recording.move(threadId, n, n - 1)) },
          n < length && { label: "Move down", onSelect: () => attempt(api.recording.move(threadId, n, n + 1)) },
          { label: "Drop", danger: true, onSelect: () => attempt(api.recording.drop(threadId, n, n)) },
          n > 1 && {
            label: "Drop all before it",
            danger: true,
            onSelect: () => attempt(api.recording.drop(threadId, 1, n - 1)),
          },
        ]}
      />
    </li>
  );
}

function openInsert(threadId: string, n: number) {
  openDialog(
    <StepDialog
      title={n ? `Insert before step ${n}` : "Add a step"}
      description={n ? undefined : "An assertion must be true of the page as it is now."}
      submit="Add"
      json={'{"action": "expect"}'}
      onSubmit={(json) => api.recording.insert(threadId, n, json)}
    />,
  );
}

function CopyDialog({ threadId }: { threadId: string }) {
  const journeys = useJourneyList(threadId).data?.journeys.filter((journey) => journey.steps > 0) ?? [];
  const options = journeys.map(({ file, name, steps }) => ({
    value: file,
    label: `${name} (${count(steps, "step")})`,
  }));
  return (
    <FormDialog
      title="Copy steps from a journey"
      description="They go at the end of the draft, and are not run."
      submit="Copy"
      onSubmit={(field) => api.recording.copy(threadId, field("file"), Number(field("from")), Number(field("to")))}
    >
      <SelectField label="Journey" name="file" options={options} />
      <div className="hstack">
        <TextField className="grow" label="From step" name="from" type="number" min={1} placeholder="first" />
        <TextField className="grow" label="To step" name="to" type="number" min={1} placeholder="last" />
      </div>
    </FormDialog>
  );
}
