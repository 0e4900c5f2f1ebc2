import { useControls } from "../composer/agents";
import type { ThreadProps } from "../shell/features";

/** From this share of its context on, an agent soon starts to forget or summarise. */
const nearlyFull = 80;

/** How full the agent's context is, and what the session has cost if the agent says. */
export function Usage({ thread }: ThreadProps) {
  const { usage } = useControls(thread.id);
  if (!usage) return null;
  const { used, size, cost } = usage;
  const percent = Math.min(100, Math.round((100 * used) / size));
  const tokens = `${used.toLocaleString("en")} of ${size.toLocaleString("en")} tokens of context used`;
  const spent = cost.amount >= 0.005 && `${cost.amount.toFixed(2)} ${cost.currency}`;
  return (
    <span className="usage small" data-full={percent >= nearlyFull} title={tokens}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6" />
        <circle cx="8" cy="8" r="6" pathLength={100} strokeDasharray={`${percent} 100`} />
      </svg>
      {percent}% of context{spent && ` · ${spent}`}
    </span>
  );
}
