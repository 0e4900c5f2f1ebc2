// What a login keeps of a page, and whether a page asks for one.
import type { Storage as Stored } from "../commands.gen";
import { isVisible } from "../layout";
import { passwordFields } from "../passwords";
import { ofForm } from "../tree";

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

/** Beside the password, a sign-in may ask for the user, an organisation and a code. */
const MOST_SIGN_IN_FIELDS = 4;

function isSignInField(password: HTMLInputElement): boolean {
  const typedInto = [...(password.form ? ofForm(password.form, "elements") : [])].filter(
    (field) => field.matches("input:read-write, textarea") && isVisible(field),
  );
  return password.autocomplete !== "new-password" && typedInto.length <= MOST_SIGN_IN_FIELDS;
}

function offersToSignOut(): boolean {
  return [...document.querySelectorAll("a, button")].some(
    (control) => /^\s*(log|sign)[- ]?(out|off)\s*$/i.test(control.textContent ?? "") && isVisible(control),
  );
}

/** Two password fields are for choosing a password, and some sign-ins ask for the user first. */
export function asksToSignIn(): boolean {
  const [password, second] = passwordFields().filter(isVisible);
  if (password) return !second && isSignInField(password) && !offersToSignOut();
  return /(^|\/)(log|sign)[-_]?in(\.\w+)?\/?$/i.test(location.pathname + location.hash.replace(/\?.*/, ""));
}
