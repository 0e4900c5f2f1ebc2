// The page as lines: its controls, headings and text, in order. Go pages, filters and compares them.

import { CONTROLS, checkedState, isDisabled, isEditor, nameOf, roleOf, shownValueOf } from "./aria";
import type { Line, Outline } from "./commands.gen";
import { idOfFrame } from "./frames";
import { frameId } from "./identity";
import {
  boxOf,
  forgetLayout,
  isScroller,
  isShown,
  isTextVisible,
  isVisible,
  mayShowContent,
  remembered,
  styleOf,
} from "./layout";
import { testIdOf } from "./match";
import { startsInert } from "./modal";
import { findClickables } from "./pagelink";
import { masked } from "./passwords";
import { elementOfHandle, refOf } from "./refs";
import { markRead } from "./sightings";
import { hidesItsChildren, isInline, shorten, textOf, tidy } from "./text";
import { childrenOf, isElement, isFrame, isText, parentOf } from "./tree";

const LONGEST_NAME = 300;
const LONGEST_TEXT = 2000;
/** The walk never returns to an element, and what is remembered of a large page would slow the collector. */
const REMEMBERED_AT_ONCE = 1000;
const GROUPS =
  /^(dialog|alertdialog|navigation|article|form|region|group|radiogroup|listbox|menu|menubar|tablist|tabpanel|tree|table|grid|listitem|alert|status|search|toolbar)$/;
/** Groups that are worth a line even without a name. */
const TELLING = /^(dialog|alertdialog|navigation|listbox|menu|tablist|tree|table|grid|alert|status)$/;
const CELLS = /^(cell|gridcell|columnheader|rowheader)$/;
const SEEN = { opacityProperty: true, visibilityProperty: true };
const NESTED_CONTROLS = "a[href], button, input, select, textarea, [role], [tabindex]";

/** Most controls are links and buttons with no attribute that could give them a state or a value. */
const isPlain = remembered(
  (element: Element) =>
    /^(a|button)$/.test(element.localName) &&
    !/aria-|role|readonly|contenteditable/.test(element.getAttributeNames().join()),
);

function statesOf(element: Element): string | undefined {
  if (isPlain(element)) return isDisabled(element) ? "disabled" : undefined;
  const checked = checkedState(element);
  const is = (name: string) => element.getAttribute(name) === "true";
  const states = [
    isDisabled(element) && "disabled",
    checked === "mixed" ? "mixed" : checked && (element.hasAttribute("aria-pressed") ? "pressed" : "checked"),
    (is("aria-expanded") || (element.localName === "summary" && !!element.parentElement?.hasAttribute("open"))) &&
      "expanded",
    is("aria-selected") && "selected",
    is("aria-invalid") && "invalid",
    element.hasAttribute("readonly") && "readonly",
    element instanceof HTMLInputElement &&
      /^(file|date|time|datetime-local|month|week|color)$/.test(element.type) &&
      element.type,
  ];
  return states.filter(Boolean).join(" ") || undefined;
}

// An icon button without a name still shows something that tells it from the next one.
function hintFor(element: Element): string | undefined {
  const icon = element.querySelector("svg, img, i");
  const hints = [testIdOf(element), element.getAttribute("name"), element.id, element.getAttribute("href")];
  hints.push(icon && (testIdOf(icon) ?? icon.getAttribute("class")), element.getAttribute("class"));
  const hint = hints.find(Boolean);
  return hint ? `(${shorten(masked(tidy(hint)), 40)})` : undefined;
}

class Outliner {
  readonly lines: Line[] = [];
  private readonly clickables = findClickables();
  private readonly view = { width: innerWidth, height: innerHeight };
  private visited = 0;
  private text = "";
  private textOwner: Element | null = null;

  private add(element: Element, depth: number, role: string, name: string, limit = LONGEST_NAME): Line {
    const box = boxOf(element);
    const inView = box.bottom > 0 && box.top < this.view.height && box.right > 0 && box.left < this.view.width;
    const line: Line = { d: depth, r: role, n: shorten(masked(name), limit) || undefined, i: inView ? 1 : undefined };
    this.lines.push(line);
    return line;
  }

