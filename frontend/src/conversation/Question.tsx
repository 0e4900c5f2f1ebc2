import { type KeyboardEvent, useState } from "react";
import { api, attempt, messageOf } from "../bridge";
import type { CardProps } from "../shell/features";
import { focusComposer } from "../shell/state";
import { Button, Card, Code, Disclosure, FormError, Patch, TextField } from "../ui";
import { Field } from "./Fields";

export function QuestionCard({ entry, thread, payload }: CardProps<"question">) {
  const { title, detail, code, diffs, options, input, fields, open, chosen } = payload;
  const [text, setText] = useState("");
  const [values, setValues] = useState(() => Object.fromEntries(fields?.map((f) => [f.name, f.default ?? []]) ?? []));
  const [refusal, setRefusal] = useState("");
  const answer = (option: string) => {
    const sent = api.threads.answer(thread.id, entry.id, { option, text, values });
    if (fields) {
      sent.then(focusComposer, (error) => setRefusal(messageOf(error)));
    } else {
      focusComposer();
      void attempt(sent);
    }
  };
  const particulars = (
    <>
      {detail && <p className={fields ? "question-detail" : "muted question-detail"}>{detail}</p>}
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
    return (
      <Disclosure summary={summary}>
        {particulars}
        {fields && (
          <p className="muted question-detail">{fields.map((field) => field.description || field.label).join("\n")}</p>
        )}
        {fields && chosen && <p className="question-detail">{chosen}</p>}
      </Disclosure>
    );
  }
  const primary = options.find((option) => option.primary);
  const submitOnEnter = ({ key, target, nativeEvent }: KeyboardEvent) => {
    if (key === "Enter" && !nativeEvent.isComposing && target instanceof HTMLInputElement && primary)
      answer(primary.id);
  };
  return (
    <Card title={title} tone="warn" className="question">
      {particulars}
      {input && (
        <TextField
          label={input}
          autoComplete="off"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={submitOnEnter}
        />
      )}
      {fields && (
        // biome-ignore lint/a11y/noStaticElementInteractions: it only hears Enter in the fields
        <div className="form" onKeyDown={submitOnEnter}>
          {fields.map((field) => (
            <Field
              key={field.name}
              field={field}
              value={values[field.name] ?? []}
              onChange={(value) => {
                setValues({ ...values, [field.name]: value });
                setRefusal("");
              }}
            />
          ))}
          <FormError text={refusal} />
        </div>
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
