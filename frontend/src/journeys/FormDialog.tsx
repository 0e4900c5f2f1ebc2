import { type ReactNode, useId, useState } from "react";
import { messageOf } from "../bridge";
import { Button, Dialog, Spinner } from "../ui";
import { closeDialog } from "./state";

interface FormDialogProps {
  title: string;
  description?: ReactNode;
  submit: string;
  danger?: boolean;
  size?: "small" | "medium";
  children?: ReactNode;
  /** The dialog closes when this resolves, unless it gives "stay". An error is shown in it, and nothing typed is lost. */
  onSubmit(field: (name: string) => string): Promise<unknown> | undefined;
}

export function FormDialog({ title, description, submit, danger, size, children, onSubmit }: FormDialogProps) {
  const id = useId();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState("");

  async function send(form: HTMLFormElement) {
    const data = new FormData(form);
    setBusy(true);
    setError("");
    try {
      if ((await onSubmit((name) => String(data.get(name) ?? ""))) !== "stay") closeDialog();
    } catch (failure) {
      setError(messageOf(failure));
    }
    setBusy(false);
  }

  const actions = (
    <>
      {busy && <Spinner />}
      <Button onClick={closeDialog}>Cancel</Button>
      <Button type="submit" form={id} variant={danger ? "danger" : "primary"} disabled={busy}>
        {submit}
      </Button>
    </>
  );
  return (
    <Dialog title={title} description={description} size={size} actions={actions} onClose={closeDialog}>
      <form
        id={id}
        className="journey-form"
        onSubmit={(event) => {
          event.preventDefault();
          void send(event.currentTarget);
        }}
      >
        {children}
        {error && (
          <p role="alert" className="tone-error">
            {error}
          </p>
        )}
      </form>
    </Dialog>
  );
}

interface StepDialogProps {
  title: string;
  description?: string;
  submit: string;
  json: string;
  onSubmit(json: string): Promise<unknown>;
}

/** Edits a step as it stands in a file. */
export function StepDialog({ json, onSubmit, ...rest }: StepDialogProps) {
  return (
    <FormDialog {...rest} size="medium" onSubmit={(field) => onSubmit(field("step"))}>
      <textarea name="step" aria-label="Step" className="input mono" rows={5} spellCheck={false} defaultValue={json} />
    </FormDialog>
  );
}

interface SelectFieldProps {
  label: string;
  name: string;
  options: { value: string; label: string }[];
}

export function SelectField({ label, name, options }: SelectFieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} name={name} className="input">
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </div>
  );
}
