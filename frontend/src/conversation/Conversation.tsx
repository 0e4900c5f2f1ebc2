import { ArrowDown, MessageSquare, Terminal } from "lucide-react";
import { createContext, memo, useEffect } from "react";
import { Virtuoso } from "react-virtuoso";
import type { Cards, store } from "../bridge/api.gen";
import { Contained } from "../shell/Contained";
import { cardFor, type ThreadProps } from "../shell/features";
import { Empty, IconButton, Spinner } from "../ui";
import { useEntries } from "./useEntries";
import { useFollowing } from "./useFollowing";

// The list needs room to count down from as earlier pages are put in front.
const firstIndex = 1e9;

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

function Footer({ context: { thread } }: { context: ThreadProps }) {
  return <div className="entry conversation-foot">{thread.status === "working" && <Spinner />}</div>;
}

const listParts = { Header: () => <div className="conversation-top" />, Footer };

/** The person's own message, or a question to them, brings the end into view. */
function callsForAttention({ kind, payload }: store.Entry): boolean {
  return kind === "question" || (kind === "message" && !(payload as store.Message).automatic);
}

export function Conversation({ thread }: ThreadProps) {
  const { loaded, loadEarlier } = useEntries(thread.id);
  const { listProps, away, follow } = useFollowing();
  const latestMessage = loaded?.entries.findLast((entry) => entry.kind === "message")?.id ?? 0;
  const calling = loaded?.entries.findLast(callsForAttention)?.id;
  useEffect(follow, [calling]);
  if (!loaded?.entries.length) return <div className="conversation">{loaded && <NothingYet thread={thread} />}</div>;
  return (
    <div className="conversation">
      <LatestMessage value={latestMessage}>
        <Virtuoso
          {...listProps}
          role="log"
          aria-label="Conversation"
          className="grow"
          data={loaded.entries}
          context={{ thread }}
          components={listParts}
          computeItemKey={(_, entry) => entry.id}
          itemContent={(_, entry) => <EntryView entry={entry} thread={thread} />}
          firstItemIndex={firstIndex - loaded.prepended}
          initialTopMostItemIndex={{ index: "LAST", align: "end" }}
          increaseViewportBy={1200}
          startReached={loadEarlier}
        />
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
