import { Ellipsis, History, Redo2, Undo2 } from "lucide-react";
import type { workspace } from "../bridge/api.gen";
import type { ThreadProps } from "../shell/features";
import { Button, count, IconButton, Menu, type MenuItem } from "../ui";
import { FileFacts, PathName } from "./Counts";
import { agentIsAtWork, showChanges, useTurns } from "./state";
import { undo } from "./undo";

type TurnProps = ThreadProps & { turn: workspace.ChangedTurn };

/** The head of a turn's card. */
export function TurnFiles({ thread, number }: ThreadProps & { number: number }) {
  const turns = useTurns(thread.id) ?? [];
  const turn = turns.find((each) => each.number === number);
  if (!turn) return null;
  const more = turn.count - turn.files.length;
  const others = otherUndos({ thread, turn }, turns);
  return (
    <div className="turn-files">
      <div className="card-head">
        <h3>{count(turn.count, "file")} changed</h3>
        <span className="muted grow">{turn.undone ? "Undone" : turn.undo > 0 && "Partly undone"}</span>
        <UndoButton thread={thread} turn={turn} />
        {others.length > 0 && (
          <Menu align="end" trigger={<IconButton icon={Ellipsis} label="More for this turn" />} items={others} />
        )}
      </div>
      {turn.files.map((file) => (
        <button
          key={file.path}
          type="button"
          className="turn-file"
          title={`Review ${file.path}`}
          data-undone={file.undo > 0}
          onClick={() => showChanges(thread.id, number, file.path)}
        >
          <PathName path={file.path} />
          <FileFacts file={file} />
        </button>
      ))}
      {more > 0 && (
        <button type="button" className="turn-file muted" onClick={() => showChanges(thread.id, number)}>
          {more} more
        </button>
      )}
    </div>
  );
}

export function UndoButton({ thread, turn }: TurnProps) {
  return (
    <Button
      size="small"
      variant="quiet"
      icon={turn.undone ? Redo2 : Undo2}
      disabled={agentIsAtWork(thread)}
      title={agentIsAtWork(thread) ? "Press Stop first, or let the agent finish" : undefined}
      onClick={() => undo(thread.id, turn.undone ? { redo: turn.undo } : { turn: turn.number })}
    >
      {turn.undone ? "Redo" : "Undo"}
    </Button>
  );
}

/** What can be done with a turn besides its own button. */
export function otherUndos({ thread, turn }: TurnProps, turns: workspace.ChangedTurn[]): MenuItem[] {
  const disabled = agentIsAtWork(thread);
  return [
    turns.some((later) => later.number > turn.number && !later.undone) && {
      label: "Go back to before this turn…",
      icon: History,
      disabled,
      onSelect: () => undo(thread.id, { turn: turn.number, later: true }),
    },
    turn.undo > 0 &&
      !turn.undone && {
        label: "Redo its last undo",
        icon: Redo2,
        disabled,
        onSelect: () => undo(thread.id, { redo: turn.undo }),
      },
  ].filter(Boolean);
}
