import { useState } from "react";
import { api } from "../bridge";
import type { workbenches } from "../bridge/api.gen";
import { Button, Dialog, Switch, TextField } from "../ui";
import { FormDialog } from "./FormDialog";
import { closeDialog, openDialog, seconds } from "./state";

export function SaveDialog({ threadId, editing }: { threadId: string; editing?: workbenches.Editing }) {
  const [login, setLogin] = useState(editing?.file.startsWith(".porthole/logins/") ?? false);
  const [gateSubmits, setGateSubmits] = useState(false);
  const [inTheWay, setInTheWay] = useState<workbenches.SaveReport>();

  async function save(field: (name: string) => string) {
    const form = { name: field("name"), description: field("description"), login, gateSubmits };
    const report = await api.recording.save(threadId, { ...form, replace: inTheWay?.exists });
    if (report.exists) setInTheWay(report);
    else openDialog(<SavedDialog report={report} />);
    return "stay";
  }

  return (
    <FormDialog
      title="Save the journey"
      description="Porthole then replays it once from a clean start, gated steps included."
      submit={inTheWay ? "Replace it" : "Save and replay"}
      danger={Boolean(inTheWay)}
      onSubmit={save}
    >
      <TextField
        label="Name"
        name="name"
        defaultValue={editing?.name}
        required
        onChange={() => setInTheWay(undefined)}
      />
      <TextField
        label="What it proves"
        name="description"
        defaultValue={editing?.description}
        placeholder="Two teas and the SUMMER code come to $18.00."
        required
      />
      <Switch
        label="Save as a login"
        hint="Agents and journeys can then sign in with it."
        checked={login}
        onChange={(checked) => {
          setLogin(checked);
          setInTheWay(undefined);
        }}
      />
      <Switch
        label="Gate every submit"
        hint="Steps that destroy or pay are gated in any case."
        checked={gateSubmits}
        onChange={setGateSubmits}
      />
      {inTheWay && (
        <p role="alert" className="tone-warn">
          {inTheWay.file} already exists.
        </p>
      )}
    </FormDialog>
  );
}

function SavedDialog({ report: { file, notes, replay, advice } }: { report: workbenches.SaveReport }) {
  const done = (
    <Button variant="primary" onClick={closeDialog}>
      Done
    </Button>
  );
  return (
    <Dialog title="Journey saved" description={file} actions={done} onClose={closeDialog}>
      <div className="journey-form">
        {replay?.failure ? (
          <p className="tone-error">It does not pass from a clean start. {replay.failure.message}</p>
        ) : (
          <p className="tone-ok">It passed from a clean start, in {seconds(replay?.ms ?? 0)}.</p>
        )}
        {advice && <p>It probably needs {advice}.</p>}
        {notes.map((note) => (
          <p key={note} className="muted small">
            {note}
          </p>
        ))}
      </div>
    </Dialog>
  );
}
