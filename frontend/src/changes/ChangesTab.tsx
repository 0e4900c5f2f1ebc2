import { ChevronDown, CircleAlert, Copy, Ellipsis, FileDiff, GitMerge } from "lucide-react";
import { useEffect, useRef } from "react";
import { api, attempt, useEvent, useQuery } from "../bridge";
import type { workspace } from "../bridge/api.gen";
import type { ThreadProps } from "../shell/features";
import { Button, count, Empty, IconButton, Menu, type MenuItem, toast } from "../ui";
import { Counts } from "./Counts";
import { DiffList, type ShownFile } from "./DiffList";
import { askToCommit, askToMerge } from "./finish";
import { agentIsAtWork, type Scope, showChanges, useShown, useTurns } from "./state";
import { otherUndos, UndoButton } from "./TurnFiles";

export default function ChangesTab({ thread }: ThreadProps) {
  const turns = useTurns(thread.id);
  const { data: inRepository, reload } = useQuery(() => api.changes.inRepository(thread.id), [thread.id]);
  useEvent("changes.changed", reload);
  if (!turns || inRepository === undefined) return null;
  return <Changes thread={thread} turns={turns} inRepository={inRepository} />;
}

const pollMs = 1500;

function useFiles({ thread }: ThreadProps, scope: Scope) {
  const shownState = useRef<string>(undefined);
  const query = useQuery<ShownFile[]>(async () => {
    if (scope !== "uncommitted") return api.changes.diff(thread.id, scope === "thread" ? 0 : scope);
    shownState.current = await api.changes.fingerprint(thread.id);
    return api.changes.uncommitted(thread.id);
  }, [thread.id, scope]);
  useEvent("changes.changed", (folder) => folder === thread.folder && query.reload());
  // An editor, a terminal or an agent at work may change any file.
  useEffect(() => {
    if (scope !== "uncommitted") return;
    let shown = true;
    const look = async () => {
      const now = await api.changes.fingerprint(thread.id).catch(() => shownState.current);
      if (!shown) return;
      if (now !== shownState.current) query.reload();
      timer = setTimeout(look, pollMs);
    };
    let timer = setTimeout(look, pollMs);
    return () => {
      shown = false;
      clearTimeout(timer);
    };
  }, [thread.id, scope, query.reload]);
  return query;
}

const scopeNames = { thread: "This thread", uncommitted: "Not committed" };
const mostInMenu = 100;

interface ChangesProps extends ThreadProps {
  turns: workspace.ChangedTurn[];
  inRepository: boolean;
}

function Changes({ thread, turns, inRepository }: ChangesProps) {
  const shown = useShown(thread.id);
  const scope = shown?.scope ?? turns.at(-1)?.number ?? (inRepository ? "uncommitted" : "thread");
  const turn = turns.find((each) => each.number === scope);
  const { data: files, error } = useFiles({ thread }, scope);
  const choice = (label: string, to: Scope, hint?: string): MenuItem => ({
    label,
    hint,
    checked: scope === to,
    onSelect: () => showChanges(thread.id, to),
  });
  const total = (which: "added" | "removed") => files?.reduce((sum, file) => sum + file[which], 0) ?? 0;
  const copyEvidence = () => attempt(api.changes.copyEvidence(thread.id).then(() => toast("Copied")));
  return (
    <>
      <div className="changes-bar">
        <Menu
          trigger={
            <Button className="changes-scope" variant="quiet" title="Choose what to compare">
              <span className="truncate">{typeof scope === "number" ? turn?.title : scopeNames[scope]}</span>
              <ChevronDown aria-hidden />
            </Button>
          }
          items={[
            inRepository && choice(scopeNames.uncommitted, "uncommitted"),
            choice(scopeNames.thread, "thread"),
            turns.length > 0 && { heading: "Turns, the latest first" },
            ...turns
              .toReversed()
              .map(({ title, number, count: n, undone }) =>
                choice(
                  title.length > 60 ? `${title.slice(0, 60)}…` : title,
                  number,
                  count(n, "file") + (undone ? ", undone" : ""),
                ),
              ),
          ]}
        />
        {files && files.length > 1 && (
          <Menu
            trigger={
              <Button variant="quiet" size="small" title="Go to a file">
                {count(files.length, "file")}
                <Counts added={total("added")} removed={total("removed")} />
              </Button>
            }
            items={files
              .slice(0, mostInMenu)
              .map(({ path }) => ({ label: path, onSelect: () => showChanges(thread.id, scope, path) }))}
          />
        )}
        <span className="grow" />
        {turn && <UndoButton thread={thread} turn={turn} />}
        {inRepository && (
          <Button
            size="small"
            disabled={agentIsAtWork(thread) || (scope === "uncommitted" && files?.length === 0)}
            onClick={() => askToCommit(thread.id)}
          >
            Commit…
          </Button>
        )}
        <Menu
          align="end"
          trigger={<IconButton icon={Ellipsis} label="More for these changes" />}
          items={[
            ...(turn ? otherUndos({ thread, turn }, turns) : []),
            thread.branch !== "" && { label: "Merge back…", icon: GitMerge, onSelect: () => askToMerge(thread.id) },
            {
              label: "Copy the evidence",
              hint: "For a pull request",
              icon: Copy,
              disabled: turns.length === 0,
              onSelect: copyEvidence,
            },
          ]}
        />
      </div>
      {error && (
        <Empty icon={CircleAlert} title="The changes cannot be shown">
          {error}
        </Empty>
      )}
      {files?.length === 0 && (
        <Empty icon={FileDiff} title={scope === "uncommitted" ? "Everything is committed" : "No changes"}>
          What a turn changes shows here. Click a line's number to comment on it.
        </Empty>
      )}
      {files && files.length > 0 && (
        <DiffList
          key={`${scope} ${shown?.asked}`}
          thread={thread}
          files={files}
          turn={turn?.number}
          startAt={shown?.path}
        />
      )}
    </>
  );
}
