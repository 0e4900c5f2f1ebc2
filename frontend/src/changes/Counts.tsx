import type { diffs } from "../bridge/api.gen";

export function Counts({ added, removed }: Pick<diffs.File, "added" | "removed">) {
  return (
    <span className="line-counts">
      {added > 0 && <span className="tone-ok">+{added}</span>}
      {removed > 0 && <span className="tone-error">−{removed}</span>}
    </span>
  );
}

const statusWords = { added: "new", deleted: "deleted", renamed: "renamed", modified: "" };

/** What became of a file, in a word and two numbers. */
export function FileFacts({ file, undone }: { file: diffs.File; undone?: boolean }) {
  return (
    <>
      <span className="muted small file-status">{undone ? "undone" : statusWords[file.status]}</span>
      <Counts {...file} />
    </>
  );
}

/** A path that loses its folders first when it is too long. */
export function PathName({ path }: { path: string }) {
  const name = path.lastIndexOf("/") + 1;
  return (
    <span className="mono path-name">
      <span className="muted truncate">{path.slice(0, name)}</span>
      <span className="truncate">{path.slice(name)}</span>
    </span>
  );
}
