import { type FormEvent, useState } from "react";
import { messageOf } from "../bridge";

/** Reads a form's field by its name. */
export type Fields = (name: string) => string;

/** Sends a form, one submit at a time, and keeps the reason when that fails. */
export function useSubmit(send: (field: Fields) => unknown) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState("");
  async function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (busy) return;
    const data = new FormData(event.currentTarget);
    setBusy(true);
    setError("");
    try {
      await send((name) => String(data.get(name) ?? ""));
    } catch (failure) {
      setError(messageOf(failure));
    }
    setBusy(false);
  }
  return { submit, busy, error };
}
