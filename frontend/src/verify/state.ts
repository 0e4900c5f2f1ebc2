import { api, useEvent, useQuery } from "../bridge";

/** What verify is doing for a thread, kept current. */
export function useVerify(threadId: string) {
  const { data, reload } = useQuery(() => api.verify.state(threadId), [threadId]);
  useEvent("verify.changed", reload);
  return data;
}

/** The card that holds a finding. */
export interface OnCard {
  threadId: string;
  entryId: number;
}
