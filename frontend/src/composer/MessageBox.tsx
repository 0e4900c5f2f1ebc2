import { type ClipboardEvent, type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { api, attempt } from "../bridge";
import type { agent } from "../bridge/api.gen";
import type { ThreadProps } from "../shell/features";
import { composerId } from "../shell/state";
import { prepare } from "./agents";
import { setText } from "./useDraft";
import { type Suggestion, useSuggestions } from "./useSuggestions";

interface MessageBoxProps extends ThreadProps {
  text: string;
  commands: agent.Command[];
  onSend(): void;
}

const arrowSteps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export function MessageBox({ thread, text, commands, onSend }: MessageBoxProps) {
  const box = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const [active, setActive] = useState(0);
  const [dismissed, setDismissed] = useState(false);
  const { word, suggestions } = useSuggestions(thread.id, dismissed ? "" : text.slice(0, caret), commands);

  useEffect(() => box.current?.focus(), []);
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "";
    if (text) box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);

  function accept(suggestion: Suggestion) {
    const before = `${text.slice(0, caret - word.length)}${suggestion.text} `;
    flushSync(() => setText(thread.id, before + text.slice(caret).replace(/^ /, "")));
    box.current?.setSelectionRange(before.length, before.length);
    setCaret(before.length);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || event.shiftKey) return;
    const chosen = suggestions[active];
    const step = arrowSteps[event.key];
    if (chosen && step) setActive((active + step + suggestions.length) % suggestions.length);
    else if (chosen && (event.key === "Enter" || event.key === "Tab")) accept(chosen);
    else if (chosen && event.key === "Escape") setDismissed(true);
    else if (event.key === "Enter") onSend();
    else return;
    event.preventDefault();
  }

  // WebKit hands over a pasted image empty, so the app reads the clipboard itself.
  function onPaste(event: ClipboardEvent) {
    if (event.clipboardData.getData("text/plain")) return;
    event.preventDefault();
    void attempt(api.composer.pasteImage(thread.id));
  }

  return (
    <>
      {suggestions.length > 0 && (
        <div id="suggestions" className="menu suggestions" role="listbox" aria-label="Suggestions">
          {suggestions.map((suggestion, index) => (
            <button
              key={suggestion.text}
              id={`suggestion-${index}`}
              type="button"
              role="option"
              tabIndex={-1}
              className="menu-item"
              aria-label={suggestion.label}
              aria-selected={index === active}
              data-highlighted={index === active || undefined}
              onPointerDown={(event) => event.preventDefault()}
              onClick={() => accept(suggestion)}
            >
              {suggestion.label} <span className="muted small truncate">{suggestion.hint}</span>
            </button>
          ))}
        </div>
      )}
      <textarea
        ref={box}
        id={composerId}
        rows={2}
        aria-label="Message"
        aria-controls={suggestions.length > 0 ? "suggestions" : undefined}
        aria-activedescendant={suggestions[active] && `suggestion-${active}`}
        placeholder={
          thread.kind === "terminal"
            ? "Leave a note in the agent's inbox…"
            : "Describe a change, or point at something on the page…"
        }
        value={text}
        onChange={({ target }) => {
          if (!text && thread.kind === "chat") prepare(thread.id);
          setText(thread.id, target.value);
          setCaret(target.selectionStart);
          setActive(0);
          setDismissed(false);
        }}
        onSelect={(event) => setCaret(event.currentTarget.selectionStart)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
    </>
  );
}
