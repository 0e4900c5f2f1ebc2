import { Database, History, ListChecks } from "lucide-react";
import { api, attempt, useEvent, useQuery } from "../bridge";
import type { samedata } from "../bridge/api.gen";
import type { ThreadProps } from "../shell/features";
import { Button, Disclosure, Row, Section, Switch } from "../ui";
import { useRounds, when } from "./rounds";

export function AfterTurnSection({ thread }: ThreadProps) {
  const { data, reload } = useQuery(() => api.turns.setup(thread.id), [thread.id, thread.status]);
  useEvent("settings.changed", reload);
  const [latest, ...earlier] = useRounds().filter((round) => round.dir === thread.folder && round.state === "restored");
  if (!data) return null;

  const fixes = data.fixAttempts === 1 ? "once" : `up to ${data.fixAttempts} times`;
  return (
    <Section title="After each turn">
      <Switch
        label="Replay after each turn"
        hint={`When a turn has changed files, run the checks and then the journeys. ${
          data.fixAttempts > 0 ? `A failure goes back to the agent, ${fixes}.` : "Failures are only reported."
        }`}
        checked={data.enabled}
        onChange={(on) => attempt(api.turns.setEnabled(thread.id, on)).then(reload)}
      />
      <div>
        <Row
          icon={ListChecks}
          title={data.checks.length > 0 ? <code>{data.checks.join(", ")}</code> : "No checks"}
          detail={data.checks.length === 0 && 'List commands under "checks" in .porthole/config.json.'}
        />
        <Row
          icon={Database}
          title={data.data ? `Replays leave ${data.data} as it was` : "Replays write to your dev database"}
          detail={!data.data && 'Set "data" in .porthole/config.json to have it put back after each.'}
        />
        {latest && <Displaced threadId={thread.id} round={latest} />}
      </div>
      {earlier.length > 0 && (
        <Disclosure summary={`${earlier.length} earlier`}>
          {earlier.map((round) => (
            <Displaced key={round.id} threadId={thread.id} round={round} />
          ))}
        </Disclosure>
      )}
    </Section>
  );
}

function Displaced({ threadId, round }: { threadId: string; round: samedata.Round }) {
  const restored = round.byPerson ? "You restored data" : "Data put back";
  return (
    <Row
      icon={History}
      title={`${round.declined ? "You declined a restore" : restored} ${when(round)}`}
      detail={round.declined ? "Undo restores that snapshot." : "Undo brings back what this replaced."}
      actions={
        <Button size="small" onClick={() => attempt(api.turns.undoRestore(threadId, round.id))}>
          Undo
        </Button>
      }
    />
  );
}
