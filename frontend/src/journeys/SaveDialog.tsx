import { useState } from "react";
import { api } from "../bridge";
import type { workspace } from "../bridge/api.gen";
import { closeDialog, FormDialog, openDialog } from "../shell/dialogs";
import type { Fields } from "../shell/useSubmit";
import { ReplayOffer } from "../turn/ReplaySwitch";
import { Button, Dialog, Switch, seconds, TextField } from "../ui";

export function SaveDialog({ threadId, editing }: { threadId: string; editing?: workspace.Editing }) {
  const [login, setLogin] = useState(editing?.file.startsWith(".porthole/logins/") ?? false);
  const [gateSubmits, setGateSubmits] = useState(false);
  const [inTheWay, setInTheWay] = useState<workspace.SaveReport>();

  async function save(field: Fields) {
    const form = { name: field("name"), description: field("description"), login, gateSubmits };
    const report = await api.recording.save(threadId, { ...form, replace: inTheWay?.exists });
    if (!report.exists) return openDialog(<SavedDialog threadId={threadId} report={report} login={login} />);
    setInTheWay(report);
    return "stay";
  }

  return (
    <FormDialog
      title="Save the journey"
      description="It is then replayed once from a clean start, gates included."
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
        placeholder="Such as: two teas and a coupon come to $18.00"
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
        hint="Later replays ask before a gated step. Steps that destroy or pay are gated in any case."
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

function SavedDialog(props: { threadId: string; report: workspace.SaveReport; login: boolean }) {
  const { file, notes, replay, advice } = props.report;
  const done = (
    <Button variant="primary" autoFocus onClick={closeDialog}>
      Done
    </Button>
  );
  return (
    <Dialog
      title={props.login ? "Login saved" : "Journey saved"}
      description={file}
      actions={done}
      onClose={closeDialog}
    >
      <div className="form">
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
        {!props.login && <ReplayOffer threadId={props.threadId} />}
      </div>
    </Dialog>
  );
}
