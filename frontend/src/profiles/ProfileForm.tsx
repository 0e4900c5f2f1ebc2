import { type FormEvent, useId, useState } from "react";
import { api, messageOf } from "../bridge";
import type { browserpane } from "../bridge/api.gen";
import { Button, Dialog, Switch, TextField } from "../ui";

/** Edits a profile, or creates one if it has no name yet. */
export function ProfileForm({ profile, onClose }: { profile: browserpane.ProfileInfo; onClose(): void }) {
  const [edited, setEdited] = useState(profile);
  const [problem, setProblem] = useState("");
  const id = useId();
  const isNew = !profile.name;
  const save = (event: FormEvent) => {
    event.preventDefault();
    (isNew ? api.profiles.create(edited) : api.profiles.save(edited)).then(onClose, (error) =>
      setProblem(messageOf(error)),
    );
  };
  return (
    <Dialog
      title={isNew ? "New profile" : profile.name}
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" form={id} variant="primary" disabled={!edited.name.trim()}>
            {isNew ? "Create" : "Save"}
          </Button>
        </>
      }
    >
      <form id={id} className="vstack" onSubmit={save} onChange={() => setProblem("")}>
        {isNew && (
          <TextField
            label="Name"
            placeholder="admin"
            value={edited.name}
            onChange={(event) => setEdited({ ...edited, name: event.target.value })}
          />
        )}
        <div className="field">
          <label htmlFor={`${id}-description`}>Description</label>
          <textarea
            id={`${id}-description`}
            className="input"
            rows={3}
            placeholder="Signed in as the shop's owner"
            value={edited.description}
            onChange={(event) => setEdited({ ...edited, description: event.target.value })}
          />
          <p className="muted small">Agents choose a profile by this, and may add to it.</p>
        </div>
        <Switch
          label="Confirm before each use"
          checked={edited.confirm}
          onChange={(confirm) => setEdited({ ...edited, confirm })}
        />
        {problem && (
          <p className="tone-error" role="alert">
            {problem}
          </p>
        )}
      </form>
    </Dialog>
  );
}
