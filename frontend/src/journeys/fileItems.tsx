import { api, attempt, messageOf } from "../bridge";
import type { workbench } from "../bridge/api.gen";
import { openInEditor } from "../editor/FileLink";
import { FormDialog, openDialog } from "../shell/dialogs";
import type { Fields } from "../shell/useSubmit";
import { count, type MenuItem, TextField, toast } from "../ui";

/** The menu items that journeys and logins have in common. */
export function fileItems(threadId: string, listed: workbench.Listed, view?: workbench.State): MenuItem[] {
  const { file, name, revision, secrets } = listed;
  const load = () => api.recording.load(threadId, file);
  const unsaved = view?.drafted ?? 0;
  const confirmLoad = (
    <FormDialog
      title="Replace the draft?"
      description={`The draft has ${count(unsaved, "unsaved step")}, which editing “${name}” replaces.`}
      submit="Replace"
      danger
      onSubmit={load}
    />
  );
  const confirmDelete = (
    <FormDialog
      title={`Delete ${name}?`}
      description={`This deletes ${file}.`}
      submit="Delete"
      danger
      onSubmit={() => api.journeys.delete(threadId, file, revision)}
    />
  );
  return [
    listed.steps > 0 && { label: "Edit steps", onSelect: () => (unsaved ? openDialog(confirmLoad) : attempt(load())) },
    { label: "Open in your editor", onSelect: () => openInEditor(file) },
    secrets.length > 0 && {
      label: "Set secrets…",
      onSelect: () => openDialog(<SecretsDialog threadId={threadId} names={secrets} />),
    },
    "separator",
    { label: "Delete…", danger: true, onSelect: () => openDialog(confirmDelete) },
  ];
}

function SecretsDialog({ threadId, names }: { threadId: string; names: string[] }) {
  async function save(field: Fields) {
    const saving = names.filter(field).map((name) => api.journeys.setSecret(threadId, name, field(name)));
    await Promise.all(saving).catch((error) => toast(`Kept only until Porthole quits: ${messageOf(error)}`, "error"));
  }
  return (
    <FormDialog
      title="Secrets"
      description="They go in your system keyring, and no agent sees them. An empty field keeps what is there."
      submit="Save"
      onSubmit={save}
    >
      {names.map((name) => (
        <TextField key={name} label={name} name={name} type="password" autoComplete="off" />
      ))}
    </FormDialog>
  );
}
