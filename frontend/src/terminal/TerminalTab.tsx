import "./terminal.css";
import { MessageSquarePlus } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { api, attempt } from "../bridge";
import type { ThreadProps } from "../shell/features";
import { focusComposer } from "../shell/state";
import { Button } from "../ui";
import { sessionOf } from "./session";

export default function TerminalTab({ thread }: ThreadProps) {
  const box = useRef<HTMLDivElement>(null);
  const session = sessionOf(thread.id);
  const { terminal } = session;
  const [selected, setSelected] = useState(terminal.hasSelection());
  useEffect(() => {
    if (!box.current) return;
    const hide = session.show(box.current);
    const selection = terminal.onSelectionChange(() => setSelected(terminal.getSelection().trim() !== ""));
    // A click on the tab means to type. Someone who moves through the tabs with the arrows does not.
    const focusing = requestAnimationFrame(() => {
      if (document.activeElement?.matches("[role=tab]:not(:focus-visible)")) terminal.focus();
    });
    return () => {
      cancelAnimationFrame(focusing);
      selection.dispose();
      hide();
    };
  }, [session, terminal]);

  async function addToMessage() {
    await api.terminal.attach(thread.id, terminal.getSelection());
    terminal.clearSelection();
    focusComposer();
  }
  return (
    <div className="terminal-tab">
      <div ref={box} className="terminal-box" />
      {selected && (
        <Button size="small" variant="primary" icon={MessageSquarePlus} onClick={() => attempt(addToMessage())}>
          Add to message
        </Button>
      )}
    </div>
  );
}
