// A diff is cut into pieces, of which only those in view are drawn and coloured.
import { common, createLowlight } from "lowlight";
import { type ChangeData, type HunkData, type HunkTokens, markEdits, parseDiff, tokenize } from "react-diff-view";
import type { diffs } from "../bridge/api.gen";

const drawnTogether = 30;
/** More than are drawn together, since a comment or a string may span several pieces. */
const colouredTogether = drawnTogether * 8;
/** Marking the words that changed takes time, and says little of lines that were written anew. */
const mostMarked = 80;
const longestLine = 2000;

export interface Piece {
  hunk: HunkData;
  /** The hunk's header, in its first piece. */
  heading?: string;
  /** All the lines of the hunk that it is a part of. */
  around: ChangeData[];
  tokens(): HunkTokens;
}

function chunks<T>(all: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(all.length / size) }, (_, i) => all.slice(i * size, (i + 1) * size));
}

export function piecesOf(file: diffs.File): Piece[] {
  if (!file.hunks) return [];
  const [parsed] = parseDiff(`diff --git a/f b/f\nindex 1..2 100644\n--- a/f\n+++ b/f\n${file.hunks}`);
  return (parsed?.hunks ?? []).flatMap((hunk) => {
    const around = hunk.changes.map((change) =>
      change.content.length > longestLine ? { ...change, content: `${change.content.slice(0, longestLine)}…` } : change,
    );
    return chunks(around, colouredTogether).flatMap((block) => {
      let coloured: HunkTokens | undefined;
      const tokens = () => (coloured ??= colour({ ...hunk, changes: block }, file.path));
      return chunks(block, drawnTogether).map((changes) => ({
        hunk: { ...hunk, changes },
        heading: changes[0] === around[0] ? hunk.content : undefined,
        around,
        tokens,
      }));
    });
  });
}

const lowlight = createLowlight(common);
lowlight.registerAlias({ xml: ["vue", "svelte", "astro", "erb", "twig", "htm"], json: ["jsonc"] });
const refractor = { highlight: (text: string, language: string) => lowlight.highlight(language, text).children };

export const oldLine = (change: ChangeData) => (change.type === "normal" ? change.oldLineNumber : change.lineNumber);
export const newLine = (change: ChangeData) => (change.type === "normal" ? change.newLineNumber : change.lineNumber);

// The library colours a file from its first line, so the lines are moved there and their colours moved back.
function colour(hunk: HunkData, path: string): HunkTokens {
  const firstOld = hunk.changes.find((change) => change.type !== "insert");
  const firstNew = hunk.changes.find((change) => change.type !== "delete");
  const skipped = { old: firstOld ? oldLine(firstOld) - 1 : 0, new: firstNew ? newLine(firstNew) - 1 : 0 };
  const changes = hunk.changes.map((change) =>
    change.type === "normal"
      ? { ...change, oldLineNumber: oldLine(change) - skipped.old, newLineNumber: newLine(change) - skipped.new }
      : { ...change, lineNumber: change.lineNumber - (change.type === "insert" ? skipped.new : skipped.old) },
  );
  const hunks = [{ ...hunk, changes }];
  const enhancers = changes.filter((change) => change.type !== "normal").length <= mostMarked ? [markEdits(hunks)] : [];
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const tokens = lowlight.registered(language)
    ? tokenize(hunks, { highlight: true, refractor, language, enhancers })
    : tokenize(hunks, { enhancers });
  return { old: new Array(skipped.old).concat(tokens.old), new: new Array(skipped.new).concat(tokens.new) };
}
