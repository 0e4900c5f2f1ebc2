// The page as lines: its controls, headings and text, in order. Go pages, filters and compares them.

import { abridge } from "./abridge";
import { CONTROLS, checkedState, isDisabled, isEditor, nameOf, roleOf, shownValueOf } from "./aria";
import type { Line, Outline } from "./commands.gen";
import { idOfFrame } from "./frames";
import { frameId } from "./identity";
import { beginReading, copyOf, forgetItems, isLongList, keepLines, keptLines, readsAlike } from "./items";
import { hoverHostOf, mayFadeIn } from "./latent";
import {
  boxOf,
  forgetLayout,
  isScroller,
  isShown,
  isTextVisible,
  isVisible,
  mayShowContent,
  remembered,
  SEEN,
  styleOf,
} from "./layout";
import { testIdOf } from "./match";
import { startsInert } from "./modal";
import { findClickables } from "./pagelink";
import { masked } from "./passwords";
import { elementOfHandle, refOf } from "./refs";
import { markRead } from "./sightings";
import { hidesItsChildren, isInline, shorten, textOf, tidy } from "./text";
import {
  childrenOf,
  closest,
  contains,
  descendants,
  isDevBadge,
  isElement,
  isFrame,
  isText,
  parentOf,
  selectAll,
} from "./tree";

const LONGEST_NAME = 300;
const LONGEST_TEXT = 2000;
const LONGEST_WORD = 4000;
const MOST_LISTED = 50;
/** The walk never returns to an element, and what is remembered of a large page would slow the collector. */
const REMEMBERED_AT_ONCE = 1000;
const GROUPS =
  /^(dialog|alertdialog|navigation|article|form|region|group|radiogroup|listbox|menu|menubar|tablist|tabpanel|tree|table|grid|listitem|alert|status|search|toolbar)$/;
/** Groups that are worth a line even without a name. */
const TELLING = /^(dialog|alertdialog|navigation|listbox|menu|tablist|tree|table|grid|alert|status)$/;
const CELLS = /^(cell|gridcell|columnheader|rowheader)$/;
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
    (is("aria-invalid") || element.matches(":user-invalid")) && "invalid",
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
  const hints = [
    testIdOf(element),
    element.getAttribute("name"),
    element.getAttribute("id"),
    element.getAttribute("href")?.replace(/^#$/, ""),
  ];
  hints.push(icon && (testIdOf(icon) ?? icon.getAttribute("class")), element.getAttribute("class"));
  const hint = hints.find(Boolean);
  return hint ? `(${shorten(masked(tidy(hint)), 40)})` : undefined;
}

/** A long text goes on several lines. It is cut between words, so that no secret is cut into pieces that Go would miss. */
function piecesOf(text: string): string[] {
  if (text.length <= LONGEST_TEXT) return [text];
  return text.match(new RegExp(`\\S.{0,${LONGEST_TEXT - 1}}(?= |$)|[^\\s。]+。?`, "g")) ?? [];
}

/** What a cell shows in pictures, as a column of ticks does. */
function iconsIn(cell: Element): string[] {
  const icons = selectAll(cell, "img, svg, i:empty, [role=img], span:empty:is([title], [aria-label])").filter(
    (icon) =>
      isShown(icon) &&
      !contains(
        cell,
        closest(parentOf(icon), (at) => CONTROLS.has(roleOf(at)) || at.localName === "svg"),
      ),
  );
  const named = icons
    .filter((icon) => !CONTROLS.has(roleOf(icon)))
    .map(nameOf)
    .filter(Boolean);
  return named.length || textOf(cell) ? named : icons.flatMap((icon) => hintFor(icon) ?? "(icon)");
}

/** A list that listens for the clicks on its items. */
const isDelegating = remembered((element: Element): boolean => {
  const first = element.firstElementChild;
  if (!first || element.childElementCount < 2) return false;
  if (/^(list|listbox|menu|tree|tablist|table|grid|rowgroup)$/.test(roleOf(element))) return true;
  const alike = (item: Element) => item.localName === first.localName && item.classList[0] === first.classList[0];
  return (
    element.childElementCount > 2 && !!first.classList[0] && !isInline(first) && [...element.children].every(alike)
  );
});

