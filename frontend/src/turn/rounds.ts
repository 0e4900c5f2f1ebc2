import { api, useEvent, useQuery } from "../bridge";
import type { samedata } from "../bridge/api.gen";

/** The snapshots of every project, newest first, kept current. */
export function useRounds(): samedata.Round[] {
  const { data, reload } = useQuery(() => api.turns.rounds(), []);
  useEvent("data.changed", reload);
  return data ?? [];
}

export function when(round: samedata.Round): string {
  const at = new Date(round.at);
  const today = at.toDateString() === new Date().toDateString();
  return today ? `at ${at.toLocaleTimeString()}` : `on ${at.toLocaleString()}`;
}
