// What a login keeps of a page, and whether a page asks for one.
import { isVisible } from "../layout";
import { passwordFields } from "../passwords";

interface Stored {
  local?: Record<string, string> | null;
  session?: Record<string, string> | null;
}

function entriesOf(storage: Storage): Record<string, string> {
  const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
  return Object.fromEntries(keys.map((key) => [key, storage.getItem(key) ?? ""]));
}

function replace(storage: Storage, entries: Stored["local"]): void {
  storage.clear();
  for (const [key, value] of Object.entries(entries ?? {})) storage.setItem(key, value);
}

export function readStorage(): Stored {
  return { local: entriesOf(localStorage), session: entriesOf(sessionStorage) };
}

export function replaceStorage({ local, session }: Stored): void {
  replace(localStorage, local);
  replace(sessionStorage, session);
}

/** Two password fields are for choosing a password, and some sign-ins ask for the user first. */
export function asksToSignIn(): boolean {
  const fields = passwordFields().filter(isVisible);
  if (fields.length) return fields.length === 1 && fields[0]?.autocomplete !== "new-password";
  return /(^|\/)(log|sign)[-_]?in(\.\w+)?\/?$/i.test(location.pathname + location.hash.replace(/\?.*/, ""));
}
