// Which elements of this document a target describes.

import { CONTROLS, isEditor, labelsOf, nameOf, placeholderOf, plainNameOf, roleOf } from "./aria";
import { Refusal } from "./bridge";
import type { Purpose, Target } from "./commands.gen";
import { isVisible, standInOf } from "./layout";
import { markFixedSpaces, markRun, unmark } from "./numbers";
import { masked, passwordFields, unprobeable } from "./passwords";
import { elementOfRef } from "./refs";
import { ariaRoleOf, looseRoleOf, mayHaveRole } from "./roles";
import { Sight } from "./seen";
import { adjoining, fold, hasWords, lettersTest, markedTextOf, textOf, tidy } from "./text";
import { allElements, allMatching, contains, descendants, parentOf } from "./tree";

type Test = (element: Element) => boolean;
type Rule = "whole" | "label" | "words";

const withoutMarks = (text: string) => text.replace(/[\s*:]+$/, "");

const roleNamed = (role: string) => fold(role).replace(/^image$/, "img");

export function compileRegex(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "iu");
  } catch {
    try {
      return new RegExp(pattern, "i");
    } catch (error) {
      throw new Refusal(
        "invalid",
        `${JSON.stringify(pattern)} is not a regular expression: ${(error as Error).message}`,
      );
    }
  }
}

/** With `of`, the text is that element's marked text. */
export function textTest(wanted: string, rule: Rule, match: Target["match"]): (text: string, of?: Element) => boolean {
  const guarded = unprobeable(wanted);
  if (match === "regex") {
    const pattern = compileRegex(wanted.normalize("NFC"));
    return (text) => pattern.test(tidy(guarded(unmark(text))).normalize("NFC"));
  }
  const needle = fold(wanted);
  return (raw, of) => {
    const plain = unmark(raw);
    const safe = guarded(plain);
    const text = fold(safe);
    if (match === "substring" || match === "loose") return text.includes(needle);
    if (match === "exact" || rule === "whole") return text === needle;
    if (rule === "label")
      return text === needle || (withoutMarks(text) !== "" && withoutMarks(text) === withoutMarks(needle));
    if (!text.includes(needle)) return false;
    const marked = of && safe === plain ? raw : markFixedSpaces(markRun(safe, () => false));
    return hasWords(
      marked === safe ? text : fold(marked),
      needle,
      of && (() => [adjoining(of, "previousSibling"), adjoining(of, "nextSibling")]),
    );
  };
}

function checkSelector(selector: string): void {
  try {
    document.createDocumentFragment().querySelector(selector);
  } catch {
    throw new Refusal("invalid", `${JSON.stringify(selector)} is not a CSS selector`);
  }
  // Frameworks copy what is typed into the value attribute, where a selector could read it letter by letter.
  if (!/\[[^\]=]*(value|\\)/i.test(selector)) return;
  const exposed = (field: Element) => {
    const value = field.getAttribute("value") ?? "";
    return value !== masked(value);
  };
  if (
    passwordFields().some((f) => f.getAttribute("value")) ||
    [...document.querySelectorAll("[value]")].some(exposed)
  ) {
    throw new Refusal("invalid", "a selector cannot test [value] while a field holds a secret; use label or name");
  }
}

export function testIdOf(element: Element): string | null {
  if (!element.hasAttributes()) return null;
  for (const name of ["data-testid", "data-test-id", "data-test", "data-cy"]) {
    const id = element.getAttribute(name);
    if (id !== null) return id;
  }
  return null;
}

/** `loosely` also takes a role by its tag alone, a name without its decoration, and text for a missing name. */
function testsFor(target: Target, loosely = false): Test[] {
  const { testid, role, name, label, placeholder, selector, match } = target;
  const tests: Test[] = [];
  const add = (wanted: string | undefined, rule: Rule, read: (element: Element) => (string | null)[]) => {
    if (!wanted) return;
    const test = textTest(wanted, rule, match);
    tests.push((element) => read(element).some((text) => !!text && test(text)));
  };
  if (selector) {
    checkSelector(selector);
    tests.push((element) => element.matches(selector));
  }
  if (testid) {
    // An id is compared whole, even where match loosens the text beside it.
    const test = textTest(testid, "whole", name || label || placeholder || target.text ? undefined : match);
    tests.push((element) => test(testIdOf(element) ?? "\0"));
  }
  if (role) {
    const wanted = roleNamed(role);
    tests.push((element) => ariaRoleOf(element) === wanted || (loosely && looseRoleOf(element) === wanted));
  }
  add(placeholder, "label", (element) => [placeholderOf(element)]);
  add(label, "label", labelsOf);
  add(name, "label", (element) => {
    if (!roleOf(element) && !element.hasAttribute("aria-label") && !(loosely && role)) return [];
    if (!loosely) return [nameOf(element)];
    // A snapshot calls a nameless menu or alert by its text.
    const text =
      role && !nameOf(element) && !CONTROLS.has(roleOf(element)) && !isEditor(element) ? textOf(element) : "";
    return [nameOf(element), plainNameOf(element), text];
  });
  return tests;
}

