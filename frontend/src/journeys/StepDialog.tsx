import { useState } from "react";
import { api, useQuery } from "../bridge";
import type { journeys } from "../bridge/api.gen";
import { FormDialog } from "../shell/dialogs";
import { count, Disclosure, SelectField } from "../ui";
import { Field, TargetFields, unlessEmpty } from "./StepFields";
import { common, isRare, specOf, targetFields, type Written } from "./stepValues";

interface StepDialogProps {
  title: string;
  description?: string;
  submit: string;
  /** The step as it stands in a file. */
  json: string;
  onSubmit(json: string): Promise<unknown>;
}

export function StepDialog(props: StepDialogProps) {
  const { data: forms } = useQuery(() => api.journeys.forms(), []);
  return forms && <StepForm {...props} forms={forms} />;
}

/** Only what the chosen action takes. The rest is kept in the form, in case the person changes back. */
function stepFor({ action, fields, with: settings }: journeys.Form, written: Written): Written {
  const only = (from: Written, names: string[]) => Object.fromEntries(names.map((name) => [name, from[name]]));
  const names = fields.flatMap((name) => (name === "target" ? [...Object.keys(targetFields), "within"] : [name]));
  const step: Written = { action, ...only(written, [...names, ...common]) };
  if (step.with) step.with = unlessEmpty(only(step.with as Written, settings));
  // To fill with nothing empties a field.
  if (action === "fill" && !step.values) step.value ??= "";
  return step;
}

function StepForm({ json, onSubmit, forms, ...rest }: StepDialogProps & { forms: journeys.Form[] }) {
  const [first] = useState<Written>(() => JSON.parse(json));
  const [step, setStep] = useState(first);
  const form = forms.find(({ action }) => action === step.action);
  if (!form) return null;
  const { action, fields } = form;
  const change = (changed: Written) => setStep((now) => ({ ...now, ...changed }));
  const part = (name: string) => (step[name] ?? {}) as Written;
  const field = (name: string) => (
    <Field key={name} spec={specOf(action, name)} value={step[name]} onChange={(value) => change({ [name]: value })} />
  );
  const plain = [...fields.filter((name) => !["target", "to", "with", "steps"].includes(name)), ...common];
  const folded = plain.filter((name) => isRare(action, name) && first[name] === undefined);
  // A group needs steps of its own, which only a file can give it.
  const actions = forms.filter((each) => each.action !== "group" || first.steps);
  return (
    <FormDialog {...rest} size="medium" onSubmit={() => onSubmit(JSON.stringify(stepFor(form, step)))}>
      <div className="step-fields">
        <SelectField
          label="Action"
          value={action}
          options={actions.map((each) => ({ value: each.action, label: each.action }))}
          onChange={(event) => change({ action: event.target.value })}
        />
      </div>
      <div key={action} className="form">
        {fields.includes("target") && <TargetFields legend="Element" target={step} onChange={change} />}
        {fields.includes("to") && (
          <TargetFields
            legend="Drop on"
            positioned
            target={part("to")}
            onChange={(to) => change({ to: { ...part("to"), ...to } })}
          />
        )}
        <div className="step-fields">
          {plain.filter((name) => !folded.includes(name)).map(field)}
          {form.with.map((name) => (
            <Field
              key={name}
              spec={specOf(action, name)}
              value={part("with")[name]}
              onChange={(value) => change({ with: { ...part("with"), [name]: value } })}
            />
          ))}
        </div>
        {fields.includes("steps") && Array.isArray(step.steps) && (
          <p className="muted">It keeps its {count(step.steps.length, "step")}, which are edited in the file.</p>
        )}
        <Disclosure summary="More options">
          <div className="step-fields">{folded.map(field)}</div>
        </Disclosure>
      </div>
    </FormDialog>
  );
}
