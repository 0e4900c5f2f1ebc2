import { useState } from "react";
import { api, attempt, useQuery } from "../bridge";
import type { store } from "../bridge/api.gen";
import type { ThreadProps } from "../shell/features";
import { Button, Dialog, TextField } from "../ui";
import { ask, useSidebar } from "./actions";

const close = () => ask(undefined);

function closeAnd(call: Promise<void>) {
  close();
  void attempt(call);
}

export function SidebarDialogs() {
  const asking = useSidebar((state) => state.asking);
  if (!asking) return null;
  if (asking.to === "remove") return <RemoveProject project={asking.project} />;
  return asking.to === "rename" ? <RenameThread thread={asking.thread} /> : <DeleteThread thread={asking.thread} />;
}

const cancel = <Button onClick={close}>Cancel</Button>;

function RenameThread({ thread }: ThreadProps) {
  const [title, setTitle] = useState(thread.title);
  const rename = () => title.trim() && closeAnd(api.threads.rename(thread.id, title));
  return (
    <Dialog
      title="Rename the thread"
      onClose={close}
      actions={
        <>
          {cancel}
          <Button variant="primary" disabled={!title.trim()} onClick={rename}>
            Rename
          </Button>
        </>
      }
    >
      <TextField
        label="Title"
        hideLabel
        value={title}
        onChange={(event) => setTitle(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          rename();
        }}
      />
    </Dialog>
  );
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
      onClose={close}
      actions={
        <>
          {cancel}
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

function RemoveProject({ project }: { project: store.Project }) {
  return (
    <Dialog
      title={`Remove ${project.name}?`}
      description="Its threads are deleted. Its folder is not touched, and worktrees with uncommitted work are kept."
      onClose={close}
      actions={
        <>
          {cancel}
          <Button variant="danger" onClick={() => closeAnd(api.threads.removeProject(project.id))}>
            Remove
          </Button>
        </>
      }
    />
  );
}
