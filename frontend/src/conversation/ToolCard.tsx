import type { agent } from "../bridge/api.gen";
import { WithFileLinks } from "../editor/FileLink";
import type { CardProps } from "../shell/features";
import { Code, Disclosure, Patch, Spinner } from "../ui";

function Edits({ diffs, done }: { diffs: agent.Diff[]; done: boolean }) {
  const names = new Set(diffs.map((diff) => diff.path.split("/").at(-1)));
  const total = (count: "added" | "removed") => diffs.reduce((sum, diff) => sum + diff[count], 0);
  return (
    <>
      {done ? "Edited" : "Edit"} <span className="mono truncate">{[...names].join(", ")}</span>{" "}
      {total("added") > 0 && <span className="tone-ok">+{total("added")}</span>}{" "}
      {total("removed") > 0 && <span className="tone-error">−{total("removed")}</span>}
    </>
  );
}

/** Agents often wrap a tool's output in a Markdown fence. */
function unfenced(output: string): string {
  return /^(`{3,})\w*\n([\s\S]*?)\n?\1\s*$/.exec(output)?.[2] ?? output;
}

export function ToolCard({ thread, payload: { title, status, command, output, diffs } }: CardProps<"tool">) {
  // A call that waits for the person is not running, and may wait for hours.
  const running = (status === "pending" || status === "in_progress") && thread.status !== "waiting";
  const summary = (
    <>
      {diffs?.length ? (
        <Edits diffs={diffs} done={status === "completed"} />
      ) : (
        <span className="truncate">{title.replace(/^`(.*)`$/, "$1")}</span>
      )}
      {running && <Spinner label="running" />}
      {status === "failed" && <span className="tone-error"> failed</span>}
      {status === "stopped" && <span> (stopped)</span>}
    </>
  );
  return (
    <Disclosure summary={summary}>
      {command && <pre className="code-block">$ {command}</pre>}
      {diffs?.map((diff, index) => (
        <Patch key={index} path={diff.path} text={diff.patch} />
      ))}
      {output && (
        <Code>
          <WithFileLinks text={unfenced(output)} />
        </Code>
      )}
      {!command && !output && !diffs?.length && <p className="muted">{title}</p>}
    </Disclosure>
  );
}
