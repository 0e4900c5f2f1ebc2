import "./controls.css";
import { Switch as RadixSwitch } from "radix-ui";
import { type ComponentProps, type ReactNode, useId } from "react";

interface TextFieldProps extends ComponentProps<"input"> {
  label: string;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  hint?: ReactNode;
}

export function TextField({ label, hideLabel, hint, className = "", ...rest }: TextFieldProps) {
  const id = useId();
  return (
    <div className={`field ${className}`}>
      {!hideLabel && <label htmlFor={id}>{label}</label>}
      <input id={id} className="input" aria-label={hideLabel ? label : undefined} spellCheck={false} {...rest} />
      {hint && <p className="muted small">{hint}</p>}
    </div>
  );
}

interface SwitchProps {
  label: string;
  hint?: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

export function Switch({ label, hint, checked, disabled, onChange }: SwitchProps) {
  const id = useId();
  return (
    <div className="switch-row">
      <div className="grow">
        <label htmlFor={id}>{label}</label>
        {hint && <p className="muted small">{hint}</p>}
      </div>
      <RadixSwitch.Root id={id} className="switch" checked={checked} disabled={disabled} onCheckedChange={onChange}>
        <RadixSwitch.Thumb className="switch-thumb" />
      </RadixSwitch.Root>
    </div>
  );
}

interface SelectFieldProps extends ComponentProps<"select"> {
  label: string;
  options: { value: string; label: string }[];
}

export function SelectField({ label, options, ...rest }: SelectFieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} className="input" {...rest}>
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Why a form was refused, if it was. */
export function FormError({ text }: { text: string }) {
  if (!text) return null;
  return (
    <p role="alert" className="tone-error">
      {text}
    </p>
  );
}
