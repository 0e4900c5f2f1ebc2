import { type KeyboardEvent, useEffect, useState } from "react";
import { api } from "../bridge";
import type { store } from "../bridge/api.gen";
import { CountsAsOverlay } from "../ui";

const listId = "visits";
const arrowSteps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The project's earlier addresses that match `wanted`, and the one that the arrow keys have reached. */
export function useVisits(threadId: string, wanted: string | undefined) {
  const [found, setFound] = useState<store.Visit[]>([]);
  // Nothing is chosen at first, so that Enter opens what was typed.
  const [reached, setReached] = useState<{ wanted?: string; url?: string }>({});
  useEffect(() => {
    if (wanted === undefined) return setFound([]);
    let current = true;
    api.browser.suggest(threadId, wanted).then(
      (visits) => current && setFound(visits),
      () => {},
    );
    return () => {
      current = false;
    };
  }, [threadId, wanted]);
  const visits = wanted === undefined ? [] : found;
  const active = visits.findIndex(({ url }) => reached.wanted === wanted && url === reached.url);
  const step = (event: KeyboardEvent) => {
    const by = arrowSteps[event.key];
    if (!by) return;
    event.preventDefault();
    setReached({ wanted, url: visits[active < 0 && by < 0 ? visits.length - 1 : active + by]?.url });
  };
  const aria = {
    "aria-controls": visits.length > 0 ? listId : undefined,
    "aria-activedescendant": active < 0 ? undefined : `${listId}-${active}`,
  };
  return { visits, active, step, aria, forget: () => setReached({}) };
}

export function Suggestions(props: { visits: store.Visit[]; active: number; onChoose(address: string): void }) {
  if (props.visits.length === 0) return null;
  return (
    <div id={listId} className="menu visits" role="listbox" aria-label="Earlier addresses">
      <CountsAsOverlay />
      {props.visits.map(({ url, title }, index) => (
        <button
          key={url}
          id={`${listId}-${index}`}
          type="button"
          role="option"
          tabIndex={-1}
          className="menu-item"
          aria-selected={index === props.active}
          data-highlighted={index === props.active || undefined}
          onPointerDown={(event) => event.preventDefault()}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => props.onChoose(url)}
        >
          <span className="truncate">{url.replace(/^https?:\/\//, "")}</span>{" "}
          <span className="grow muted small truncate">{title}</span>
        </button>
      ))}
    </div>
  );
}
