// The UI's only way to the app. The types in api.gen.ts come from the Go source.
import { type DependencyList, useCallback, useEffect, useEffectEvent, useRef, useState } from "react";
import { toast } from "../ui/toast";
import type { Api, Events } from "./api.gen";

declare global {
  interface Window {
    go: { desktop: { Bridge: { Call(name: string, args: string): Promise<string> } } };
    runtime: { EventsOn(name: "event", hear: (topic: string, payload: unknown) => void): void };
  }
}

function area(name: string) {
  return new Proxy(
    {},
    {
      get:
        (_, method) =>
        async (...args: unknown[]) =>
          JSON.parse(await window.go.desktop.Bridge.Call(`${name}.${String(method)}`, JSON.stringify(args))),
    },
  );
}

/** Calls run concurrently in the app: await one before making another that must follow it. */
export const api = new Proxy({}, { get: (_, name) => area(String(name)) }) as Api;

/** Returns a function that starts each call once the one before it has ended. */
export function callQueue() {
  let last: Promise<unknown> = Promise.resolve();
  return <T>(call: () => Promise<T>): Promise<T> => {
    const result = last.then(call);
    last = result.catch(() => {});
    return result;
  };
}

const listeners = new Map<string, Set<(payload: never) => void>>();
window.runtime.EventsOn("event", (topic, payload) => {
  for (const hear of listeners.get(topic) ?? []) hear(payload as never);
});

/** Listens to a topic until the returned function is called. */
export function on<Topic extends keyof Events>(topic: Topic, hear: (payload: Events[Topic]) => void): () => void {
  const set = listeners.get(topic) ?? new Set();
  listeners.set(topic, set.add(hear));
  return () => void set.delete(hear);
}

/** Listens to a topic while the component is mounted. */
export function useEvent<Topic extends keyof Events>(topic: Topic, hear: (payload: Events[Topic]) => void) {
  const latest = useEffectEvent(hear);
  useEffect(() => on(topic, (payload) => latest(payload)), [topic]);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows the person a call's error, and gives undefined in its place. */
export async function attempt<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    toast(messageOf(error), "error");
    return undefined;
  }
}

export interface Query<T> {
  data?: T;
  error?: string;
  reload(): void;
}

/** Loads now, when deps change and on reload(). Only the latest load counts, and never one made for other deps. */
export function useQuery<T>(load: () => Promise<T>, deps: DependencyList): Query<T> {
  const [result, setResult] = useState<{ data?: T; error?: string; source?: unknown }>({});
  const latest = useRef(0);
  const reload: () => void = useCallback(() => {
    const turn = ++latest.current;
    const settle = (outcome: { data?: T; error?: string }) =>
      turn === latest.current && setResult({ ...outcome, source: reload });
    load().then(
      (data) => settle({ data }),
      (error) => settle({ error: messageOf(error) }),
    );
  }, deps);
  useEffect(reload, [reload]);
  return result.source === reload ? { data: result.data, error: result.error, reload } : { reload };
}

/** The address of a picture that the store has saved. */
export function pictureUrl(name: string): string {
  return `/pictures/${name}`;
}
