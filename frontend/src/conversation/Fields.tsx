import { useId } from "react";
import type { agent } from "../bridge/api.gen";
import { Button, TextField } from "../ui";

interface FieldProps {
  field: agent.Field;
  value: string[];
  onChange(value: string[]): void;
}

/** One field of an agent's question. */
export function Field({ field, value, onChange }: FieldProps) {
  const group = useId();
  const { label, description, choices, multiple, required, secret } = field;
  if (!choices) {
    return (
      <TextField
        label={label}
        hint={description}
        type={secret ? "password" : "text"}
        autoComplete="off"
        aria-required={required}
        value={value[0] ?? ""}
        onChange={(event) => onChange([event.target.value])}
      />
    );
  }
  const toggle = (choice: string) => {
    const others = multiple ? value.filter((each) => each !== choice) : [];
    onChange(value.includes(choice) ? others : [...others, choice]);
  };
  return (
    <fieldset className="choices">
      <legend>{label}</legend>
      {description && <p className="muted question-detail">{description}</p>}
      {choices.map((choice, index) => (
        <label key={index}>
          <input
            type={multiple ? "checkbox" : "radio"}
            name={group}
            checked={value.includes(choice.value)}
            onChange={() => toggle(choice.value)}
          />
          <span>
            {choice.name} {choice.description && <span className="muted small">{choice.description}</span>}
          </span>
        </label>
      ))}
      {!multiple && !required && value.length > 0 && (
        <Button variant="link" size="small" onClick={() => onChange([])}>
          Clear the choice
        </Button>
      )}
    </fieldset>
  );
}