  /** Ends the run of inline text that has been gathered. */
  flush(depth: number): void {
    const text = this.text && tidy(this.text);
    if (text && this.textOwner) this.add(this.textOwner, depth, "text", text, LONGEST_TEXT);
    this.text = "";
    this.textOwner = null;
  }

  private children(element: Element, depth: number, silent = false): void {
    if (hidesItsChildren(element)) return;
    for (const child of childrenOf(element)) {
      if (isElement(child)) this.visit(child, depth, silent);
      else if (silent || !isText(child)) continue;
      else if (child.data.trim() === "") this.text &&= `${this.text} `;
      else if (isTextVisible(child)) {
        this.text += child.data;
        this.textOwner ??= element;
      }
    }
  }

  /** With `silent`, only controls are listed: a line above has said the text already. */
  visit(element: Element, depth: number, silent = false): void {
    if (++this.visited % REMEMBERED_AT_ONCE === 0) forgetLayout();
    const shows = mayShowContent(element);
    if ((!shows && element.localName !== "input") || startsInert(element)) return;
    const role = roleOf(element);
    if (CONTROLS.has(role) || element instanceof HTMLSelectElement || isEditor(element)) {
      if (isVisible(element)) return void this.control(element, depth, role);
    }
    if (!shows) return;
    if (isFrame(element)) return void this.frame(element, depth);
    if (this.isClickable(element)) return void this.clickable(element, depth, role);
    if (role === "row" && !silent && this.row(element, depth)) return;
    if ((role === "heading" || role === "img" || role === "progressbar") && !silent && isShown(element)) {
      return void this.labelled(element, depth, role);
    }
    const scrolls = isScroller(element) && element !== document.body;
    if (scrolls || (GROUPS.test(role) && !silent)) return void this.group(element, depth, role, scrolls);
    // A control's line repeats its label.
    const control = element instanceof HTMLLabelElement ? element.control : null;
    const repeated = !!control && isVisible(control) && nameOf(control).includes(textOf(element));
    const inline = isInline(element);
    if (!inline) this.flush(depth);
    this.children(element, depth, silent || repeated);
    if (!inline) this.flush(depth);
  }

  private control(element: Element, depth: number, role: string): void {
    this.flush(depth);
    const name = nameOf(element);
    const line = this.add(element, depth, role, name);
    line.e = refOf(element);
    line.s = [statesOf(element), name ? "" : hintFor(element)].filter(Boolean).join(" ") || undefined;
    const value = isPlain(element) ? undefined : shownValueOf(element);
    if (value) line.v = shorten(value, LONGEST_NAME);
    const isField = element instanceof HTMLSelectElement || isEditor(element);
    if (!isField && element.firstElementChild && element.querySelector(NESTED_CONTROLS))
      this.children(element, depth + 1, true);
  }

  private isClickable(element: Element): boolean {
    const name = element.localName;
    const { cursor } = styleOf(element);
    const invites =
      this.clickables.has(element) ||
      name === "canvas" ||
      name === "summary" ||
      element.getAttribute("draggable") === "true" ||
      (/pointer|grab|move/.test(cursor) && styleOf(parentOf(element) ?? element).cursor !== cursor);
    if (!invites || element === document.body || element === document.documentElement) return false;
    if (element instanceof HTMLLabelElement && element.control) return false;
    return isShown(element) && !isScroller(element) && !/dialog$/.test(roleOf(element));
  }

  private clickable(element: Element, depth: number, role: string): void {
    this.flush(depth);
    const text = textOf(element);
    const long = text.length > LONGEST_NAME / 2 || element.querySelector("h1, h2, h3") !== null;
    const name = (role !== "row" && nameOf(element)) || (long ? "" : text);
    const kind =
      element.localName === "canvas"
        ? "canvas"
        : element.getAttribute("draggable") === "true"
          ? "draggable"
          : "clickable";
    const line = this.add(element, depth, role && role !== "paragraph" ? role : kind, name);
    line.e = refOf(element);
    line.s = name || text ? statesOf(element) : hintFor(element);
    this.children(element, depth + 1, name === text);
    this.flush(depth + 1);
  }

