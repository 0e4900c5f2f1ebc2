// Knows the password fields, also after "show password", and keeps their values out of answers and checks.
// Go hides all other secrets, as answers leave.

import { emit } from "./bridge";
import { listenAlways } from "./listeners";

export const HIDDEN = "[hidden]";

const fields = new Set<HTMLInputElement>();
const observed = new WeakSet<Node>();
/** The passwords that are hidden everywhere. An ordinary one, such as "admin", is not among them. */
let secrets: string[] = [];
const hiddenValues = new WeakMap<Element, string>();

const typeChanges = new MutationObserver(noteTypeChanges);

function noteTypeChanges(records: MutationRecord[]): void {
  for (const { target, oldValue } of records) {
    if (oldValue?.toLowerCase() === "password" && target instanceof HTMLInputElement) fields.add(target);
  }
}

function observe(root: Node): void {
  if (observed.has(root)) return;
  observed.add(root);
  typeChanges.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}

/** Widgets also say new-password to keep the browser's autofill away. */
function asksForPassword(input: HTMLInputElement): boolean {
  const hint = input.getAttribute("autocomplete") ?? "";
  if (!hint.includes("new-password")) return hint.includes("current-password");
  const labels = Array.from(input.labels ?? [], (label) => label.textContent);
  return /pass(w|phrase|code|\b)|pwd|secret/i.test(
    [input.name, input.id, input.placeholder, input.ariaLabel, ...labels].join(" "),
  );
}

export function isPassword(element: Element): element is HTMLInputElement {
  if (!(element instanceof HTMLInputElement)) return false;
  if (fields.has(element)) return true;
  const typed = /^(text|tel|number|search)$/.test(element.type);
  const secret =
    element.type === "password" ||
    (typed && asksForPassword(element)) ||
    (typed && /(^|[^a-z])passw(or)?d\]?$/i.test(element.name || element.id)) ||
    (typed && /disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security")));
  if (secret) {
    fields.add(element);
    observe(element.getRootNode());
  }
  return secret;
}

export function passwordFields(): HTMLInputElement[] {
  noteTypeChanges(typeChanges.takeRecords());
  // Unlike a query, this list is kept until the page changes.
  for (const field of document.getElementsByTagName("input")) if (field.type === "password") fields.add(field);
  for (const field of fields) if (!field.isConnected) fields.delete(field);
  return [...fields];
}

const beingTyped = new WeakSet<Element>();

/** Values that are whole: what the person is still typing is reported apart, so that its beginnings do not pile up. */
export function passwordValues(): string[] {
  return passwordFields()
    .filter((field) => field.value && !beingTyped.has(field))
    .map((field) => field.value);
}

export function useSecrets(known: string[]): void {
  secrets = known.sort((a, b) => b.length - a.length);
}

export const knownSecrets = () => secrets;

export function hideValue(field: Element, value: string): void {
  hiddenValues.set(field, value);
}

/** Whether a field is for a password, or holds a journey's secret. */
export function holdsSecret(field: Element): boolean {
  const secret = hiddenValues.get(field);
  if (!secret) return isPassword(field);
  return isPassword(field) || String("value" in field ? field.value : field.textContent).includes(secret);
}

/** Hides passwords in text, before it is cut to a length at which Go would not know them. */
export function masked(text: string): string {
  for (const secret of secrets) text = text.replaceAll(secret, HIDDEN);
  return text;
}

/** Letters, so that a pattern such as \w+ matches it as it would the password. */
const STAND_IN = "vvvvvvvv";

/** Prepares text for a check, which sees a password only if it spells it out, and so cannot find it letter by letter. */
export function unprobeable(wanted: string): (text: string) => string {
  const spellings = [wanted, wanted.replace(/\\(.)/g, "$1")].map((text) => text.toLowerCase());
  const unknown = secrets.filter((secret) => !spellings.some((text) => text.includes(secret.toLowerCase())));
  return (text) => unknown.reduce((text, secret) => text.replaceAll(secret, STAND_IN), text);
}

let reportedCookies = "";

/** A cookie that a script has set is in no header until the next request. */
export function reportCookies(): void {
  try {
    const cookies = document.cookie;
    if (cookies !== reportedCookies) emit("secrets", { cookies });
    reportedCookies = cookies;
  } catch {
    // A sandboxed frame has none.
  }
}

export function watchPasswords(): void {
  observe(document);
  const report = (event: Event) => {
    const field = event.composedPath()[0];
    if (!(field instanceof Element) || !isPassword(field)) return;
    const typing = event.type === "input";
    if (typing) beingTyped.add(field);
    else beingTyped.delete(field);
    if (field.value) emit("secrets", { value: field.value, field: field.name || field.id, typing });
  };
  for (const type of ["input", "change", "focusout"]) listenAlways(type, report);
}
