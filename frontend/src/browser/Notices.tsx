import { MessageSquare, ShieldAlert, ShieldBan, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { create } from "zustand";
import { api, attempt, useQuery } from "../bridge";
import type { engine, panes } from "../bridge/api.gen";
import { Button, IconButton, TextField } from "../ui";

/** A page's alert, confirm, prompt or beforeunload. It is a bar, so that the rest of the window stays usable. */
export function PageDialog({ view, dialog }: { view: panes.View; dialog: engine.Dialog }) {
  const [value, setValue] = useState(dialog.default ?? "");
  const form = useRef<HTMLFormElement>(null);
  // A page that had the keyboard lends it to its question, and gets it back with the answer.
  const [borrowsKeyboard] = useState(() => !document.hasFocus() && !view.driver);
  useEffect(() => {
    if (!borrowsKeyboard) return;
    void attempt(api.browser.focusWindow());
    form.current?.querySelector<HTMLElement>("input, [type=submit]")?.focus();
  }, [borrowsKeyboard]);
  const answer = (accept: boolean) => {
    if (borrowsKeyboard) void attempt(api.browser.focusPage(view.threadId));
    return attempt(api.browser.answerDialog(view.threadId, accept, value));
  };
  const leaving = dialog.kind === "beforeunload";
  return (
    <form
      ref={form}
      className="page-notice"
      aria-label="The page asks"
      onSubmit={(event) => {
        event.preventDefault();
        void answer(true);
      }}
      onKeyDown={(event) => event.key === "Escape" && answer(false)}
    >
      <MessageSquare className="tone-warn" aria-hidden />
      <div className="grow vstack">
        <p className="page-notice-text" role="alert">
          <span className="muted">The page {dialog.kind === "alert" ? "says" : "asks"}: </span>
          {leaving ? "Leave? What you entered may not be saved." : dialog.message}
        </p>
        {dialog.kind === "prompt" && (
          <TextField label="Your answer" hideLabel value={value} onChange={(event) => setValue(event.target.value)} />
        )}
      </div>
      {dialog.kind !== "alert" && <Button onClick={() => answer(false)}>{leaving ? "Stay" : "Cancel"}</Button>}
      <Button type="submit" variant="primary">
        {leaving ? "Leave" : "OK"}
      </Button>
    </form>
  );
}

export function RefusedHost({ view: { refusedHost } }: { view: panes.View }) {
  if (!refusedHost) return null;
  return (
    <section className="page-notice" aria-label="Refused host">
      <ShieldBan className="tone-warn" aria-hidden />
      <p className="grow page-notice-text">
        <strong>{refusedHost}</strong> is not local, so agents and replays are kept out of it.
      </p>
      <Button onClick={() => attempt(api.browser.allowHost(refusedHost))}>Allow this host</Button>
      <IconButton icon={X} label="Keep them out" onClick={() => attempt(api.browser.dismissRefusal(refusedHost))} />
    </section>
  );
}

const useSandboxNoticeRead = create(() => false);

export function SandboxNotice() {
  const problem = useQuery(() => api.browser.sandboxProblem(), []).data;
  if (useSandboxNoticeRead() || !problem) return null;
  return (
    <section className="page-notice" aria-label="No sandbox">
      <ShieldAlert className="tone-warn" aria-hidden />
      <p className="grow page-notice-text" title={problem}>
        WebKit's sandbox cannot start here, so open only pages that you trust. <code>porthole doctor</code> says why.
      </p>
      <IconButton icon={X} label="Dismiss the sandbox notice" onClick={() => useSandboxNoticeRead.setState(true)} />
    </section>
  );
}
