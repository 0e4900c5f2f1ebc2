import { useState } from "react";
import { api, attempt } from "../bridge";
import type { CardProps } from "../shell/features";
import { focusComposer } from "../shell/state";
import { Button, Card, Code, Disclosure, Patch, TextField } from "../ui";

export function QuestionCard({ entry, thread, payload }: CardProps<"question">) {
  const { title, detail, code, diffs, options, input, open, chosen } = payload;
  const [text, setText] = useState("");
  const answer = (option: string) => {
    focusComposer();
    void attempt(api.threads.answer(thread.id, entry.id, { option, text }));
  };
  const particulars = (
    <>
      {detail && <p className="muted question-detail">{detail}</p>}
      {code && <Code>{code}</Code>}
      {diffs?.map((diff, index) => (
        <Patch key={index} path={diff.path} text={diff.patch} />
      ))}
    </>
  );
  if (!open || thread.status !== "waiting") {
    const summary = (
      <>
        <span className="truncate">{title}</span>{" "}
        <span className="truncate question-answer">{chosen || "Not answered"}</span>
      </>
    );
    return <Disclosure summary={summary}>{particulars}</Disclosure>;
  }
  const primary = options.find((option) => option.primary);
  return (
    <Card title={title} tone="warn" className="question">
      {particulars}
      {input && (
        <TextField
          label={input}
          autoComplete="off"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && primary && answer(primary.id)}
        />
      )}
      <div className="card-actions">
        {options.map(({ id, label, primary }) => (
          <Button key={id} variant={primary ? "primary" : "default"} title={label} onClick={() => answer(id)}>
            <span className="truncate">{label}</span>
          </Button>
        ))}
      </div>
    </Card>
  );
}
