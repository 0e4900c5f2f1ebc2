// Finds a target that will still mean this element in a later run, and proves with the replay's own matcher that it
// means no other now.
import type { DescribeOptions, Durable, Purpose, Target } from "../commands.gen";
import { dependsOnHover, hoverHostOf } from "../latent";
import { hiddenMatches, isForLooking, matchAll } from "../match";
import { isInert } from "../modal";
import { childAt } from "../nesting";
import { masked } from "../passwords";
import { uniqueSelector } from "../picker/selector";
import { contains, parentOf } from "../tree";
import { descriptionsOf, isNumbered, scopesOf, type Tier } from "./descriptions";

const ANCESTORS_TRIED = 12;
const LONG_LIST = 50;

const BY_NUMBER = "its target holds a number that may differ in the next run; give the element a data-testid";
const BY_DETAIL = "its target is text that may not identify its row in the next run; give the row a data-testid";
const BY_CSS = "its target is CSS, which may break when the page changes; give the element a data-testid or a label";
const BY_POSITION = "its target is CSS by position, which breaks easily; give the element a data-testid or a label";

function durable(target: Target, tier: Tier): Durable {
  const parts = [target, target.within ?? {}];
  if (tier === "css") return { target, warning: BY_CSS };
  if (parts.some(isNumbered)) return { target, warning: BY_NUMBER };
  if (tier !== "numbered") return { target };
  return { target, warning: parts.some(({ text }) => /\p{L}/u.test(text ?? "")) ? BY_DETAIL : BY_NUMBER };
}

/** With `onHover`, what shows on hover counts too: in a replay the pointer may rest on any row, or on none. */
function found(target: Target, purpose: Purpose, scope?: Element, onHover = false): Element[] {
  const all = matchAll(target, purpose, scope);
  if (onHover && !isForLooking(purpose)) all.push(...hiddenMatches(target, purpose, scope).filter(hoverHostOf));
  const usable = isForLooking(purpose) ? all : all.filter((element) => !isInert(element));
  return usable.length ? usable : all;
}

function holdsSecret(target: Target): boolean {
  return Object.values(target).some((value) => typeof value === "string" && masked(value) !== value);
}

function ancestorsOf(element: Element): Element[] {
  const ancestors: Element[] = [];
  for (let at = parentOf(element); at && at !== document.body; at = parentOf(at)) ancestors.push(at);
  return ancestors.slice(0, ANCESTORS_TRIED);
}

class Search {
  private readonly ancestors: Element[];
  /** The ancestor that is one of a long list, if any is. */
  private readonly row: Element | undefined;
  private readonly onHover: boolean;
  // Each question can cost a pass over the page.
  private readonly answers = new Map<string, Element[]>();

  constructor(
    private readonly element: Element,
    private readonly options: DescribeOptions,
  ) {
    this.ancestors = ancestorsOf(element);
    this.onHover = dependsOnHover(element);
    this.row = this.ancestors.find((ancestor) => (ancestor.parentElement?.childElementCount ?? 0) >= LONG_LIST);
  }

  /** The target's matches or, where there are several, at least those in and beside one of the ancestors. */
  private onPage(target: Target, purpose: Purpose): Element[] {
    const key = purpose + JSON.stringify(target);
    const answer =
      this.answers.get(key) ??
      (holdsSecret(target) ? [] : (this.nearby(target, purpose) ?? found(target, purpose, undefined, this.onHover)));
    this.answers.set(key, answer);
    return answer;
  }

  /** In a long list, the next row is enough to show that a target means more than this element. */
  private nearby(target: Target, purpose: Purpose): Element[] | undefined {
    const { row } = this;
    const next = row?.nextElementSibling ?? row?.previousElementSibling;
    if (!row || !next) return undefined;
    const [here, there] = [row, next].map((scope) => matchAll(target, purpose, scope).filter((one) => !isInert(one)));
    return here?.length && there?.length ? [...here, ...there] : undefined;
  }

  /** Text alone finds the innermost element that has it, and a click on that reaches this one too. */
  private isIt(target: Target, matches: Element[]): boolean {
    const [only] = matches;
    if (!only || matches.length > 1) return false;
    return (
      only === this.element ||
      (Object.keys(target).every((key) => /text|match/.test(key)) &&
        contains(this.element, only) &&
        (isForLooking(this.options.purpose) || !childAt(only, this.element)))
    );
  }

  private scoped(target: Target, tier: Tier): Target | undefined {
    for (const ancestor of this.ancestors) {
      if (!this.isIt(target, found(target, this.options.purpose, ancestor, this.onHover))) return undefined;
      for (const within of scopesOf(ancestor, tier, this.element, !this.options.reads && !this.options.text)) {
        const matches = this.onPage(within, "read");
        if (matches.length === 1 && matches[0] === ancestor) return { ...target, within };
      }
      const inOtherRow = (one: Element) => !contains(ancestor, one) && !!ancestor.parentElement?.contains(one);
      if (ancestor === this.row && this.onPage(target, this.options.purpose).some(inOtherRow)) return undefined;
    }
    return undefined;
  }

  /** Every proven target, the most durable first. */
  *all(): Generator<Durable> {
    const { purpose, reads, text, match } = this.options;
    const earlier: Target[] = [];
    for (const tier of ["named", "typed", "numbered", "css"] as const) {
      const own = descriptionsOf(this.element, tier, !reads && !text);
      if (tier === "typed" && text) own.push({ text, match });
      const ofIt = own.filter((target) => this.onPage(target, purpose).some((one) => this.isIt(target, [one])));
      // To be the page's only button or heading is an accident, so a bare role is scoped if it can be.
      const alone = ofIt
        .filter((target) => this.isIt(target, this.onPage(target, purpose)))
        .map((target) => durable(target, tier));
      if (tier !== "typed") yield* alone;
      earlier.push(...ofIt);
      for (const target of tier === "numbered" || tier === "css" ? earlier : ofIt) {
        const scoped = this.scoped(target, tier);
        if (scoped) yield durable(scoped, tier);
      }
      if (tier === "typed") yield* alone;
    }
    const selector = uniqueSelector(this.element);
    const matches = holdsSecret({ selector }) ? [] : found({ selector }, purpose);
    const nth = matches.indexOf(this.element);
    if (nth >= 0) yield { target: matches.length === 1 ? { selector } : { selector, nth }, warning: BY_POSITION };
  }
}

/** The best few targets for an element. There are none if it cannot be seen. */
export function durableTargets(element: Element, options: DescribeOptions, count = 1): Durable[] {
  const best: Durable[] = [];
  for (const { target, warning } of new Search(element, options).all()) {
    best.push({ target: options.text ? { ...target, text: options.text, match: options.match } : target, warning });
    if (best.length === count) break;
  }
  return best;
}
