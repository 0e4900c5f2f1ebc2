import { api, attempt, useQuery } from "../bridge";
import type { store, threads } from "../bridge/api.gen";
import { closeDialog, FormDialog, openDialog } from "../shell/dialogs";
import type { ThreadProps } from "../shell/features";
import { Button, Dialog, TextField } from "../ui";

export function askToRename(thread: threads.Thread) {
  openDialog(
    <FormDialog
      title="Rename the thread"
      submit="Rename"
      onSubmit={(field) => api.threads.rename(thread.id, field("title"))}
    >
      <TextField label="Title" hideLabel name="title" defaultValue={thread.title} required />
    </FormDialog>,
  );
}

export function askToRemove(project: store.Project) {
  openDialog(
    <FormDialog
      title={`Remove ${project.name}?`}
      description="Its threads are deleted. Its folder is not touched, and worktrees with uncommitted work are kept."
      submit="Remove"
      danger
      onSubmit={() => api.threads.removeProject(project.id)}
    />,
  );
}

export function askToDelete(thread: threads.Thread) {
  openDialog(<DeleteThread thread={thread} />);
}

function closeAnd(call: Promise<void>) {
  closeDialog();
  void attempt(call);
}

function DeleteThread({ thread }: ThreadProps) {
  const { data: unsaved, error } = useQuery(() => api.threads.unsavedWork(thread.id), [thread.id]);
  if (!unsaved && !error) return null;
  const risk = error ?? unsaved?.join("\n");
  const remove = () => closeAnd(api.threads.delete(thread.id));
  return (
    <Dialog
      title={`Delete “${thread.title}”?`}
      size={risk ? "medium" : "small"}
      description={
        risk
          ? `Its worktree, ${thread.folder}, has work that is not committed:`
          : `Its conversation and pictures are deleted${thread.branch ? ", and so is its worktree. Commits stay on their branch." : ". Your files are not touched."}`
      }
      onClose={closeDialog}
      actions={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          {risk && <Button onClick={remove}>Delete, keep the worktree</Button>}
          <Button variant="danger" onClick={risk ? () => closeAnd(api.threads.discard(thread.id)) : remove}>
            {risk ? "Delete and discard the work" : "Delete"}
          </Button>
        </>
      }
    >
      {risk && <pre className="code-block">{risk}</pre>}
    </Dialog>
  );
}
