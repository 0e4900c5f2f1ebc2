import "react-diff-view/style/index.css";
import "./diff.css";
import { ChevronRight, Redo2, SquareArrowOutUpRight, Undo2 } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { type ChangeData, Diff, type GutterOptions, getChangeKey } from "react-diff-view";
import { GroupedVirtuoso } from "react-virtuoso";
import { api } from "../bridge";
import type { checkpoints, diffs } from "../bridge/api.gen";
import { openInEditor } from "../editor/FileLink";
import type { ThreadProps } from "../shell/features";
import { useSubmit } from "../shell/useSubmit";
import { Button, FormError, IconButton } from "../ui";
import { FileFacts, PathName } from "./Counts";
import { newLine, oldLine, type Piece, piecesOf } from "./pieces";
import { agentIsAtWork } from "./state";
import { undo } from "./undo";

export type ShownFile = diffs.File & { undo?: number };

interface DiffListProps extends ThreadProps {
  files: ShownFile[];
  /** The turn whose files these are, if they are of one. */
  turn?: number;
  startAt?: string;
}

/** The comment that is being written. It is kept here, since its line may be scrolled out of the list. */
interface Draft {
  path: string;
  line: string;
  text: string;
  focused?: boolean;
}

const generated = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$|\.(lock|min\.js|min\.css|map)$/;

export function DiffList({ thread, files, turn, startAt }: DiffListProps) {
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const [draft, setDraft] = useState<Draft>();
  const parsed = useMemo(() => files.map(piecesOf), [files]);
  const isOpen = (file: ShownFile) => toggled[file.path] ?? (file.path === startAt || !generated.test(file.path));
  // Each file starts with a row for its notes, so that none is without rows.
  const groups = files.map((file, index) => [
    { file, piece: undefined },
    ...(isOpen(file) ? (parsed[index] ?? []) : []).map((piece) => ({ file, piece })),
  ]);
  const rows = groups.flat();
  const first = useRef(rows.findIndex(({ file }) => file.path === startAt)).current;

  function row(index: number) {
    const { file, piece } = rows[index] ?? {};
    if (!file || !piece) return <Notes file={file} />;
    const commented = piece.hunk.changes.find((each) => draft?.path === file.path && draft.line === getChangeKey(each));
    const form = draft && commented && (
      <CommentForm {...{ thread, draft, piece }} change={commented} onClose={() => setDraft(undefined)} />
    );
    const comment = (change: ChangeData) =>
      setDraft({ path: file.path, line: getChangeKey(change), text: draft?.text ?? "" });
    return <Lines piece={piece} widgets={form ? { [draft.line]: form } : undefined} onComment={comment} />;
  }

  function head(index: number) {
    const file = files[index];
    if (!file) return null;
    const open = isOpen(file);
    const paths = file.oldPath ? [file.path, file.oldPath] : [file.path];
    const request: checkpoints.Request = file.undo ? { redo: file.undo, paths } : { turn, paths };
    const line = parsed[index]?.[0]?.around.find((change) => change.type === "insert");
    return (
      <div className="diff-head">
        <button
          type="button"
          className="disclosure grow"
          aria-expanded={open}
          title={file.path}
          onClick={() => setToggled({ ...toggled, [file.path]: !open })}
        >
          <ChevronRight aria-hidden />
          <PathName path={file.path} />
          <FileFacts file={file} undone={Boolean(file.undo)} />
        </button>
        {file.status !== "deleted" && (
          <IconButton
            icon={SquareArrowOutUpRight}
            label={`Open ${file.path} in your editor`}
            onClick={() => openInEditor(`${file.path}:${line ? newLine(line) : 1}`)}
          />
        )}
        {turn !== undefined && (
          <IconButton
            icon={file.undo ? Redo2 : Undo2}
            label={`${file.undo ? "Redo" : "Undo"} ${file.path}`}
            disabled={agentIsAtWork(thread)}
            onClick={() => undo(thread.id, request)}
          />
        )}
      </div>
    );
  }

  return (
    <GroupedVirtuoso
      className="diff-list"
      role="region"
      aria-label="Diff"
      groupCounts={groups.map((group) => group.length)}
      groupContent={head}
      itemContent={row}
      defaultItemHeight={200}
      increaseViewportBy={300}
      {...(first > 0 && { initialTopMostItemIndex: first })}
    />
  );
}

function Notes({ file }: { file?: ShownFile }) {
  const empty = file && !file.hunks && !file.oldPath && "Empty file";
  const notes = [file?.oldPath && `Was ${file.oldPath}`, file?.note ?? empty].filter(Boolean).join(". ");
  return <div className="diff-notes muted small">{notes && <p>{notes}</p>}</div>;
}

interface LinesProps {
  piece: Piece;
  widgets?: Record<string, ReactNode>;
  onComment(change: ChangeData): void;
}

const signs = { insert: "+", delete: "-", normal: " " };

function Lines({ piece, widgets, onComment }: LinesProps) {
  const hunks = useMemo(() => [piece.hunk], [piece]);
  function gutter({ change, side }: GutterOptions) {
    const removed = change.type === "delete";
    if (side === "old") return change.type !== "insert" && oldLine(change);
    return (
      <button
        type="button"
        aria-label={removed ? `Comment on removed line ${oldLine(change)}` : `Comment on line ${newLine(change)}`}
        tabIndex={change.type === "normal" ? -1 : 0}
        data-sign={signs[change.type]}
        onClick={() => onComment(change)}
      >
        {!removed && newLine(change)}
      </button>
    );
  }
  return (
    <>
      {piece.heading && <div className="diff-heading mono muted truncate">{piece.heading}</div>}
      <Diff
        viewType="unified"
        diffType="modify"
        hunks={hunks}
        tokens={piece.tokens()}
        widgets={widgets}
        renderGutter={gutter}
      />
    </>
  );
}

interface CommentFormProps extends ThreadProps {
  draft: Draft;
  piece: Piece;
  change: ChangeData;
  onClose(): void;
}

function CommentForm({ thread, draft, piece, change, onClose }: CommentFormProps) {
  const { submit, error } = useSubmit(async (field) => {
    const at = piece.around.indexOf(change);
    const lines = piece.around.slice(Math.max(0, at - 3), at + 1).map((each) => signs[each.type] + each.content);
    const removed = change.type === "delete";
    await api.changes.comment(thread.id, {
      path: draft.path,
      line: newLine(change),
      removed,
      lines,
      text: field("text"),
    });
    onClose();
  });
  return (
    <form className="diff-comment vstack" onSubmit={submit}>
      <textarea
        ref={(box) => {
          if (box && !draft.focused) box.focus();
          draft.focused = true;
        }}
        className="input"
        name="text"
        aria-label="Comment"
        placeholder="What should change here?"
        rows={2}
        defaultValue={draft.text}
        onChange={(event) => {
          draft.text = event.target.value;
        }}
        onKeyDown={(event) => {
          if (event.key === "Escape") onClose();
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
      <FormError text={error} />
      <div className="hstack">
        <Button size="small" variant="primary" type="submit">
          Add to message
        </Button>
        <Button size="small" variant="quiet" onClick={onClose}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
