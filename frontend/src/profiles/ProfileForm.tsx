import { useId, useState } from "react";
import { api } from "../bridge";
import type { browserpane } from "../bridge/api.gen";
import { FormDialog } from "../shell/dialogs";
import type { Fields } from "../shell/useSubmit";
import { Switch, TextField } from "../ui";

/** Edits a profile, or creates one if none is given. */
export function ProfileForm({ profile, onSaved }: { profile?: browserpane.ProfileInfo; onSaved(): void }) {
  const [confirm, setConfirm] = useState(profile?.confirm ?? false);
  const id = useId();
  async function save(field: Fields) {
    const edited = { name: profile?.name ?? field("name"), description: field("description"), confirm };
    await (profile ? api.profiles.save(edited) : api.profiles.create(edited));
    onSaved();
  }
  return (
    <FormDialog title={profile?.name ?? "New profile"} submit={profile ? "Save" : "Create"} onSubmit={save}>
      {!profile && <TextField label="Name" name="name" placeholder="admin" required />}
      <div className="field">
        <label htmlFor={id}>Description</label>
        <textarea
          id={id}
          name="description"
          className="input"
          rows={3}
          placeholder="Signed in as the shop's owner"
          defaultValue={profile?.description}
        />
        <p className="muted small">Agents choose a profile by this, and may add to it.</p>
      </div>
      <Switch label="Confirm before each use" checked={confirm} onChange={setConfirm} />
    </FormDialog>
  );
}
