import { useState } from "react";
import { api } from "../bridge";
import type { workspace } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import type { Fields } from "../shell/useSubmit";
import { Switch, TextField } from "../ui";
import { SavedDialog } from "./SavedDialog";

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
      description="It is then replayed once, without cookies or storage. Every step runs, even one that deletes or pays."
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
        hint="Required. Agents read it to know what the journey is for."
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
        label="Ask me before each step that submits"
        hint="An agent's replay then waits there for your yes, as it does before a step that deletes or pays."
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
