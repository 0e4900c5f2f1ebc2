import { Check, Circle, CircleDot, RotateCw } from "lucide-react";
import { use } from "react";
import { api, attempt } from "../bridge";
import { AttachmentChip } from "../composer/AttachmentChip";
import { WithFileLinks } from "../editor/FileLink";
import { CopyButton } from "../shell/clipboard";
import { type CardProps, defineFeature } from "../shell/features";
import { fillWindow } from "../shell/state";
import { Button, Card, Code, Disclosure } from "../ui";
import { LatestMessage } from "./Conversation";
import { Markdown } from "./Markdown";
import { QuestionCard } from "./Question";
import { ToolCard } from "./ToolCard";

function MessageCard({ payload: { text, attachments, automatic } }: CardProps<"message">) {
  const body = (
    <>
      {attachments && (
        <div className="chips">
          {attachments.map((attachment, index) => (
            <AttachmentChip key={index} attachment={attachment} />
          ))}
        </div>
      )}
      {text && <p className="message-text">{text}</p>}
    </>
  );
  if (automatic) return <Disclosure summary="Porthole sent the failure back to the agent">{body}</Disclosure>;
  return (
    <article className="message vstack" aria-label="Your message">
      {body}
    </article>
  );
}

function PlanCard({ payload: { steps } }: CardProps<"plan">) {
  const done = steps.filter((step) => step.status === "completed").length;
  return (
    <Card title="Plan" detail={`${done} of ${steps.length} done`}>
      <ul className="plan">
        {steps.map(({ content, status }, index) => (
          <li key={index} className={status === "in_progress" ? undefined : "muted"}>
            {status === "completed" ? (
              <Check className="tone-ok" role="img" aria-label="done" />
            ) : status === "in_progress" ? (
              <CircleDot className="tone-accent" role="img" aria-label="in progress" />
            ) : (
              <Circle aria-hidden />
            )}
            {content}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function ProblemCard({ entry, thread, payload }: CardProps<"problem">) {
  const { title, advice, command, output, retry, over } = payload;
  const current = entry.id > use(LatestMessage);
  if (over) return <p className="notice">{title} for a while.</p>;
  return (
    <Card title={title} tone={current ? "error" : undefined}>
      <p className="muted">{advice}</p>
      {command && (
        <div className="hstack">
          <pre className="code-block grow">{command}</pre>
          <CopyButton what="the command" text={command} />
        </div>
      )}
      {output && (
        <Code className="muted">
          <WithFileLinks text={output} />
        </Code>
      )}
      {retry && current && (
        <div className="card-actions">
          <Button icon={RotateCw} onClick={() => attempt(api.threads.retry(thread.id))}>
            Retry
          </Button>
        </div>
      )}
    </Card>
  );
}

function goToQuestion() {
  fillWindow(false);
  document.querySelector<HTMLElement>(".question :is(input, button)")?.focus();
}

export default defineFeature({
  cards: {
    message: MessageCard,
    reply: ({ payload }) => <Markdown text={payload.text} />,
    thought: ({ payload }) => (
      <Disclosure summary="Thought">
        <div className="muted">
          <Markdown text={payload.text} />
        </div>
      </Disclosure>
    ),
    notice: ({ payload }) => <p className="notice">{payload.text}</p>,
    tool: ToolCard,
    plan: PlanCard,
    question: QuestionCard,
    problem: ProblemCard,
  },
  shortcuts: [
    { keys: "Ctrl+Shift+A", label: "Go to the open question", run: goToQuestion },
    { keys: "Ctrl+.", label: "Stop the agent", run: (thread) => thread && attempt(api.threads.stop(thread.id)) },
  ],
});