function innermost(elements: Element[]): Element[] {
  const outer = new Set<Element>();
  for (const element of elements) {
    for (let at = parentOf(element); at && !outer.has(at); at = parentOf(at)) outer.add(at);
  }
  return elements.filter((element) => !outer.has(element));
}

const isFileInput = (element: Element) => element.matches("input[type=file]");

/** Such a step sends no input, so it matches words, and also what is behind a modal dialog. */
export const isForLooking = (purpose: Purpose) => purpose === "check" || purpose === "read";

/** The matches that a person can see. Of text alone, only the innermost are wanted, so the others are not judged. */
function seenOf(found: Element[], sight: Sight, alone: boolean): Element[] {
  const outer = new Set<Element>();
  const sees = (element: Element) => {
    if (outer.has(element) || !sight.sees(element)) return false;
    for (let at = parentOf(element); alone && at && !outer.has(at); at = parentOf(at)) outer.add(at);
    return true;
  };
  return found.toReversed().filter(sees).reverse();
}

/**
 * The elements that have a target's ref, role, name and the like, and that `narrow` keeps. If there are none, the role and
 * name are taken loosely.
 */
function candidatesFor(target: Target, scope: Element | undefined, narrow: (found: Element[]) => Element[]): Element[] {
  const { ref, role, name } = target;
  const tests = testsFor(target);
  let all: Element[];
  if (ref) {
    const element = elementOfRef(ref);
    all = element && (!scope || contains(scope, element)) ? [element] : [];
  } else if (scope) {
    // The scope's own text is within it too.
    all = descendants(scope, isTextAlone(target) ? [scope] : []);
  } else {
    all = role ? allMatching(mayHaveRole(roleNamed(role))) : allElements();
  }
  const passing = (each: Test[]) => narrow(all.filter((element) => each.every((test) => test(element))));
  const found = passing(tests);
  return found.length || !(role || name) ? found : passing(testsFor(target, true));
}

const isTextAlone = ({ ref, selector, testid, role, placeholder, label, name }: Target) =>
  !(ref || selector || testid || role || placeholder || label || name);

const textRule = (alone: boolean, purpose: Purpose): Rule => (alone && !isForLooking(purpose) ? "whole" : "words");

/** The elements that would match if they were shown. */
export function hiddenMatches(target: Target, purpose: Purpose, scope?: Element): Element[] {
  const alone = isTextAlone(target);
  const test = target.text ? textTest(target.text, textRule(alone, purpose), target.match) : undefined;
  const hidden = candidatesFor(target, scope, (found) =>
    found.filter((element) => (test?.(element.textContent) ?? true) && !isVisible(element)),
  );
  return alone ? innermost(hidden) : hidden;
}

/** Applies every field but within and nth, which may span frames. `explain` hears why a check left a match out. */
export function matchAll(
  target: Target,
  purpose: Purpose,
  scope?: Element,
  explain?: (reason: string) => void,
): Element[] {
  const { text, match } = target;
  const alone = isTextAlone(target);
  const test = text ? textTest(text, textRule(alone, purpose), match) : undefined;
  const mayShow = match === "regex" ? undefined : lettersTest(text ?? "");
  const hasText = (element: Element) => {
    if (!test) return true;
    // A code editor's label is on its hidden input, and its text is drawn beside that.
    const drawn = (!alone && element.localName !== "input" && standInOf(element)) || element;
    if (mayShow?.(drawn) !== false && test(markedTextOf(drawn), drawn)) return true;
    return match === "loose" && [...labelsOf(element), placeholderOf(element)].some((label) => test(label));
  };
  let found = candidatesFor(target, scope, (candidates) =>
    candidates.filter((at) => hasText(at) && (isVisible(at) || (purpose === "upload" && isFileInput(at)))),
  );
  if (purpose === "check") {
    const sight = new Sight(target, scope, test);
    found = seenOf(found, sight, alone);
    if (sight.reason) explain?.(sight.reason);
  }
  // A field's group, its open list and its buttons often share its label.
  if (purpose === "fill" && (match === "loose" || (found.length > 1 && !alone && target.nth === undefined))) {
    const fields = found.filter((at) =>
      at.matches("input, select, textarea, [contenteditable], [role=combobox], [role=slider]"),
    );
    if (fields.length) return fields;
  }
  return alone ? innermost(found) : found;
}
