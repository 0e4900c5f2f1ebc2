// How the page is drawn, for comparing it with how it was. Go does the comparing.

import { CONTROLS, nameOf, roleOf } from "../aria";
import type { Audit, Link } from "../commands.gen";
import { boxOf, isShown, isTextVisible, mayShowContent, styleOf } from "../layout";
import { masked } from "../passwords";
import { hidesItsChildren, shorten, textOf, tidy } from "../text";
import { childrenOf, isDevBadge, isElement, isText } from "../tree";
import { type Drawn, findDefects, findMisfits, inDocument } from "./defects";
import { hash, isDecorated, lookOf, pictureOf } from "./looks";

const MOST_MARKS = 1500;
const MOST_LINKS = 500;
const PRESSED = /^(button|link|tab|menuitem)$/;
const PICTURES = /^(img|svg|canvas|video)$/;

const quoted = (text: string) => JSON.stringify(shorten(masked(text), 60));

function pathOf(element: Element): string | undefined {
  if (!(element instanceof HTMLAnchorElement) || !element.href) return undefined;
  if (element.origin !== location.origin) return element.href;
  // Only a fragment that looks like a route names another page.
  return element.pathname + element.search + (/^#[!/]/.test(element.hash) ? element.hash : "");
}

/** A link that sends anything but a GET, or fetches a file, leads to no page. */
const leadsToPage = (link: Element) =>
  !link.getAttributeNames().some((name) => /^download$|(^|-)(method|confirm|post|put|patch|delete)$/.test(name));

/** What a control draws for a moment once it is pressed. */
const isRipple = (element: Element) =>
  styleOf(element).pointerEvents === "none" && !!element.closest(":is(a, button, [role]):is(:hover, :focus) > *");

const SHORT_ANIMATION = 600;

/** How far a fade has come is a matter of chance, and waiting for each would double the time of a walk. */
function finishShortAnimations(): void {
  for (const animation of document.getAnimations()) {
    const end = animation.effect?.getComputedTiming().endTime;
    const isShort = typeof end === "number" && end <= SHORT_ANIMATION;
    if (isShort && animation.playState === "running" && animation.playbackRate !== 0) animation.finish();
  }
}

class Auditor {
  readonly drawn: Drawn[] = [];
  readonly links = new Map<string, Link>();
  structure = "";

  /** With onlyText it passes over all that is costly and that no misfit depends on. */
  constructor(private readonly onlyText: boolean) {
    finishShortAnimations();
    if (document.documentElement) this.visit(document.documentElement);
  }

  private visit(element: Element): void {
    if (this.drawn.length >= MOST_MARKS || !mayShowContent(element) || isDevBadge(element)) return;
    const texts = childrenOf(element).filter((node): node is Text => isText(node) && node.data.trim() !== "");
    if (!this.onlyText) {
      const role = roleOf(element);
      const names = element.getAttributeNames().filter((name) => !/^(class|style|data-)/.test(name));
      this.structure = hash(`${this.structure} ${element.localName} ${role} ${names} ${texts.length > 0}`);
      if (isShown(element)) this.addElement(element, role);
    }
    if (PICTURES.test(element.localName) || hidesItsChildren(element)) return;
    this.addText(element, texts.filter(isTextVisible));
    for (const child of childrenOf(element)) if (isElement(child)) this.visit(child);
  }

  private addElement(element: Element, role: string): void {
    const box = boxOf(element);
    if (CONTROLS.has(role)) {
      const path = pathOf(element);
      const name = nameOf(element);
      const shows =
        element.matches("[aria-label], [aria-labelledby]") && PRESSED.test(role) ? tidy(textOf(element)) : name;
      const text = shows === name ? undefined : shorten(masked(shows), 60);
      this.drawn.push({ element, box, kind: "control", label: `${role} ${quoted(name)}`, content: path, text });
      if (path?.startsWith("/") && leadsToPage(element) && this.links.size < MOST_LINKS && !this.links.has(path)) {
        this.links.set(path, { path, text: shorten(masked(name), 60) });
      }
    } else if (PICTURES.test(element.localName)) {
      const label = `${element.localName === "img" ? "picture" : element.localName} ${quoted(nameOf(element))}`;
      this.drawn.push({ element, box, kind: "picture", label, content: pictureOf(element) });
    } else if (isDecorated(element) && !isRipple(element)) {
      this.drawn.push({ element, box, kind: "box", label: "box" });
    }
  }

  private addText(element: Element, texts: Text[]): void {
    const [first, last] = [texts[0], texts.at(-1)];
    if (!first || !last) return;
    const range = document.createRange();
    range.setStartBefore(first);
    range.setEndAfter(last);
    const label = `text ${quoted(tidy(texts.map((text) => text.data).join("")))}`;
    this.drawn.push({ element, box: range.getBoundingClientRect(), kind: "text", label });
  }
}

/** Random, unlike a long class name. */
const isToken = (word: string) =>
  /^[\da-f-]+$/.test(word) || (word.match(/[a-z][A-Z\d]|\d[a-zA-Z]/g)?.length ?? 0) > word.length / 8;

function markupOf(root: Element): string {
  const withoutTokens = (text: string) =>
    text.replace(/[\w-]{32,}/g, (word) => (isToken(word) ? `${word.length}` : word));
  const withoutDigits = root.outerHTML.replace(/>[^<\d]*\d[^<]*/g, (text) => text.replace(/\d{1,3}/g, "0"));
  // The digits of a style or a script do count.
  const code = Array.from(root.querySelectorAll("style, script"), (element) => element.textContent).join();
  return hash(withoutTokens(withoutDigits + code));
}

function audit(thorough: boolean): Audit {
  const auditor = new Auditor(false);
  const animated = new Set(
    document.getAnimations().map(({ effect }) => effect instanceof KeyframeEffect && effect.target),
  );
  const styles = new Map<string, number>();
  const marks = auditor.drawn.map(({ element, box, kind, label, content, text }) => {
    // Where the pointer happens to rest is not the app's doing.
    const passing = animated.has(element) || element.closest("a, button, label, li, tr, input")?.matches(":hover");
    const look = lookOf(element, kind);
    if (!styles.has(look)) styles.set(look, styles.size);
    return { l: label, b: inDocument(box), s: passing ? -1 : (styles.get(look) ?? -1), c: content, t: text };
  });
  return {
    marks,
    styles: [...styles.keys()],
    links: [...auditor.links.values()],
    structure: auditor.structure,
    markup: thorough && document.documentElement ? markupOf(document.documentElement) : "",
    defects: findDefects(auditor.drawn, thorough),
  };
}

export const commands = { audit, misfits: () => findMisfits(new Auditor(true).drawn) };
