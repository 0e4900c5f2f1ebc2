import { api, attempt } from "../bridge";
import type { desktop } from "../bridge/api.gen";
import { Switch } from "../ui";
import { useTurnSetup } from "./setup";

export function ReplaySwitch({ threadId, setup }: { threadId: string; setup: desktop.TurnSetup }) {
  const fixes = setup.fixAttempts === 1 ? "once" : `up to ${setup.fixAttempts} times`;
  const failures =
    setup.fixAttempts > 0 ? `A failure goes back to the agent, ${fixes}.` : "Failures are only reported.";
  return (
    <Switch
      label="Replay after each turn"
      hint={`When a turn has changed files, run the checks and then the journeys. ${failures}`}
      checked={setup.enabled}
      onChange={(on) => attempt(api.turns.setEnabled(threadId, on))}
    />
  );
}

/** The switch, where a journey has just been saved: nothing replays it by itself until that is on. */
export function ReplayOffer({ threadId }: { threadId: string }) {
  const setup = useTurnSetup(threadId);
  return setup && <ReplaySwitch threadId={threadId} setup={setup} />;
}
