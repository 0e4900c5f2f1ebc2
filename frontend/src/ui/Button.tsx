import "./controls.css";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "default" | "primary" | "danger" | "quiet" | "link";
  size?: "default" | "small";
  icon?: LucideIcon;
}

export function Button({ variant = "default", size, icon: Icon, className = "", children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`button ${className}`} data-variant={variant} data-size={size} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  /** The button's accessible name and its tooltip. */
  label: string;
  shortcut?: string;
  pressed?: boolean;
}

// The tooltip is the system's own, since one drawn in HTML would fall behind the browser pane.
export function IconButton({ icon: Icon, label, shortcut, pressed, className = "", ...rest }: IconButtonProps) {
  return (
    <button
      type="button"
      className={`icon-button ${className}`}
      aria-label={label}
      aria-pressed={pressed}
      title={shortcut ? `${label} (${shortcut})` : label}
      {...rest}
    >
      <Icon aria-hidden />
    </button>
  );
}
