import { useCallback, useEffect, useRef, useState } from "react";
import { api, attempt, on } from "../bridge";
import type { store } from "../bridge/api.gen";

const pageSize = 30;

interface Loaded {
  entries: store.Entry[];
  /** How many earlier entries have been put in front since the thread was opened. */
  prepended: number;
  complete: boolean;
}

function withEntry(loaded: Loaded, entry: store.Entry): Loaded {
  const { entries, complete } = loaded;
  const at = entries.findLastIndex((each) => each.id <= entry.id);
  const found = entries[at];
  if (found?.id === entry.id) {
    return found.revision < entry.revision ? { ...loaded, entries: entries.with(at, entry) } : loaded;
  }
  const onPageNotLoaded = at < 0 && !complete;
  return onPageNotLoaded ? loaded : { ...loaded, entries: entries.toSpliced(at + 1, 0, entry) };
}

/** The end of a conversation, kept current, and a way to load what came before. */
export function useEntries(threadId: string) {
  const [loaded, setLoaded] = useState<Loaded>();
  const loading = useRef(false);

  useEffect(() => {
    let early: store.Entry[] | undefined = [];
    const stop = on("entry.saved", (entry) => {
      if (entry.threadId !== threadId) return;
      if (early) early.push(entry);
      else setLoaded((now) => now && withEntry(now, entry));
    });
    void attempt(api.threads.entries(threadId, 0, pageSize)).then((entries = []) => {
      setLoaded((early ?? []).reduce(withEntry, { entries, prepended: 0, complete: entries.length < pageSize }));
      early = undefined;
    });
    return stop;
  }, [threadId]);

  const oldest = loaded?.complete ? undefined : loaded?.entries[0]?.id;
  const loadEarlier = useCallback(async () => {
    if (oldest === undefined || loading.current) return;
    loading.current = true;
    const earlier = await attempt(api.threads.entries(threadId, oldest, pageSize));
    loading.current = false;
    setLoaded((now) => {
      if (!earlier || now?.entries[0]?.id !== oldest) return now;
      return {
        entries: [...earlier, ...now.entries],
        prepended: now.prepended + earlier.length,
        complete: earlier.length < pageSize,
      };
    });
  }, [threadId, oldest]);

  return { loaded, loadEarlier };
}
