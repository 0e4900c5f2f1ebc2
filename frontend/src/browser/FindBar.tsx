import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { create } from "zustand";
import { api, attempt, callQueue } from "../bridge";
import type { panes } from "../bridge/api.gen";
import { IconButton } from "../ui";
import { showsPage, viewOf } from "./state";

const findId = "find";
const mostCounted = 1000;
const inOrder = callQueue();
/** The thread whose bar is open, and what was last looked for. */
const useFind = create<{ threadId?: string; text: string }>(() => ({ text: "" }));

export function openFind(threadId: string) {
  if (!showsPage(viewOf(threadId))) return;
  flushSync(() => useFind.setState({ threadId }));
  document.getElementById(findId)?.focus();
}

export function FindBar({ view }: { view: panes.View }) {
  return useFind((find) => find.threadId === view.threadId) ? <OpenFindBar view={view} /> : null;
}

function OpenFindBar({ view: { threadId, url, loading } }: { view: panes.View }) {
  const text = useFind((find) => find.text);
  const [matches, setMatches] = useState<number>();
  const find = (backwards: boolean) =>
    inOrder(async () => {
      if (useFind.getState().text !== text) return;
      if (!text) await attempt(api.browser.endFind(threadId));
      // A page that is being replaced gives no answer, and is searched again once it has loaded.
      setMatches(text ? await api.browser.find(threadId, text, backwards).catch(() => undefined) : undefined);
    });
  useEffect(() => void find(false), [text, url, loading]);
  useEffect(() => () => void inOrder(() => api.browser.endFind(threadId).catch(() => {})), [threadId]);

  const close = () => {
    useFind.setState({ threadId: undefined });
    void attempt(api.browser.focusPage(threadId));
  };
  const onKeyDown = ({ key, shiftKey, target }: KeyboardEvent) => {
    if (key === "Escape") close();
    if (key === "Enter" && target instanceof HTMLInputElement) void find(shiftKey);
  };
  return (
    <section className="find-bar" aria-label="Find" onKeyDown={onKeyDown}>
      <input
        id={findId}
        className="input"
        aria-label="Find in the page"
        placeholder="Find in the page"
        spellCheck={false}
        autoComplete="off"
        value={text}
        onFocus={(event) => event.target.select()}
        onChange={(event) => useFind.setState({ text: event.target.value })}
      />
      <span role="status" className={`grow small ${matches === 0 ? "tone-error" : "muted"}`}>
        {matches !== undefined && inWords(matches)}
      </span>
      <IconButton
        icon={ChevronUp}
        label="Previous"
        shortcut="Shift+Enter"
        disabled={!matches}
        onClick={() => find(true)}
      />
      <IconButton icon={ChevronDown} label="Next" shortcut="Enter" disabled={!matches} onClick={() => find(false)} />
      <IconButton icon={X} label="Stop finding" shortcut="Esc" onClick={close} />
    </section>
  );
}

function inWords(matches: number): string {
  if (matches > mostCounted) return `Over ${mostCounted} matches`;
  return ["No matches", "1 match"][matches] ?? `${matches} matches`;
}
