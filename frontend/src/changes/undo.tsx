import { api, attempt } from "../bridge";
import type { checkpoints, workspace } from "../bridge/api.gen";
import { closeDialog, FormDialog, openDialog } from "../shell/dialogs";
import { Button, count, Dialog } from "../ui";
import { showChanges, useTurns } from "./state";

let asking = false;

/** Undoes or redoes at once, unless there is something to know or to choose first. */
export async function undo(threadId: string, request: checkpoints.Request) {
  // The second click of a double click would find nothing left to do.
  if (asking) return;
  asking = true;
  const preview = await attempt(api.changes.previewUndo(threadId, request));
  if (preview) {
    const { paths, left, doubts, data, turns } = preview;
    if (paths.length === 0) openDialog(<NothingToDo threadId={threadId} request={request} preview={preview} />);
    else if (left.length > 0 || doubts.length > 0 || data || turns.length > 1 || request.later)
      openDialog(<Confirm threadId={threadId} request={request} preview={preview} />);
    else await attempt(api.changes.undo(threadId, request, false));
  }
  asking = false;
}

interface Props {
  threadId: string;
  request: checkpoints.Request;
  preview: workspace.UndoPreview;
}

const mostListed = 50;

function Confirm({ threadId, request, preview }: Props) {
  const { paths, merged, left, doubts, data, turns } = preview;
  const verb = request.redo ? "Redo" : "Undo";
  const what = turns.length > 1 ? `${turns.length} turns` : request.paths ? "this file" : "this turn";
  return (
    <FormDialog
      title={`${verb} ${what}?`}
      description={request.redo ? "Edits made since stay." : "Your own later edits stay, and Redo brings it all back."}
      submit={left.length > 0 ? `${verb} the rest` : verb}
      onSubmit={(field) => api.changes.undo(threadId, request, field("data") !== "")}
    >
      {turns.length > 1 && (
        <p className="muted">
          From “{turns[0]}” to “{turns.at(-1)}”:
        </p>
      )}
      <ul className="file-list" aria-label="Files that change">
        {paths.slice(0, mostListed).map((path) => (
          <li key={path}>
            <span className="mono">{path}</span>
            {merged.includes(path) && <span className="muted small"> keeps its later edits</span>}
          </li>
        ))}
        {paths.length > mostListed && <li className="muted">{paths.length - mostListed} more</li>}
      </ul>
      {left.length > 0 && <LeftFiles left={left} />}
      {doubts.length > 0 && <p className="tone-warn">{doubts.join(" ")} Not every change need be this agent's.</p>}
      {data && (
        <label className="tick">
          <input type="checkbox" name="data" />
          <span>
            Also put {data} back as it was before {request.redo ? "the undo" : "the turn"}
            <span className="muted small"> All that was written since goes too. Redo can bring it back.</span>
          </span>
        </label>
      )}
    </FormDialog>
  );
}

function LeftFiles({ left }: { left: checkpoints.Left[] }) {
  return (
    <div>
      <p className="tone-warn">
        {count(left.length, "file")} {left.length === 1 ? "stays as it is" : "stay as they are"}:
      </p>
      <ul className="file-list" aria-label="Files that stay">
        {left.slice(0, mostListed).map(({ path, why }) => (
          <li key={path}>
            <span className="mono">{path}</span>
            <span className="muted">, since {why}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function NothingToDo({ threadId, request, preview }: Props) {
  const turns = useTurns(threadId) ?? [];
  const { turn, redo, later } = request;
  const closing = (act: () => unknown) => () => {
    closeDialog();
    act();
  };
  const undone = turns.find((each) => each.undo === redo);
  const canGoBack = turn && !later && !request.paths && turns.some((each) => each.number > turn && !each.undone);
  const actions = (
    <>
      <Button onClick={closeDialog}>Cancel</Button>
      {canGoBack && (
        <Button onClick={closing(() => undo(threadId, { turn, later: true }))}>Undo later turns too…</Button>
      )}
      {redo ? (
        <Button variant="primary" onClick={closing(() => showChanges(threadId, undone?.number ?? "thread"))}>
          Show what the turn changed
        </Button>
      ) : (
        <Button variant="primary" onClick={closing(() => attempt(api.changes.askToUndo(threadId, request)))}>
          Have the agent undo it
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      title={`Porthole cannot ${redo ? "redo" : "undo"} this by itself`}
      description="It never overwrites later edits, or a file that it has no copy of."
      size={canGoBack ? "medium" : undefined}
      onClose={closeDialog}
      actions={actions}
    >
      {preview.left.length > 0 && <LeftFiles left={preview.left} />}
    </Dialog>
  );
}
