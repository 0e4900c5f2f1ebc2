// Visible text, and the rules by which it is matched.
import { displayOf, isShown, isTextVisible, mayShowContent, remembered } from "./layout";
import { cutsNumber, markFixedSpaces, markRun, unmark } from "./numbers";
import { allMatching, childrenOf, isElement, isText, parentOf } from "./tree";

const ASCII = /^[ -~]*$/;
const NOT_RENDERED_AS_TEXT = new Set(
  "textarea iframe canvas video audio object script style noscript template title desc".split(" "),
);

const UNTIDY = /[^!-~ ]|^ | $| {2}/;

export function tidy(text: string): string {
  if (!UNTIDY.test(text)) return text;
  return text
    .replace(/[\u00ad\u200b\u200e\u200f\u2060]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** Removes the differences that matching ignores: letter case, white space, Unicode form and the curl of quotes. */
export function fold(text: string): string {
  const plain = tidy(text);
  return ASCII.test(plain)
    ? plain.toLowerCase()
    : plain
        .normalize("NFKC")
        .toUpperCase()
        .toLowerCase()
        .normalize("NFKC")
        .replaceAll("\u2212", "-")
        .replace(/[‘’ʼ]/g, "'")
        .replace(/[“”]/g, '"');
}

export function isInline(element: Element): boolean {
  const display = displayOf(element);
  return (display === "inline" || display === "contents") && element.localName !== "br";
}

export function hidesItsChildren(element: Element): boolean {
  // Next.js mounts its error overlay in a script element that it makes visible.
  return NOT_RENDERED_AS_TEXT.has(element.localName) && !(element.localName === "script" && element.firstElementChild);
}

/** Chooses among the text nodes, and the fields that show text without any. */
type Keep = (node: Text | Element) => boolean;

function gather(element: Element, keep?: Keep): string {
  if (!mayShowContent(element) || hidesItsChildren(element)) return "";
  const shown = () => isShown(element) && keep?.(element) !== false;
  if (element instanceof HTMLInputElement) {
    return /^(button|submit|reset)$/.test(element.type) && shown() ? element.value : "";
  }
  if (element instanceof HTMLSelectElement && !element.multiple && element.size <= 1) {
    return shown() ? (element.selectedOptions[0]?.label ?? "") : "";
  }
  let text = "";
  for (const child of childrenOf(element)) text += piece(child, keep);
  return text;
}

const rawText = remembered((element: Element): string => gather(element));

function piece(node: Node, keep?: Keep): string {
  if (isText(node)) {
    const { data } = node;
    if (data.trim() === "") return data;
    if (!isTextVisible(node)) return "";
    return keep?.(node) === false ? " " : markRun(data, () => !node.previousSibling);
  }
  if (!isElement(node) || displayOf(node) === "none") return "";
  const text = keep ? gather(node, keep) : rawText(node);
  return isInline(node) ? text : ` ${text} `;
}

/** textOf, with the marks that numbers.ts needs. */
export const markedTextOf = remembered((element: Element): string => tidy(markFixedSpaces(rawText(element))));

/** markedTextOf, without some of the text. */
export const readableText = (element: Element, keep: Keep) => tidy(markFixedSpaces(gather(element, keep)));

/** The text that is rendered in an element. A field's value is not text. */
export const textOf = remembered((element: Element): string => unmark(markedTextOf(element)));

/** The elements whose rendered text may hold more than their text nodes do. */
const withOtherText = remembered((_: Document) => {
  const found = new Set<Element>();
  for (const element of allMatching("input, select, slot", true)) {
    for (let at: Element | null = element; at && !found.has(at); at = parentOf(at)) found.add(at);
  }
  return found;
});

/** Up to this many elements are rendered sooner than withOtherText is worked out. */
const FEW = 30;

const lettersOf = (text: string) =>
  (ASCII.test(text) ? text.toLowerCase() : fold(text).normalize("NFD")).replace(/[^a-z\d]+/g, "");

function hasInOrder(text: string, letters: string): boolean {
  let at = 0;
  for (let i = 0; i < letters.length; i++) {
    at = text.indexOf(letters.charAt(i), at) + 1;
    if (at === 0) return false;
  }
  return true;
}

/** Whether an element's text nodes spell some letters, with any of them left out as hidden. */
function spells(element: Element, letters: string): boolean {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const begun = new Set<number>();
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const own = lettersOf((node as Text).data);
    if (own.includes(letters)) return true;
    for (const length of [...begun]) {
      if (own.startsWith(letters.slice(length))) return true;
      if (letters.startsWith(own, length)) begun.add(length + own.length);
    }
    for (let length = 1; length <= own.length && length < letters.length; length++) {
      if (own.endsWith(letters.slice(0, length))) begun.add(length);
    }
  }
  return false;
}

/** Working out rendered text is slow. This quick test is false only for an element that cannot show some text. */
export function lettersTest(wanted: string): (element: Element) => boolean {
  const letters = lettersOf(wanted);
  let asked = 0;
  return (element) => {
    if (!letters || ++asked < FEW || withOtherText(document).has(element)) return true;
    const all = element.textContent;
    return hasInOrder(ASCII.test(all) ? all.toLowerCase() : lettersOf(all), letters) && spells(element, letters);
  };
}

/** Enough to hold "-US$ ", and what stands before it. */
const CONTEXT = 8;

/** The few characters that run into an inline element from one side, as in `1<b>90</b>`. */
export function adjoining(element: Element, side: "previousSibling" | "nextSibling"): string {
  let text = "";
  for (let at: Element | null = element; at && isInline(at) && text.length < CONTEXT; at = parentOf(at)) {
    for (let node = at[side]; node && text.length < CONTEXT; node = node[side]) {
      text = side === "nextSibling" ? text + piece(node) : piece(node) + text;
    }
  }
  return side === "nextSibling" ? text.slice(0, CONTEXT) : text.slice(-CONTEXT);
}

// Scripts that are written without spaces have a word boundary everywhere.
const WORD = /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}_]/u;

/**
 * Whether folded, marked text holds the folded needle as whole words: 90 is not in 190, nor $18 in $18.50.
 * `around` gives the characters beyond the text's ends, which count only if they continue a number.
 */
export function hasWords(marked: string, needle: string, around?: () => [string, string]): boolean {
  const text = unmark(marked);
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    if (WORD.test(needle) && WORD.test(text[at - 1] ?? "")) continue;
    if (WORD.test(needle.slice(-1)) && WORD.test(text.slice(end, end + 2))) continue;
    if (!/\p{Nd}/u.test(needle)) return true;
    const [before, after] = around?.() ?? ["", ""];
    const lead = (before + marked.slice(Math.max(0, at - CONTEXT), at)).slice(-CONTEXT).replaceAll("\u2212", "-");
    const whole = markFixedSpaces(lead + needle + (marked.slice(end, end + CONTEXT) + after).slice(0, CONTEXT));
    if (!cutsNumber(whole.slice(0, lead.length), needle, whole.slice(lead.length + needle.length))) return true;
  }
  return false;
}

/** Cuts between characters as a person counts them. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const cut = new Intl.Segmenter().segment(text.slice(0, limit + 32)).containing(limit)?.index ?? limit;
  return `${text.slice(0, cut)}…`;
}
