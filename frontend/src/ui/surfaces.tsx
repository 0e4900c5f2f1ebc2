import "./surfaces.css";
import { ChevronRight, type LucideIcon, X } from "lucide-react";
import { type ReactNode, useState } from "react";

export type Tone = "accent" | "ok" | "warn" | "error";

const toneClass = (tone?: Tone) => (tone ? `tone-${tone}` : "muted");

interface CardProps {
  title?: string;
  /** Quiet words after the title. */
  detail?: ReactNode;
  /** Controls at the right of the title. */
  actions?: ReactNode;
  /** The accessible name of a card that shows no title. */
  label?: string;
  tone?: Tone;
  className?: string;
  children?: ReactNode;
}

/** One event in a conversation. */
export function Card({ title, detail, actions, label, tone, className = "", children }: CardProps) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: a card is not a set of form fields
    <div role="group" aria-label={label ?? title} className={`card ${className}`} data-tone={tone}>
      {title && (
        <div className="card-head">
          <h3>{title}</h3>
          <span className="muted grow truncate">{detail}</span>
          {actions}
        </div>
      )}
      {children}
    </div>
  );
}

interface ChipProps {
  label: string;
  detail?: string;
  icon?: LucideIcon;
  tone?: Tone;
  /** A picture's address, shown in place of the icon. */
  thumbnail?: string;
  children?: ReactNode;
  onClick?(): void;
  onRemove?(): void;
  removeLabel?: string;
}

export function Chip(props: ChipProps) {
  const { label, detail, icon: Icon, tone, thumbnail, children, onClick, onRemove, removeLabel } = props;
  const content = (
    <>
      {thumbnail ? <img src={thumbnail} alt="" /> : Icon && <Icon className={toneClass(tone)} aria-hidden />}
      <span className="truncate">{label}</span>
      {detail && <span className="mono muted truncate">{detail}</span>}
    </>
  );
  return (
    <span className="chip">
      {onClick ? (
        <button type="button" className="chip-content" onClick={() => onClick()}>
          {content}
        </button>
      ) : (
        <span className="chip-content">{content}</span>
      )}
      {children}
      {onRemove && (
        <button
          type="button"
          className="chip-remove"
          aria-label={removeLabel ?? `Remove ${label}`}
          onClick={() => onRemove()}
        >
          <X aria-hidden />
        </button>
      )}
    </span>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A part of a tab or of Settings. */
export function Section({ title, description, actions, children }: SectionProps) {
  return (
    <section className="section" aria-label={title}>
      <div className="section-head">
        <h2 className="grow">{title}</h2>
        {actions}
      </div>
      {description && <p className="section-description muted">{description}</p>}
      {children}
    </section>
  );
}

interface RowProps {
  title: ReactNode;
  /** A quiet second line. */
  detail?: ReactNode;
  icon?: LucideIcon;
  tone?: Tone;
  /** What stands at the right: a time, buttons. */
  actions?: ReactNode;
  children?: ReactNode;
  onClick?(): void;
}

/** One line of a list. */
export function Row({ title, detail, icon: Icon, tone, actions, children, onClick }: RowProps) {
  const content = (
    <>
      {Icon && <Icon className={toneClass(tone)} aria-hidden />}
      <span className="grow">
        <span className="row-title truncate">{title}</span>
        {detail && <span className="row-detail muted small">{detail}</span>}
      </span>
    </>
  );
  return (
    <div className="row">
      {onClick ? (
        <button type="button" className="row-content" onClick={() => onClick()}>
          {content}
        </button>
      ) : (
        <div className="row-content">{content}</div>
      )}
      {actions}
      {children}
    </div>
  );
}

/** A quiet line that unfolds. Its children are made only when it is open. */
export function Disclosure(props: { summary: ReactNode; defaultOpen?: boolean; children?: ReactNode }) {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? props.defaultOpen ?? false;
  return (
    <div>
      <button type="button" className="disclosure" aria-expanded={open} onClick={() => setChosen(!open)}>
        <ChevronRight aria-hidden />
        {props.summary}
      </button>
      {open && <div className="disclosure-body vstack">{props.children}</div>}
    </div>
  );
}

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  /** What to do next. */
  children?: ReactNode;
  actions?: ReactNode;
}

export function Empty({ title, icon: Icon, children, actions }: EmptyProps) {
  return (
    <div className="empty">
      {Icon && <Icon className="empty-icon" aria-hidden />}
      <h2>{title}</h2>
      {children && <div className="muted">{children}</div>}
      {actions && <div className="empty-actions">{actions}</div>}
    </div>
  );
}

/** Text shown as it is. A long one scrolls, also from the keyboard. */
export function Code({ className = "", children }: { className?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit does not make a scrolling box focusable
    <pre className={`code-block ${className}`} tabIndex={0}>
      {children}
    </pre>
  );
}
