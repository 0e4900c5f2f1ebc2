import { FormDialog } from "../shell/dialogs";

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
