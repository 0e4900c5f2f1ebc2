// The ways in which one element can be described, the most durable first. Nothing here checks that they are unique.

import { CONTROLS, labelsOf, nameOf, placeholderOf, roleOf } from "../aria";
import type { Target } from "../commands.gen";
import { editorOf } from "../drafts";
import { testIdOf } from "../match";
import { textOf } from "../text";
import { descendants } from "../tree";
import { type Chunk, chunksOf, itemAround, keyOf } from "./rows";
import { hasRecordNumber, isStableClass, isStableName } from "./stable";

const LONGEST = 80;
const CHUNKS_TRIED = 4;
const NAMED_BY_ALL_CONTENT = /^(row|cell|gridcell)$/;

/** A tier is tried in full, scopes included, before the next. */
export type Tier = "named" | "typed" | "numbered" | "css";

const usable = (text: string) => text !== "" && text.length <= LONGEST;

function byIds(element: Element, stable: boolean): Target[] {
  const testid = testIdOf(element);
  const id = element.getAttribute("id");
  const found: Target[] = [];
  if (testid && isStableName(testid) === stable) found.push({ testid });
  if (id && stable && isStableName(id)) found.push({ selector: `#${CSS.escape(id)}` });
  return found;
}

function byWords(element: Element, useContent: boolean): Target[] {
  const role = roleOf(element);
  const name = role ? nameOf(element) : "";
  const text = textOf(element);
  const label = labelsOf(element)[0] ?? "";
  const placeholder = placeholderOf(element);
  const isField = element.matches("input, select, textarea");
  const found: Target[] = [];
  // The list that a combobox opens has the same label.
  const labelFirst = isField && element.getAttribute("role") !== "combobox";
  if (labelFirst && usable(label)) found.push({ label });
  const fromContent = name === text || NAMED_BY_ALL_CONTENT.test(role);
  if (usable(name) && (useContent || !fromContent) && role !== "row") found.push({ role, name });
  if (!labelFirst && usable(label)) found.push({ label });
  if (usable(placeholder)) found.push({ placeholder });
  if (useContent && !isField && usable(text)) found.push({ text });
  return found;
}

/** Pieces of text that may tell an element from its neighbours: headings first, and its buttons last. */
function detailsOf(element: Element, except?: Element): string[] {
  const rank = ({ holder }: Chunk) =>
    /heading|rowheader/.test(roleOf(holder)) ? 0 : roleOf(holder) === "button" ? 2 : 1;
  const chunks = chunksOf(element).filter(({ text, holder }) => usable(text) && !except?.contains(holder));
  return [...new Set(chunks.sort((a, b) => rank(a) - rank(b)).map(({ text }) => text))];
}

function byKind(element: Element, tier: Tier): Target[] {
  if (tier === "css") return selectorsFor(element).map((selector) => ({ selector }));
  const role = roleOf(element);
  return [...byIds(element, true).filter((target) => target.testid), ...(role ? [{ role }] : [])];
}

/** Such as a row with "Ann" in it. An item's key comes first, and its other text only in tiers that warn. */
function byKindAndChunk(element: Element, tier: Tier, except?: Element, mayUseKey = true): Target[] {
  const kinds = byKind(element, tier).slice(0, 2);
  if (!kinds.length) return [];
  const key = keyOf(element);
  const keys = key && usable(key.text) && (mayUseKey || !except?.contains(key.holder)) ? [key.text] : [];
  const details = detailsOf(element, except).filter((text) => !keys.includes(text));
  const wordy = details.filter((text) => /\p{L}/u.test(text) && !hasRecordNumber(text));
  const others = details.filter((text) => !wordy.includes(text));
  const digitsLast = (texts: string[]) => texts.toSorted((a, b) => Number(/\d/.test(a)) - Number(/\d/.test(b)));
  const best = keys.length ? keys : digitsLast(wordy);
  const rest = keys.length ? [...digitsLast(wordy), ...others] : digitsLast(others);
  const wanted = tier === "numbered" ? rest : tier === "css" && keys.length ? [...keys, ...digitsLast(wordy)] : best;
  return wanted.slice(0, CHUNKS_TRIED).flatMap((text) => kinds.map((kind) => ({ ...kind, text })));
}

function selectorsFor(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const attributes = ["name", "href", "title", "type"].flatMap((name) => {
    const value = element.getAttribute(name);
    return value && /^[^"\\\d\n?]{1,60}$/.test(value) ? [`${tag}[${name}="${value}"]`] : [];
  });
  const classes = [...element.classList].filter(isStableClass).slice(0, 3);
  return [...attributes, ...classes.map((name) => `${tag}.${name}`), ...(/^(div|span)$/.test(tag) ? [] : [tag])];
}

export function isNumbered({ name, label, placeholder, text }: Target): boolean {
  return hasRecordNumber(name ?? label ?? placeholder ?? text ?? "");
}

/** Without useContent, nothing relies on the element's own text, as when that text is what a step reads. */
export function descriptionsOf(element: Element, tier: Tier, useContent: boolean): Target[] {
  // What an editor holds changes with the next key.
  useContent &&= !editorOf(element) || (element !== editorOf(element) && CONTROLS.has(roleOf(element)));
  const words = byWords(
    element,
    useContent &&
      !descendants(element)
        .slice(0, 60)
        .some((at) => editorOf(at) === at),
  );
  const chunked = useContent && !CONTROLS.has(roleOf(element)) ? byKindAndChunk(element, tier) : [];
  switch (tier) {
    case "named":
      return [...byIds(element, true), ...words.filter((target) => !isNumbered(target)), ...chunked];
    case "typed":
      return byKind(element, tier);
    case "numbered":
      return [...words.filter(isNumbered), ...chunked, ...byIds(element, false)];
    case "css":
      return [...byKind(element, tier), ...chunked];
  }
}

/** Descriptions of an ancestor as the `within` of an element. Its own text is left out, unless that is a row's key. */
export function scopesOf(ancestor: Element, tier: Tier, element: Element, useContent: boolean): Target[] {
  const named = byWords(ancestor, false);
  // The text of a cell says nothing about which row it is in.
  const item = itemAround(element);
  const isPartOfItem = item !== ancestor && !!item?.contains(ancestor) && roleOf(ancestor) !== "group";
  const chunked = isPartOfItem ? [] : byKindAndChunk(ancestor, tier, element, useContent);
  // Being the only row or card so far says nothing about which one it is.
  const repeats = /^(row|cell|gridcell|listitem|article|rowgroup|paragraph)$/.test(roleOf(ancestor));
  switch (tier) {
    case "named":
    case "typed":
      return [
        ...byIds(ancestor, true),
        ...named.filter((target) => !isNumbered(target)),
        ...(repeats ? [] : byKind(ancestor, tier)),
        ...chunked,
      ];
    case "numbered":
      return [...named.filter(isNumbered), ...chunked, ...byIds(ancestor, false)];
    case "css":
      return [...byKind(ancestor, tier), ...chunked];
  }
}
