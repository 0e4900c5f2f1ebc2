import { Check, CircleAlert, CircleDashed, CirclePause, Ellipsis, type LucideIcon, Play, X } from "lucide-react";
import { useState } from "react";
import { api, attempt } from "../bridge";
import type { workbench, workspace } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import type { ThreadProps } from "../shell/features";
import {
  Button,
  count,
  IconButton,
  Menu,
  Row,
  Section,
  SelectField,
  Spinner,
  seconds,
  TextField,
  type Tone,
} from "../ui";
import { fileItems } from "./fileItems";
import { inBrowser, useJourneyList, useWorkbench } from "./state";

export const marks: Record<string, { icon: LucideIcon; tone: Tone }> = {
  passed: { icon: Check, tone: "ok" },
  failed: { icon: X, tone: "error" },
  error: { icon: CircleAlert, tone: "warn" },
};

export function JourneyList({ thread }: ThreadProps) {
  const { data: list, error } = useJourneyList(thread.id);
  const view = useWorkbench(thread.id);
  const [runningAll, setRunningAll] = useState(false);

  async function runAll() {
    setRunningAll(true);
    await attempt(api.journeys.runAll(thread.id));
    setRunningAll(false);
  }

  const actions = list?.journeys.some((journey) => !journey.disabled) && (
    <Button size="small" icon={Play} disabled={runningAll || Boolean(view?.replaying)} onClick={runAll}>
      Run all
    </Button>
  );
  return (
    <Section title="Journeys" actions={actions}>
      {error && <p className="tone-error">{error}</p>}
      {list?.journeys.length === 0 && (
        <p className="muted">
          None yet. Press Record in the browser and go through a flow, or ask the agent to try one and save it.
        </p>
      )}
      {list?.journeys.map((journey) => (
        <JourneyRow key={journey.file} threadId={thread.id} journey={journey} list={list} view={view} />
      ))}
    </Section>
  );
}

interface JourneyProps {
  threadId: string;
  journey: workbench.Listed;
  list: workspace.List;
}

function JourneyRow({ threadId, journey, list, view }: JourneyProps & { view?: workbench.State }) {
  const { file, name, last, problem, gates, digest, disabled } = journey;
  const status = problem ? "error" : last?.status;
  const approved = list.approved.includes(digest);
  const busy = Boolean(view?.replaying);
  const about = journey.description || count(journey.steps, "step");
  const hasChoices = Object.keys(journey.params ?? {}).length > 0 || list.logins.length > 0;
  return (
    <Row
      title={name}
      detail={
        problem ?? last?.message ?? (gates.length ? `${about} · asks before ${count(gates.length, "step")}` : about)
      }
      {...(marks[status ?? ""] ?? { icon: disabled ? CirclePause : CircleDashed })}
    >
      {disabled && <span className="journey-tag">disabled</span>}
      {view?.replaying?.file === file ? (
        <Spinner label={`Replaying ${name}`} />
      ) : (
        last && <span className="muted small journey-last">{lastResult(last)}</span>
      )}
      <IconButton
        icon={Play}
        label={`Replay ${name}`}
        disabled={busy || Boolean(problem)}
        onClick={() => inBrowser(api.journeys.watch(threadId, file, {}, ""))}
      />
      <Menu
        align="end"
        trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} />}
        items={[
          !problem &&
            hasChoices && {
              label: "Replay with…",
              disabled: busy,
              onSelect: () => openDialog(<ReplayWith threadId={threadId} journey={journey} list={list} />),
            },
          !problem && {
            label: "Mend",
            hint: "Go through it a step at a time",
            disabled: busy,
            onSelect: () => inBrowser(api.mending.start(threadId, file, last?.step ?? 0)),
          },
          gates.length > 0 && {
            label: "Replay after turns without asking",
            hint: gates.map((gate) => gate.step).join(", "),
            checked: approved,
            onSelect: () => attempt(api.journeys.approve(threadId, digest, !approved)),
          },
          journey.steps > 0 &&
            !journey.foreign && {
              label: disabled ? "Enable" : "Disable",
              hint: disabled ? undefined : "It then runs only when it is named",
              onSelect: () => attempt(api.journeys.setDisabled(threadId, file, journey.revision, !disabled)),
            },
          ...fileItems(threadId, journey, view),
        ]}
      />
    </Row>
  );
}

function lastResult({ status, ms }: workbench.LastResult) {
  return status === "error" ? "could not run" : `${status} · ${seconds(ms)}`;
}

function ReplayWith({ threadId, journey, list }: JourneyProps) {
  const params = Object.entries(journey.params ?? {});
  const logins = list.logins.map(({ name }) => ({ value: name, label: name }));
  return (
    <FormDialog
      title={`Replay ${journey.name}`}
      submit="Replay"
      onSubmit={(field) => {
        const values = Object.fromEntries(params.map(([name]) => [name, field(`param.${name}`)]));
        void inBrowser(api.journeys.watch(threadId, journey.file, values, field("login")));
      }}
    >
      {params.map(([name, value]) => (
        <TextField key={name} label={name} name={`param.${name}`} defaultValue={value} />
      ))}
      {logins.length > 0 && (
        <SelectField
          label="Signed in as"
          name="login"
          options={[{ value: "", label: "As it is written" }, ...logins]}
        />
      )}
    </FormDialog>
  );
}
