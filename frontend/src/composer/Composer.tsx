import "./composer.css";
import { ArrowUp, Clock, Paperclip, Pencil, Square, X } from "lucide-react";
import { useLayoutEffect, useRef } from "react";
import { api, attempt, useEvent } from "../bridge";
import type { store } from "../bridge/api.gen";
import { Slot, type ThreadProps } from "../shell/features";
import { focusComposer } from "../shell/state";
import { Button, IconButton } from "../ui";
import { AttachmentChip } from "./AttachmentChip";
import { AccessMenu, AgentMenus, useControls } from "./agents";
import { MessageBox } from "./MessageBox";
import { NoAgent, usePrograms } from "./programs";
import { restoreText, send, useDraft } from "./useDraft";

export function Composer({ thread }: ThreadProps) {
  const { text, attachments, queue } = useDraft(thread.id);
  const programs = usePrograms();
  const controls = useControls(thread.id);
  useEvent("files.dropped", (paths) => attempt(api.composer.attachFiles(thread.id, paths)));

  const chat = thread.kind === "chat";
  const busy = thread.status !== "idle";
  const sendable = text.trim() !== "" || attachments.length > 0;
  const onSend = () => {
    if (sendable) send(thread.id);
    focusComposer();
  };
  return (
    <div className="composer-area">
      {chat && programs && !programs.some((program) => program.installed) && <NoAgent programs={programs} />}
      <Queue thread={thread} queue={queue.filter((message) => !message.automatic)} />
      <Slot name="aboveComposer" thread={thread} />
      <div className="composer">
        <Attachments thread={thread} attachments={attachments} />
        <MessageBox thread={thread} text={text} commands={controls.commands} onSend={onSend} />
        <div className="composer-controls">
          <IconButton
            icon={Paperclip}
            label="Attach files"
            onClick={() => attempt(api.composer.chooseFiles(thread.id))}
          />
          {chat && programs && <AgentMenus thread={thread} programs={programs} controls={controls} />}
          <AccessMenu thread={thread} />
          <span className="grow" />
          {busy && (
            <Button
              className="stop"
              icon={Square}
              title="Stop (Ctrl+.)"
              onClick={() => attempt(api.threads.stop(thread.id))}
            >
              Stop
            </Button>
          )}
          {(sendable || !busy) && (
            <IconButton
              className="send"
              icon={ArrowUp}
              label={busy && chat ? "Queue" : "Send"}
              shortcut="Enter"
              disabled={!sendable}
              onClick={onSend}
            />
          )}
        </div>
      </div>
    </div>
  );
}

function Attachments({ thread, attachments }: ThreadProps & { attachments: store.Attachment[] }) {
  const box = useRef<HTMLDivElement>(null);
  const latest = attachments.at(-1)?.id;
  // The box scrolls when it is full, and a chip that is added out of sight looks like a pick that failed.
  useLayoutEffect(() => {
    if (latest) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [latest]);
  if (attachments.length === 0) return null;
  return (
    <div ref={box} className="chips">
      {attachments.map((attachment) => (
        <AttachmentChip key={attachment.id} attachment={attachment} draftOf={thread.id} />
      ))}
    </div>
  );
}

function Queue({ thread, queue }: ThreadProps & { queue: store.Message[] }) {
  if (queue.length === 0) return null;
  const takeOut = (message: store.Message) => attempt(api.composer.unqueue(thread.id, message.id ?? ""));
  const edit = async (message: store.Message) => {
    restoreText(thread.id, (await takeOut(message)) ?? "");
    focusComposer();
  };
  return (
    <ul className="queue" aria-label="Queued messages">
      {queue.map((message, index) => (
        <li key={message.id}>
          <Clock className="muted" aria-hidden />
          <span className="grow truncate">{message.text || message.attachments?.[0]?.label}</span>
          {index === 0 && thread.status === "idle" && (
            <Button variant="link" onClick={() => attempt(api.composer.resume(thread.id))}>
              Send now
            </Button>
          )}
          <IconButton icon={Pencil} label="Edit the queued message" onClick={() => edit(message)} />
          <IconButton icon={X} label="Remove the queued message" onClick={() => takeOut(message)} />
        </li>
      ))}
    </ul>
  );
}
