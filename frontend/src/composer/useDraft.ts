import { useEffect, useState } from "react";
import { create } from "zustand";
import { api, attempt, callQueue, useEvent } from "../bridge";
import type { store } from "../bridge/api.gen";

// What is typed lives here, by thread; the app's copy follows it, for the next start.
const useTexts = create<Record<string, string>>(() => ({}));
const unsaved = new Set<string>();
// A late save must not bring back a message that was sent.
const inOrder = callQueue();

function textOf(threadId: string): string {
  return useTexts.getState()[threadId] ?? "";
}

export function setText(threadId: string, text: string) {
  useTexts.setState({ [threadId]: text });
  if (unsaved.has(threadId)) return;
  unsaved.add(threadId);
  void inOrder(() => {
    unsaved.delete(threadId);
    return attempt(api.composer.setText(threadId, textOf(threadId)));
  });
}

/** Puts text back in the box, in front of what has been typed since. */
export function restoreText(threadId: string, text: string) {
  setText(threadId, [text, textOf(threadId)].filter(Boolean).join("\n"));
}

export function send(threadId: string) {
  const text = textOf(threadId);
  useTexts.setState({ [threadId]: "" });
  void attempt(
    inOrder(() => api.composer.send(threadId, text)).then(
      () => setText(threadId, textOf(threadId)),
      (error) => {
        restoreText(threadId, text);
        throw error;
      },
    ),
  );
}

export function useDraft(threadId: string): store.Draft {
  const [draft, setDraft] = useState<store.Draft>({ text: "", attachments: [], queue: [], revision: -1 });
  const keep = (next: store.Draft) => setDraft((now) => (next.revision > now.revision ? next : now));
  useEvent("draft.changed", (change) => change.threadId === threadId && keep(change.draft));
  useEffect(() => {
    void attempt(api.composer.draft(threadId)).then((stored) => {
      if (!stored) return;
      keep(stored);
      useTexts.setState((texts) => ({ [threadId]: texts[threadId] ?? stored.text }));
    });
  }, [threadId]);
  return { ...draft, text: useTexts((texts) => texts[threadId] ?? "") };
}
