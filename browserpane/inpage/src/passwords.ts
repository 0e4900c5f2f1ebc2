// Knows the password fields, also after "show password", and keeps their values and other secrets out of answers.
import { emit } from "./bridge";

export const HIDDEN = "[hidden]";

/** Shorter secrets are hidden in their field alone: elsewhere they would match all over the page. */
const SHORTEST = 4;

const fields = new Set<HTMLInputElement>();
const observed = new WeakSet<Node>();
let secrets: string[] = [];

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

export function isPassword(element: Element): element is HTMLInputElement {
  if (!(element instanceof HTMLInputElement)) return false;
  if (fields.has(element)) return true;
  const typed = /^(text|tel|number|search)$/.test(element.type);
  const secret =
    element.type === "password" ||
    (typed && /(current|new)-password/.test(element.getAttribute("autocomplete") ?? "")) ||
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
  const all = new Set([...known, ...passwordFields().map((field) => field.value)]);
  secrets = [...all].filter((secret) => secret.length >= SHORTEST).sort((a, b) => b.length - a.length);
}

// A development password is often a plain word, such as "admin", that the page uses for other things too.
const isPlainWord = (secret: string) => /^[a-z]{1,12}$/i.test(secret);

/** Hides secrets in text. A plain word stays if the caller has spelled it out in `known`, and so learns nothing. */
export function masked(text: string, known = ""): string {
  for (const secret of secrets) {
    if (!text.includes(secret)) continue;
    if (!isPlainWord(secret)) text = text.replaceAll(secret, HIDDEN);
    else if (!known.toLowerCase().includes(secret.toLowerCase())) {
      text = text.replace(new RegExp(`(?<![A-Za-z])${secret}(?![A-Za-z])`, "g"), HIDDEN);
    }
  }
  return text;
}

/** Where secrets stand in text, as start and end. */
export function secretSpans(text: string): [number, number][] {
  const spans: [number, number][] = [];
  for (const secret of masked(text) === text ? [] : secrets) {
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1))
      spans.push([at, at + secret.length]);
  }
  return spans;
}

export function watchPasswords(): void {
  observe(document);
  const report = (event: Event) => {
    const field = event.composedPath()[0];
    if (!(field instanceof Element) || !isPassword(field)) return;
    const typing = event.type === "input";
    if (typing) beingTyped.add(field);
    else beingTyped.delete(field);
    if (field.value) emit("password", { value: field.value, typing });
  };
  for (const type of ["input", "change", "focusout"]) addEventListener(type, report, true);
}