  private labelled(element: Element, depth: number, role: string): void {
    this.flush(depth);
    const name = role === "heading" ? textOf(element) || nameOf(element) : nameOf(element);
    const above = this.lines.at(-1);
    const namesArticle = above?.r === "article" && above.d === depth - 1 && above.n === name;
    if ((name || role === "progressbar") && !namesArticle)
      this.add(element, depth, role, name).v = shownValueOf(element);
    this.children(element, depth + 1, true);
  }

  /** A row of data is one line. One that only lays out a page is walked like any other box. */
  private row(element: Element, depth: number): boolean {
    const cells = childrenOf(element).filter(isElement);
    if (!cells.every((cell) => CELLS.test(roleOf(cell))) || !isShown(element)) return false;
    const said = (cell: Element) => {
      // A large table is mostly cells of bare text, for which the browser's own answer is much the fastest.
      if (!cell.firstElementChild && !cell.shadowRoot) return cell.checkVisibility(SEEN) ? tidy(cell.textContent) : "";
      const only = cell.childElementCount === 1 && cell.firstElementChild;
      return only && roleOf(only) === "button" && tidy(only.textContent) === tidy(cell.textContent) ? "" : textOf(cell);
    };
    const text = cells
      .map(said)
      .join(" | ")
      .replace(/[ |]+$/, "");
    if (text.length > LONGEST_TEXT / 2) return false;
    this.flush(depth);
    this.add(element, depth, "row", text, LONGEST_TEXT).s =
      element.getAttribute("aria-selected") === "true" ? "selected" : undefined;
    for (const cell of cells) {
      if (cell.firstElementChild || cell.shadowRoot || this.clickables.has(cell)) this.visit(cell, depth + 1, true);
    }
    return true;
  }

  private group(element: Element, depth: number, role: string, scrolls: boolean): void {
    this.flush(depth);
    const name = role === "listitem" ? "" : nameOf(element);
    const start = this.lines.length;
    const line = this.add(element, depth, GROUPS.test(role) ? role : "scroller", name);
    this.children(element, depth + 1);
    this.flush(depth + 1);
    const first = this.lines[start + 1];
    const count = this.lines.length - start - 1;
    if (scrolls || role.endsWith("dialog")) line.e = refOf(element);
    if (scrolls) {
      line.s = `scrolled ${Math.round(element.scrollTop)} of ${element.scrollHeight - element.clientHeight}`;
    } else if (!name && first?.r === "text" && /^(listitem|alert|status)$/.test(role)) {
      line.n = first.n;
      this.lines.splice(start + 1, 1);
    } else if (count === 0 || (!name && !TELLING.test(role) && (count === 1 || !/^(listitem|article)$/.test(role)))) {
      this.lines.splice(start, 1);
      for (const inner of this.lines.slice(start)) inner.d--;
    }
  }

  private frame(element: HTMLIFrameElement, depth: number): void {
    if (!isShown(element)) return;
    this.flush(depth);
    this.add(element, depth, "iframe", element.title || element.name).f = idOfFrame(element) || "none";
  }
}

function outline(scope: number): Outline {
  const root = scope ? elementOfHandle(scope) : document.documentElement;
  const outliner = new Outliner();
  if (root) outliner.visit(root, 0);
  outliner.flush(0);
  if (!scope) markRead();
  return {
    document: frameId,
    url: location.href,
    title: masked(document.title),
    scrolled: Math.round(scrollY),
    scrollable: Math.max(0, (document.scrollingElement?.scrollHeight ?? 0) - innerHeight),
    lines: outliner.lines,
  };
}

export const commands = { outline };