class Outliner {
  readonly lines: Line[] = [];
  /** Set if an item has changed with no sign of it, so that others may have too. */
  stale = false;
  private readonly view = { width: innerWidth, height: innerHeight };
  private visited = 0;
  private text = "";
  private textOwner: Element | null = null;

  constructor(
    private readonly clickables: Set<Element>,
    private readonly keepsItems: boolean,
  ) {}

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
    if (text && this.textOwner) {
      for (const piece of piecesOf(masked(text))) this.add(this.textOwner, depth, "text", piece, LONGEST_WORD);
    }
    this.text = "";
    this.textOwner = null;
  }

  private children(element: Element, depth: number, silent = false): void {
    if (hidesItsChildren(element)) return;
    const children = childrenOf(element);
    const long = this.keepsItems && isLongList(element, children);
    for (const child of children) {
      if (isElement(child)) long && !this.text ? this.item(child, depth, silent) : this.visit(child, depth, silent);
      else if (silent || !isText(child)) continue;
      else if (child.data.trim() === "") this.text &&= `${this.text} `;
      else if (isTextVisible(child)) {
        this.text += child.data;
        this.textOwner ??= element;
      }
    }
  }

  private item(element: Element, depth: number, silent: boolean): void {
    const kept = keptLines(element, silent);
    if (kept && !kept.inView) {
      for (const line of kept.lines) this.lines.push(copyOf(line, depth));
      return;
    }
    const start = this.lines.length;
    this.visit(element, depth, silent);
    const lines = this.lines.slice(start);
    this.stale ||= !!kept && !readsAlike(kept.lines, lines);
    // Text that runs on into the next item is no part of this one's lines.
    if (!this.text) keepLines(element, silent, depth, lines, boxOf(element));
  }

  /** With `silent`, only controls are listed: a line above has said the text already. */
  visit(element: Element, depth: number, silent = false): void {
    if (++this.visited % REMEMBERED_AT_ONCE === 0) forgetLayout();
    const shows = mayShowContent(element);
    if (!shows) return void this.hidden(element, depth);
    if (startsInert(element) || isDevBadge(element)) return;
    const role = roleOf(element);
    if (CONTROLS.has(role) || element instanceof HTMLSelectElement || isEditor(element)) {
      if (isVisible(element)) return void this.control(element, depth, role);
      if (hoverHostOf(element)) return void this.control(element, depth, role, "on hover");
    }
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

  /** Lists what can be used all the same: an input that its widget draws, and what a hover or a scroll brings out. */
  private hidden(element: Element, depth: number): void {
    const input = [element, element.firstElementChild].find((at) => at?.matches("input, textarea"));
    if (input && isVisible(input)) {
      if (!startsInert(element)) this.control(input, depth, roleOf(input));
    } else if (hoverHostOf(element) && !startsInert(element)) {
      const isControl = (at: Element) => CONTROLS.has(roleOf(at)) || this.clickables.has(at);
      const controls = descendants(element, [element]).filter((at) => isControl(at) && hoverHostOf(at));
      for (const control of controls.slice(0, MOST_LISTED))
        this.control(control, depth, roleOf(control) || "clickable", "on hover");
      this.more(element, depth, controls.length);
    } else if (mayFadeIn(element) && tidy(element.textContent)) {
      this.flush(depth);
      const line = this.add(element, depth, "transparent", tidy(element.textContent), 100);
      line.e = refOf(element);
      line.s = "may show when scrolled to";
    }
  }

  private more(element: Element, depth: number, total: number): void {
    if (total > MOST_LISTED) this.add(element, depth, "more", "").s = `${total - MOST_LISTED} not listed`;
  }

  private options(select: HTMLSelectElement, depth: number): void {
    for (const option of [...select.options].slice(0, MOST_LISTED)) {
      this.add(select, depth, "option", tidy(option.label)).s = option.selected ? "selected" : undefined;
    }
    this.more(select, depth, select.options.length);
  }

  /** A canvas says what it shows in children that are not drawn, often as a table. */
  private fallback(canvas: Element, depth: number): void {
    const rows = selectAll(canvas, "tr, [role=row]");
    const cellsOf = (row: Element) => Array.from(row.children, (cell) => tidy(cell.textContent)).join(" | ");
    for (const row of rows) this.add(canvas, depth, "row", cellsOf(row), LONGEST_TEXT);
    const text = rows.length ? "" : tidy(canvas.textContent);
    if (text) this.add(canvas, depth, "text", text, LONGEST_TEXT);
  }

  private control(element: Element, depth: number, role: string, note = ""): void {
    this.flush(depth);
    const name = nameOf(element) || (role === "clickable" ? tidy(element.textContent) : "");
    const line = this.add(element, depth, role, name);
    line.e = refOf(element);
    line.s = [statesOf(element), name ? "" : hintFor(element), note].filter(Boolean).join(" ") || undefined;
    const value = isPlain(element) ? undefined : shownValueOf(element);
    if (value) line.v = shorten(value, LONGEST_NAME);
    if (element instanceof HTMLSelectElement && role === "listbox") this.options(element, depth + 1);
    const isField = element instanceof HTMLSelectElement || isEditor(element);
    if (!isField && !note && element.firstElementChild && element.querySelector(NESTED_CONTROLS))
      this.children(element, depth + 1, true);
  }

  private isClickable(element: Element): boolean {
    const name = element.localName;
    const { cursor } = styleOf(element);
    const invites =
      (this.clickables.has(element) && !isDelegating(element)) ||
      this.isDelegated(element) ||
      name === "canvas" ||
      name === "summary" ||
      element.getAttribute("draggable") === "true" ||
      (/pointer|grab|move/.test(cursor) && styleOf(parentOf(element) ?? element).cursor !== cursor);
    if (!invites || element === document.body || element === document.documentElement) return false;
    if (element instanceof HTMLLabelElement && element.control) return false;
    return isShown(element) && !isScroller(element) && !/dialog$/.test(roleOf(element));
  }

  private isDelegated(item: Element): boolean {
    const list = item.parentElement;
    if (!list || !this.clickables.has(list) || /^(row|rowgroup)$/.test(roleOf(item))) return false;
    return isDelegating(list) && !item.querySelector(NESTED_CONTROLS);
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
    const start = this.lines.length;
    const line = this.add(element, depth, role && role !== "paragraph" ? role : kind, name);
    line.e = refOf(element);
    line.s = name || text ? statesOf(element) : hintFor(element);
    if (kind === "canvas") this.fallback(element, depth + 1);
    this.children(element, depth + 1, name === text);
    this.flush(depth + 1);
    // A box that only wraps a control of the same name says nothing more.
    const only = this.lines.length === start + 2 ? this.lines[start + 1] : undefined;
    if (line.r === "clickable" && name && only?.e && only.n === line.n && !only.s?.includes("on hover")) {
      this.lines.splice(start, 1);
      only.d--;
    }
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
      if (only && roleOf(only) === "button" && tidy(only.textContent) === tidy(cell.textContent)) return "";
      return [textOf(cell), ...iconsIn(cell)].filter(Boolean).join(" ");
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

function read(root: Element | null, keepsItems: boolean): Outline {
  const clickables = findClickables();
  if (keepsItems) beginReading(clickables);
  const outliner = new Outliner(clickables, keepsItems);
  if (root) outliner.visit(root, 0);
  outliner.flush(0);
  if (outliner.stale) {
    forgetItems();
    return read(root, keepsItems);
  }
  if (root === document.documentElement) markRead();
  return {
    document: frameId,
    url: location.href,
    title: masked(document.title),
    scrolled: Math.round(scrollY),
    scrollable: Math.max(0, (document.scrollingElement?.scrollHeight ?? 0) - innerHeight),
    lines: outliner.lines,
  };
}

const outline = (scope: number) => read(scope ? elementOfHandle(scope) : document.documentElement, false);

function reread(held: number): Outline {
  const page = read(document.documentElement, true);
  return { ...page, ...abridge(page.lines, held) };
}

export const commands = { outline, reread };
