// The closer look that a check takes at its matches: is it really there for a person to see?
// layout.ts decides cheaply, for every element, what is rendered. This is too slow for more than the matches.
import { hasRoom, intersection, type Region } from "./clipping";
import type { Target } from "./commands.gen";
import { alphaOf, coverOver } from "./covers";
import { editorOf, isDraft } from "./drafts";
import { facesAway } from "./faces";
import {
  boxOf,
  isShown,
  isTextVisible,
  rectsOf,
  regionIn,
  remembered,
  standInOf,
  styleOf,
  visibleLabelOf,
} from "./layout";
import { markedTextOf, readableText, textOf, tidy } from "./text";
import { childrenOf, closest, contains, isElement, isText, parentOf, tagOf } from "./tree";

/** Why something cannot be seen, as it ends the sentence "the page shows a match only…". Empty if it can. */
type Reason = string;

const FAINT = 0.05;
const MOST_PARTS = 20;

/** How much of an element's paint gets through its own and its ancestors' opacity. It is -1 on a card's back. */
const strengthOf: (element: Element) => number = remembered((element: Element): number => {
  const style = styleOf(element);
  const parent = element.matches(":modal, :popover-open") ? null : parentOf(element);
  const outer = parent ? strengthOf(parent) : 1;
  if (outer < 0 || facesAway(element, style)) return -1;
  if (style.display === "contents") return outer;
  return outer * Number(style.opacity) * Number(/opacity\(([\d.]+)\)/.exec(style.filter)?.[1] ?? 1);
});

function faded(element: Element): Reason {
  const strength = strengthOf(element);
  return strength < 0 ? "on a side that is turned away" : strength < FAINT ? "as transparent content" : "";
}

const hasBackground = (style: CSSStyleDeclaration) =>
  style.backgroundImage !== "none" || alphaOf(style.backgroundColor) >= FAINT;

function hasInk(element: Element): boolean {
  const style = styleOf(element);
  const shows = (paint: string, opacity = "1") => paint !== "none" && alphaOf(paint) * Number(opacity) >= FAINT;
  if (element instanceof SVGElement)
    return shows(style.fill, style.fillOpacity) || shows(style.stroke, style.strokeOpacity);
  return (
    shows(style.webkitTextFillColor) ||
    style.textShadow !== "none" ||
    (style.webkitTextStrokeWidth !== "0px" && shows(style.webkitTextStrokeColor)) ||
    closest(element, (at) => styleOf(at).backgroundClip.includes("text") && hasBackground(styleOf(at))) !== null
  );
}

type Span = [start: number, end: number];

const spansOf = (text: Text, words: RegExp | undefined): Span[] =>
  words ? [...text.data.matchAll(words)].map(({ index, 0: match }): Span => [index, index + match.length]) : [];

/** Whether a style draws a minus sign straight before a number. One with a gap after it is a list's dash. */
function followsDrawnSign(text: Text, [start, end]: Span, parent: Element): boolean {
  if (start > 0 || parent.firstChild !== text || !/^\p{Sc}?\p{Nd}/u.test(text.data.slice(0, end))) return false;
  const { content, display, marginRight, paddingRight } = getComputedStyle(parent, "::before");
  return /^"[-–−]"$/.test(content) && display === "inline" && marginRight === "0px" && paddingRight === "0px";
}

function under(cover: Element | undefined): Reason {
  return cover ? `under ${tagOf(cover)}` : "";
}

const isField = (element: Element) => element.matches("input, textarea, select");

function elementObstacle(element: Element): Reason {
  // A styled input is often transparent, or behind its own drawing, so only what is fixed over the page hides a field.
  const field = isField(element);
  const label = element instanceof HTMLInputElement && !isShown(element) ? visibleLabelOf(element) : undefined;
  const surface = standInOf(element) ?? label ?? element;
  const parts = [boxOf(surface)].filter(hasRoom);
  const fixedApart = (at: Element) => styleOf(at).position === "fixed" && !contains(at, surface);
  const counts = (layer: Element) => !contains(surface, layer) && (!field || closest(layer, fixedApart) !== null);
  return faded((field && parentOf(surface)) || surface) || under(coverOver(surface, parts, counts));
}

export const isFrameSeen = (frame: Element) => !elementObstacle(frame);

