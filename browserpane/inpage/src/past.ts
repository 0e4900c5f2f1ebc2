// Matches a target against what has been shown since the last input and is not there now.
import type { Past, Sighting, Target } from "./commands.gen";
import { matchAll, textTest } from "./match";
import { type Place, past, type Seen } from "./sightings";
import { fold } from "./text";

/** What an input removes at once was not shown after it. */
const AT_ONCE = 150;
/** How long something must have stayed to have timed out, in ms. */
const LIFETIME = { alert: 100, toast: 700, other: 1000 };
const ROWS = "li, tr, [role=row], [role=listitem]";

function describes(target: Target, seen: Sighting, place?: Place): boolean {
  const { testid, role, name, label, placeholder, selector, text, match } = target;
  const has = (wanted: string | undefined, rule: "label" | "words", ...texts: string[]) =>
    !wanted || texts.some((each) => each !== "" && textTest(wanted, rule, match)(each));
  const alone = !(testid || role || name || label || placeholder || selector);
  return (
    // An inline element's text may be the end of a word or a number.
    !(alone && seen.inline && match !== "exact" && match !== "regex") &&
    (!testid || fold(testid) === fold(seen.testid)) &&
    (!role || fold(role) === seen.role) &&
    (!selector || !!place?.copy.matches(selector)) &&
    has(name, "label", seen.name) &&
    has(label, "label", ...seen.labels) &&
    has(placeholder, "label", seen.placeholder) &&
    has(text, "words", seen.text)
  );
}

function matching(target: Target, all: Seen[]): Seen[] {
  const found = all.filter((seen) => describes(target, seen, seen.place));
  if (!target.within || !found.length) return found;
  const live = target.within.within ? [] : matchAll(target.within, "read");
  const scopes = new Set([...matching(target.within, all).map((seen) => seen.place.element), ...live]);
  const inScope = (place?: Place): boolean => !!place && (scopes.has(place.element) || inScope(place.above));
  return found.filter((seen) => inScope(seen.place));
}

function mayHaveMatched({ text, name, label, selector, testid, role, match }: Target, node: Node): boolean {
  const words = text ?? name ?? label;
  if (words) return textTest(words, "words", match === "regex" ? match : "substring")(node.textContent ?? "");
  const css = selector ?? (testid ? `[data-testid="${CSS.escape(testid)}"]` : `[role="${CSS.escape(role ?? "")}"]`);
  return node instanceof Element && (node.matches(css) || node.querySelector(css) !== null);
}

function timedOut({ gone, since, alert, text, place }: Seen, alertLifetime: number): boolean {
  if (!gone?.byItself || /(…|\.\.\.)$|^loading/i.test(text)) return false;
  // A row that a timer takes away was optimistic.
  if (!alert && (place.copy.closest(ROWS) || place.copy.querySelector(ROWS))) return false;
  return gone.at - since >= (alert ? alertLifetime : LIFETIME.other);
}

function pastOf(target: Target, earlier: Sighting[] | null, sinceInputMs: number): Past {
  if (target.ref || target.nth) return { shown: false, timedOut: false, missed: false, unsure: false };
  const { began: ownInput, gone, shown, unseen } = past();
  // The last input may have gone to another frame.
  const began = Math.max(ownInput, performance.now() - sinceInputMs);
  const found = matching(target, [...gone, ...shown]).filter(
    (seen) => !seen.gone || seen.since >= began || (!seen.gone.direct && seen.gone.at - began > AT_ONCE),
  );
  return {
    shown: found.length > 0 || (!target.within && !!earlier?.some((seen) => describes(target, seen))),
    timedOut: found.some((seen) => timedOut(seen, LIFETIME.alert) && (seen.alert || !seen.gone?.replaced)),
    missed: found.some(
      (seen) => seen.since >= began && timedOut(seen, LIFETIME.toast) && seen.gone?.unobserved && !seen.gone.replaced,
    ),
    unsure: unseen.some((node) => mayHaveMatched(target, node)),
  };
}

export const commands = { past: pastOf };
