import { useState } from "react";
import { api, attempt, messageOf } from "../bridge";
import type { workspace, worktree } from "../bridge/api.gen";
import { WithFileLinks } from "../editor/FileLink";
import { closeDialog, FormDialog, openDialog } from "../shell/dialogs";
import { Button, Code, count, Dialog, toast } from "../ui";
import { FileFacts, PathName } from "./Counts";

/** Keeps a dialog open on a failure, with all that git and its hooks printed. */
function useGit() {
  const [failure, setFailure] = useState("");
  const run = (call: Promise<void>) => {
    setFailure("");
    return call.catch((error) => {
      setFailure(messageOf(error));
      return "stay";
    });
  };
  const shown = failure && (
    <div role="alert" ref={(alert) => alert?.scrollIntoView({ block: "nearest" })}>
      <Code className="git-failure">
        <WithFileLinks text={failure} />
      </Code>
    </div>
  );
  return [run, shown] as const;
}

export async function askToCommit(threadId: string) {
  const draft = await attempt(api.changes.draftCommit(threadId));
  if (draft?.files.length) openDialog(<Commit threadId={threadId} draft={draft} />);
  else if (draft) toast("Everything is committed");
}

function Commit({ threadId, draft }: { threadId: string; draft: workspace.CommitDraft }) {
  const [run, failure] = useGit();
  const [leftOut, setLeftOut] = useState(new Set<string>());
  const chosen = draft.files.map((file) => file.path).filter((path) => !leftOut.has(path));
  const toggle = (path: string) =>
    setLeftOut(new Set(leftOut.has(path) ? [...leftOut].filter((each) => each !== path) : [...leftOut, path]));
  return (
    <FormDialog
      title={draft.branch ? `Commit to ${draft.branch}` : "Commit"}
      description="Your own git makes the commit, and runs your hooks."
      size="medium"
      submit={`Commit ${count(chosen.length, "file")}`}
      onSubmit={(field) => run(api.changes.commit(threadId, field("message"), chosen))}
    >
      <textarea
        className="input"
        name="message"
        aria-label="Commit message"
        rows={4}
        defaultValue={draft.message}
        onKeyDown={(event) => event.ctrlKey && event.key === "Enter" && event.currentTarget.form?.requestSubmit()}
      />
      <div className="file-list commit-files">
        {draft.files.map((file) => (
          <label key={file.path} className="turn-file">
            <input
              type="checkbox"
              aria-label={file.path}
              checked={!leftOut.has(file.path)}
              onChange={() => toggle(file.path)}
            />
            <PathName path={file.path} />
            <FileFacts file={file} />
          </label>
        ))}
      </div>
      {failure}
    </FormDialog>
  );
}

export async function askToMerge(threadId: string) {
  const merge = await attempt(api.changes.planMerge(threadId));
  if (merge) openDialog(<Merge threadId={threadId} merge={merge} />);
}

function Merge({ threadId, merge }: { threadId: string; merge: worktree.Merge }) {
  const { branch, into, commits, conflicts, uncommitted } = merge;
  const [run, failure] = useGit();
  if (commits.length === 0) {
    return (
      <Dialog
        title="Nothing to merge yet"
        description={`${into} has every commit of ${branch}.${uncommitted > 0 ? " Commit this worktree's changes first." : ""}`}
        onClose={closeDialog}
        actions={
          uncommitted > 0 ? (
            <Button variant="primary" onClick={() => askToCommit(threadId)}>
              Commit…
            </Button>
          ) : (
            <Button onClick={closeDialog}>OK</Button>
          )
        }
      />
    );
  }
  if (conflicts.length > 0) {
    return (
      <FormDialog
        title={`This branch conflicts with ${into}`}
        description={`Nothing was changed. Merge ${into} into this worktree and resolve these files there, then merge again.`}
        submit="Have the agent resolve them"
        onSubmit={() => api.changes.askToResolve(threadId)}
      >
        <Lines label="Conflicts" lines={conflicts} className="mono" />
      </FormDialog>
    );
  }
  return (
    <FormDialog
      title={`Merge ${branch} into ${into}?`}
      description={`${count(commits.length, "commit")} will go into the project's own folder, through your git and hooks.`}
      submit="Merge"
      onSubmit={() => run(api.changes.merge(threadId))}
    >
      <Lines label="Commits" lines={commits} />
      {uncommitted > 0 && <p className="tone-warn">Not committed, and so left here: {count(uncommitted, "file")}.</p>}
      {failure}
    </FormDialog>
  );
}

function Lines({ label, lines, className = "" }: { label: string; lines: string[]; className?: string }) {
  return (
    <ul className={`file-list ${className}`} aria-label={label}>
      {lines.map((line, index) => (
        <li key={index}>{line}</li>
      ))}
    </ul>
  );
}