/** Judges the matches of one target. */
export class Sight {
  /** Why the first match that was turned down cannot be seen. */
  reason: Reason = "";
  private readonly verdicts = new Map<Node, Reason>();
  private readonly unseen = new Set<Node>();
  private readonly words: RegExp | undefined;
  private drafts = false;

  constructor(
    private readonly target: Target,
    private readonly scope: Element | undefined,
    /** Tests an element's text against the target's. */
    private readonly test: ((text: string, of: Element) => boolean) | undefined,
  ) {
    const literal = tidy(target.text ?? "").replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
    this.words = literal && target.match !== "regex" ? new RegExp(literal.replaceAll(" ", "\\s+"), "gi") : undefined;
  }

  sees(element: Element): boolean {
    // A draft counts for a check that asks for the editor, or for something in it.
    const { ref, testid, selector, role, name, label, placeholder } = this.target;
    const editor = editorOf(element);
    this.drafts =
      !!editor &&
      (!!(ref || testid || selector) ||
        ((element === editor || standInOf(element) === editor) && !!(role || name || label || placeholder)) ||
        (!!this.scope && contains(editor, this.scope)));
    if (this.test?.(markedTextOf(element), element)) return this.reads(element, this.test);
    return this.passes(element) && (!this.isOnlyText(element) || this.showsText(element));
  }

  private reads(element: Element, test: (text: string, of: Element) => boolean): boolean {
    const matchesWith = (keep: (node: Text | Element) => boolean) => test(readableText(element, keep), element);
    if (this.unseen.size && !matchesWith((node) => !this.unseen.has(node))) return false;
    // One child with the words is enough, and spares a look at the rest of a large element.
    const inChild = (child: Node) => isElement(child) && test(markedTextOf(child), child) && this.reads(child, test);
    const wholeText = this.target.match === "exact" || this.target.match === "regex";
    return (!wholeText && childrenOf(element).some(inChild)) || matchesWith((node) => this.passes(node));
  }

  /** A heading without its text is nothing, but a button still has its box. */
  private isOnlyText(element: Element): boolean {
    return (
      !isField(element) &&
      !editorOf(element)?.isSameNode(element) &&
      !hasBackground(styleOf(element)) &&
      !element.querySelector("img, svg, canvas, video, iframe, input, textarea, select, button, [contenteditable]") &&
      textOf(element) !== ""
    );
  }

  private showsText(element: Element): boolean {
    return childrenOf(element).some((child) =>
      isText(child)
        ? child.data.trim() !== "" && isTextVisible(child) && this.passes(child)
        : isElement(child) && isShown(child) && (textOf(child) === "" || this.showsText(child)),
    );
  }

  private passes(node: Text | Element): boolean {
    const host = isText(node) ? (parentOf(node) as Element) : node;
    let reason = this.verdicts.get(node);
    if (reason === undefined) {
      reason = isText(node) ? this.textObstacle(node, host) : elementObstacle(node);
      this.verdicts.set(node, reason);
    }
    if (!this.drafts && node !== editorOf(host) && isDraft(host)) {
      reason ||= "as a draft in an editor; name the editor to check what it holds";
    }
    if (reason) this.unseen.add(node);
    this.reason ||= reason;
    return !reason;
  }

  private textObstacle(text: Text, parent: Element): Reason {
    const fading = faded(parent) || (hasInk(parent) ? "" : "as transparent content");
    if (fading) return fading;
    const unclipped = (regions: Region[]) =>
      regions.map((part) => intersection(part, regionIn(parent))).filter(hasRoom);
    const shows = (at: number) => {
      const boxes = rectsOf(text, at, at + 1).filter(hasRoom);
      return !boxes.length || unclipped(boxes).length > 0;
    };
    const found = spansOf(text, this.words).slice(0, MOST_PARTS);
    const unsigned = found.filter((span) => !followsDrawnSign(text, span, parent));
    if (found.length && !unsigned.length) return "after a minus sign";
    // A node that has only a part of the words is taken whole.
    const spans: Span[] = found.length ? unsigned : [[0, text.length]];
    const drawn = spans.flatMap(([start, end]) => rectsOf(text, start, end));
    const cut = found.length && !unsigned.some(([start, end]) => shows(start) && shows(end - 1));
    // The text of a list box's option has no box of its own.
    const parts = cut ? [] : unclipped(drawn.length ? drawn : [boxOf(parent)]);
    return parts.length ? under(coverOver(parent, parts.slice(0, MOST_PARTS), () => true)) : "where it is clipped away";
  }
}
