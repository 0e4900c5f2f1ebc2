import { ArrowDown, MessageSquare, Terminal } from "lucide-react";
import { createContext, memo, useEffect } from "react";
import type { Cards, store } from "../bridge/api.gen";
import { Contained } from "../shell/Contained";
import { cardFor, type ThreadProps } from "../shell/features";
import { Empty, IconButton, Spinner } from "../ui";
import { Stretch } from "./Stretch";
import { useEntries } from "./useEntries";
import { useScrolling } from "./useScrolling";

const stretchLength = 10;

/** The id of the conversation's latest message. */
export const LatestMessage = createContext(0);

const EntryView = memo(function EntryView({ entry, thread }: ThreadProps & { entry: store.Entry }) {
  const Card = cardFor(entry.kind);
  return (
    <div className="entry">
      <Contained>
        {Card ? (
          <Card entry={entry} payload={entry.payload as Cards[keyof Cards]} thread={thread} />
        ) : (
          <p className="muted small">This entry needs a newer version of Porthole.</p>
        )}
      </Contained>
    </div>
  );
});

/** Groups entries by a number that stays the same when earlier ones are put in front. */
function stretchesOf(entries: store.Entry[], prepended: number): [number, store.Entry[]][] {
  const stretches: [number, store.Entry[]][] = [];
  entries.forEach((entry, index) => {
    const number = Math.floor((index - prepended) / stretchLength);
    if (stretches.at(-1)?.[0] !== number) stretches.push([number, []]);
    stretches.at(-1)?.[1].push(entry);
  });
  return stretches;
}

/** The person's own message, or a question to them, brings the end into view. */
function callsForAttention({ kind, payload }: store.Entry): boolean {
  return kind === "question" || (kind === "message" && !(payload as store.Message).automatic);
}

export function Conversation({ thread }: ThreadProps) {
  const { loaded, loadEarlier } = useEntries(thread.id);
  const { boxProps, away, follow } = useScrolling();
  const latestMessage = loaded?.entries.findLast((entry) => entry.kind === "message")?.id ?? 0;
  const calling = loaded?.entries.findLast(callsForAttention)?.id;
  useEffect(follow, [calling]);
  if (!loaded?.entries.length) return <div className="conversation">{loaded && <NothingYet thread={thread} />}</div>;
  return (
    <div className="conversation">
      <LatestMessage value={latestMessage}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit does not make a scrolling box focusable */}
        <div {...boxProps} role="log" aria-label="Conversation" className="entries" tabIndex={0}>
          <div>
            {stretchesOf(loaded.entries, loaded.prepended).map(([number, entries], index) => (
              <Stretch key={number} onNear={index === 0 ? loadEarlier : undefined}>
                {entries.map((entry) => (
                  <EntryView key={entry.id} entry={entry} thread={thread} />
                ))}
              </Stretch>
            ))}
            <div className="entry conversation-foot">{thread.status === "working" && <Spinner />}</div>
          </div>
        </div>
      </LatestMessage>
      {away && <IconButton className="to-latest" icon={ArrowDown} label="Go to the latest" onClick={follow} />}
    </div>
  );
}

function NothingYet({ thread }: ThreadProps) {
  if (thread.kind === "terminal") {
    return (
      <Empty icon={Terminal} title="An agent in your terminal">
        What it does in the browser shows here. What you send here waits in its inbox.
      </Empty>
    );
  }
  return (
    <Empty icon={MessageSquare} title="What should change?">
      Describe it below, or open your app in the browser and point at it. The agent can try its work on the same page.
    </Empty>
  );
}
