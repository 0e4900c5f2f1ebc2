import { Database, History, ListChecks } from "lucide-react";
import { api, attempt } from "../bridge";
import type { samedata } from "../bridge/api.gen";
import { WithFileLinks } from "../editor/FileLink";
import type { ThreadProps } from "../shell/features";
import { Button, Disclosure, Row, Section } from "../ui";
import { VerifySwitch } from "../verify/Offer";
import { DataOffer } from "./DataOffer";
import { ReplaySwitch } from "./ReplaySwitch";
import { useRounds, when } from "./rounds";
import { useTurnSetup } from "./setup";

export function AfterTurnSection({ thread }: ThreadProps) {
  const data = useTurnSetup(thread.id);
  const restored = useRounds().filter((round) => round.dir === thread.folder && round.state === "restored");
  const [latest, ...earlier] = restored.filter((round) => !round.verify);
  const byVerify = restored.filter((round) => round.verify);
  if (!data) return null;

  return (
    <Section title="After each turn">
      <VerifySwitch thread={thread} />
      <ReplaySwitch threadId={thread.id} setup={data} />
      <div>
        <Row
          icon={ListChecks}
          title={data.checks.length > 0 ? <code>{data.checks.join(", ")}</code> : "No checks"}
          detail={
            data.checks.length === 0 && <WithFileLinks text='List commands under "checks" in .porthole/config.json.' />
          }
        />
        {data.foundSqlite ? (
          <DataOffer threadId={thread.id} />
        ) : (
          <Row
            icon={Database}
            title={data.data ? `Replays leave ${data.data} as it was` : "Replays write to your dev database"}
            detail={
              !data.data && <WithFileLinks text='Set "data" in .porthole/config.json to have it put back after each.' />
            }
          />
        )}
        {latest && <Displaced threadId={thread.id} round={latest} />}
      </div>
      <Folded threadId={thread.id} summary={`${earlier.length} earlier`} rounds={earlier} />
      <Folded threadId={thread.id} summary="Data put back while verifying" rounds={byVerify} />
    </Section>
  );
}

function Folded({ threadId, summary, rounds }: { threadId: string; summary: string; rounds: samedata.Round[] }) {
  if (rounds.length === 0) return null;
  return (
    <Disclosure summary={summary}>
      {rounds.map((round) => (
        <Displaced key={round.id} threadId={threadId} round={round} />
      ))}
    </Disclosure>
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
