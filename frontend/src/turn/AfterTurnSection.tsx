import { Database, History, ListChecks } from "lucide-react";
import { api, attempt } from "../bridge";
import type { samedata } from "../bridge/api.gen";
import type { ThreadProps } from "../shell/features";
import { Button, Disclosure, Row, Section } from "../ui";
import { ReplaySwitch } from "./ReplaySwitch";
import { useRounds, when } from "./rounds";
import { useTurnSetup } from "./setup";

export function AfterTurnSection({ thread }: ThreadProps) {
  const data = useTurnSetup(thread.id);
  const [latest, ...earlier] = useRounds().filter((round) => round.dir === thread.folder && round.state === "restored");
  if (!data) return null;

  return (
    <Section title="After each turn">
      <ReplaySwitch threadId={thread.id} setup={data} />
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
