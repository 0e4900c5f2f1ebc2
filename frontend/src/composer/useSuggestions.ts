import { useMemo } from "react";
import { api, useQuery } from "../bridge";
import type { agent } from "../bridge/api.gen";

const mostShown = 8;

export interface Suggestion {
  /** What replaces the word at the caret. */
  text: string;
  label: string;
  hint: string;
}

/** Lower is better: the name starts with the query, holds it, the path holds it, or has its letters in order. */
function rank(path: string, query: string): number {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (name.startsWith(query)) return 0;
  if (name.includes(query)) return 1;
  if (path.includes(query)) return 2;
  let at = -1;
  for (const letter of query) {
    at = path.indexOf(letter, at + 1);
    if (at < 0) return Number.POSITIVE_INFINITY;
  }
  return 3;
}

function best<T>(all: T[], nameOf: (item: T) => string, query: string): T[] {
  return all
    .map((item) => ({ item, score: rank(nameOf(item).toLowerCase(), query.toLowerCase()) }))
    .filter(({ score }) => Number.isFinite(score))
    .sort((a, b) => a.score - b.score || nameOf(a.item).length - nameOf(b.item).length)
    .slice(0, mostShown)
    .map(({ item }) => item);
}

/** Completions for the /command or @file that ends at the caret. */
export function useSuggestions(threadId: string, beforeCaret: string, commands: agent.Command[]) {
  const word = /^\/\S*$|(?<=^|\s)@\S*$/.exec(beforeCaret)?.[0] ?? "";
  const mentioning = word.startsWith("@");
  const { data: files } = useQuery(
    async () => (mentioning ? api.composer.files(threadId) : []),
    [threadId, mentioning],
  );
  const suggestions = useMemo((): Suggestion[] => {
    if (!word) return [];
    if (!mentioning) {
      return best(commands, (command) => command.name, word.slice(1)).map(({ name, description }) => ({
        text: `/${name}`,
        label: `/${name}`,
        hint: description,
      }));
    }
    return best(files ?? [], (path) => path, word.slice(1)).map((path) => ({
      text: /\s/.test(path) ? `@"${path}"` : `@${path}`,
      label: path.slice(path.lastIndexOf("/") + 1),
      hint: path,
    }));
  }, [word, mentioning, files, commands]);
  return { word, suggestions };
}
