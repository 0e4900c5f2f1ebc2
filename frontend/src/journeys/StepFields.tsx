import { Plus } from "lucide-react";
import { useId, useState } from "react";
import { Button, Menu, SelectField, TextField } from "../ui";
import { type FieldSpec, fromText, specOf, targetFields, toText, type Written } from "./stepValues";

export function Field({ spec, value, onChange }: { spec: FieldSpec; value: unknown; onChange(value: unknown): void }) {
  const { label, kind, choices } = spec;
  if (choices) {
    // A file may spell out the default, or hold a placeholder.
    const all = choices.some(([, known]) => known === value) ? choices : [...choices, [String(value), value] as const];
    return (
      <SelectField
        label={label}
        value={all.findIndex(([, known]) => known === value)}
        options={all.map(([name], index) => ({ value: String(index), label: name }))}
        onChange={(event) => onChange(all[Number(event.target.value)]?.[1])}
      />
    );
  }
  if (kind === "flag") {
    return (
      <label className="hstack">
        <input
          type="checkbox"
          checked={value === true}
          onChange={(event) => onChange(event.target.checked || undefined)}
        />
        {label}
      </label>
    );
  }
  return <TypedField spec={spec} value={value} onChange={onChange} />;
}

function TypedField(props: { spec: FieldSpec; value: unknown; onChange(value: unknown): void }) {
  const { spec, onChange } = props;
  const id = useId();
  const [first] = useState(() => toText(props.value, spec));
  const shared = {
    placeholder: spec.placeholder,
    defaultValue: first,
    onChange: ({ target }: { target: { value: string } }) => onChange(fromText(target.value, spec)),
  };
  // A field of one line would drop the line breaks.
  if ((!spec.kind || spec.kind === "number") && !first.includes("\n")) {
    return <TextField label={spec.label} type={spec.kind ?? "text"} step="any" autoComplete="off" {...shared} />;
  }
  return (
    <div className="field step-wide">
      <label htmlFor={id}>{spec.label}</label>
      <textarea id={id} className="input" rows={2} spellCheck={false} {...shared} />
    </div>
  );
}

interface TargetProps {
  legend: string;
  target: Written;
  /** Adds X and Y, for where a drag ends. */
  positioned?: boolean;
  onChange(change: Written): void;
}

export const unlessEmpty = (written: Written) =>
  Object.values(written).some((value) => value !== undefined) ? written : undefined;

/** The conditions that a target has, and a menu of the others. */
export function TargetFields({ legend, target, positioned, onChange }: TargetProps) {
  const specs = positioned ? { ...targetFields, x: specOf("", "x"), y: specOf("", "y") } : targetFields;
  const [shown, setShown] = useState(() => {
    const present = [...Object.keys(specs), "within"].filter((name) => target[name] !== undefined);
    return present.length > 0 ? present : ["text"];
  });
  const within = (target.within ?? {}) as Written;
  const others = [...Object.entries(specs), ["within", { label: "Inside another element" }] as const]
    .filter(([name]) => !shown.includes(name))
    .map(([name, { label }]) => ({ label, onSelect: () => setShown([...shown, name]) }));
  return (
    <fieldset className="step-target step-wide">
      <legend className="muted small">{legend}</legend>
      <div className="step-fields">
        {shown.map((name) => {
          const spec = specs[name];
          return (
            spec && (
              <Field key={name} spec={spec} value={target[name]} onChange={(value) => onChange({ [name]: value })} />
            )
          );
        })}
        {shown.includes("within") && (
          <TargetFields
            legend="Inside"
            target={within}
            onChange={(change) => onChange({ within: unlessEmpty({ ...within, ...change }) })}
          />
        )}
      </div>
      {others.length > 0 && (
        <Menu
          items={others}
          trigger={
            <Button size="small" variant="quiet" icon={Plus} aria-label={`${legend}: add a condition`}>
              Add a condition
            </Button>
          }
        />
      )}
    </fieldset>
  );
}
