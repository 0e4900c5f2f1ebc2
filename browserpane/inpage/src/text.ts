// Visible text, and the rules by which it is matched.
import { displayOf, isShown, isTextVisible, mayShowContent, remembered } from "./layout";
import { childrenOf, isElement, isText, parentOf } from "./tree";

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

/** Removes the differences that matching ignores: letter case, white space and Unicode form. */
export function fold(text: string): string {
  const plain = tidy(text);
  return ASCII.test(plain)
    ? plain.toLowerCase()
    : plain.normalize("NFKC").toUpperCase().toLowerCase().normalize("NFKC");
}

export function isInline(element: Element): boolean {
  const display = displayOf(element);
  return (display === "inline" || display === "contents") && element.localName !== "br";
}

export function hidesItsChildren(element: Element): boolean {
  // Next.js mounts its error overlay in a script element that it makes visible.
  return NOT_RENDERED_AS_TEXT.has(element.localName) && !(element.localName === "script" && element.firstElementChild);
}

const rawText: (element: Element) => string = remembered((element: Element): string => {
  if (!mayShowContent(element) || hidesItsChildren(element)) return "";
  if (element instanceof HTMLInputElement) {
    return /^(button|submit|reset)$/.test(element.type) && isShown(element) ? element.value : "";
  }
  if (element instanceof HTMLSelectElement && !element.multiple && element.size <= 1) {
    return isShown(element) ? (element.selectedOptions[0]?.label ?? "") : "";
  }
  let text = "";
  for (const child of childrenOf(element)) text += piece(child);
  return text;
});

function piece(node: Node): string {
  if (isText(node)) return node.data.trim() === "" || isTextVisible(node) ? node.data : "";
  if (!isElement(node) || displayOf(node) === "none") return "";
  return isInline(node) ? rawText(node) : ` ${rawText(node)} `;
}

/** The text that a person can read in an element. A field's value is not text. */
export const textOf = remembered((element: Element): string => tidy(rawText(element)));

/** The few characters that run into an inline element from one side, as in `1<b>90</b>`. */
export function adjoining(element: Element, side: "previousSibling" | "nextSibling"): string {
  let text = "";
  for (let at: Element | null = element; at && isInline(at) && text.length < 2; at = parentOf(at)) {
    for (let node = at[side]; node && text.length < 2; node = node[side]) {
      text = side === "nextSibling" ? text + piece(node) : piece(node) + text;
    }
  }
  return side === "nextSibling" ? text.slice(0, 2) : text.slice(-2);
}

// Scripts that are written without spaces have a word boundary everywhere.
const WORD = /^(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}_]/u;

/**
 * Whether folded text holds the folded needle as whole words: 90 is not in 190, nor $18 in $18.50.
 * `around` gives the characters beyond the text's ends, which count only if they continue a number.
 */
export function hasWords(text: string, needle: string, around?: () => [string, string]): boolean {
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    if (WORD.test(needle) && WORD.test(text[at - 1] ?? "")) continue;
    if (WORD.test(needle.slice(-1)) && WORD.test(text.slice(end, end + 2))) continue;
    const [before, after] = around?.() ?? ["", ""];
    if (/^[.,]?\d/.test(needle) && /\d[.,]?$/.test(before + text.slice(Math.max(0, at - 2), at))) continue;
    if (/\d[.,]?$/.test(needle) && /^[.,]?\d/.test(text.slice(end, end + 2) + after)) continue;
    return true;
  }
  return false;
}

/** Cuts between characters as a person counts them. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const cut = new Intl.Segmenter().segment(text.slice(0, limit + 32)).containing(limit)?.index ?? limit;
  return `${text.slice(0, cut)}…`;
}
