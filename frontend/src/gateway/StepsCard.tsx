import { Check, X } from "lucide-react";
import type { CardProps } from "../shell/features";
import { Disclosure, seconds } from "../ui";

export function StepsCard({ payload: { steps, ms } }: CardProps<"browser-steps">) {
  const failed = steps.filter((step) => step.error).length;
  const summary = (
    <>
      <span className="truncate">
        {steps.length === 1
          ? `In the browser: ${steps[0]?.text}`
          : `Tried it in the browser: ${steps.length} steps, ${seconds(ms)}`}
      </span>
      {failed > 0 && <span className="tone-error">{failed} failed</span>}
    </>
  );
  return (
    <Disclosure summary={summary}>
      <ol className="plain-list">
        {steps.map(({ text, error }, index) => (
          <li key={index} className="browser-step">
            {error ? <X className="tone-error" aria-label="Failed" /> : <Check className="tone-ok" aria-hidden />}
            <span className="grow">
              {text}
              {error && <span className="browser-step-error small muted">{error}</span>}
            </span>
          </li>
        ))}
      </ol>
    </Disclosure>
  );
}
