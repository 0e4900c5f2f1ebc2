// Keeps a sign and digit groups with their number when text is matched: $18 is not in -$18, nor 250 in 1 250.
// Tidy text no longer tells "1 250" from two table cells, so two marks carry what the markup knew.

/** Stands for a space between digit groups. */
const GROUP = "\ufdd0";
/** Stands for a hyphen that begins an element, as in `Stock<b>-5</b>`. */
const SIGN = "\ufdd1";

const MAY_NEED_MARKS = /^-|\d \d{3}/;
const SPACE_IN_NUMBER = /(?<=(?<![\d.,:/]|\d-)\d{1,3}) (?=\d{3}(?!\d))/g;
const FIXED_SPACE_IN_NUMBER = /(?<=\d)[\u00a0\u2007\u2009\u202f](?=\d{3}(?!\d))/g;
const MARKS = /[\ufdd0\ufdd1]/g;

/** Marks one run of text, in which a plain space between digits is no gap between boxes. */
export function markRun(text: string, beginsElement: () => boolean): string {
  if (!MAY_NEED_MARKS.test(text)) return text;
  const grouped = text.replace(SPACE_IN_NUMBER, GROUP);
  return text[0] === "-" && beginsElement() ? SIGN + grouped.slice(1) : grouped;
}

export const markFixedSpaces = (text: string) => text.replace(FIXED_SPACE_IN_NUMBER, GROUP);

/** The result has the same length. */
export const unmark = (text: string) => text.replace(MARKS, (mark) => (mark === GROUP ? " " : "-"));

const CURRENCY = String.raw`(?:[a-z]{0,3}\p{Sc}\s?|[a-z]{3}\s)`;
const SEPARATOR = `[.,'’٫٬${GROUP}]`;
const STARTS_NUMBER = new RegExp(String.raw`^${CURRENCY}?(?=[.,]?\p{Nd})`, "u");
const AFTER_DIGIT = new RegExp(String.raw`\p{Nd}${SEPARATOR}?$`, "u");
const BEFORE_DIGIT = new RegExp(String.raw`^${SEPARATOR}?\p{Nd}`, "u");
const NEGATIVE = new RegExp(
  [
    // Not the hyphen of 10-20, 5%-9% or SKU-5.
    String.raw`(?:${SIGN}|(?<![\p{L}\p{Nd}%]|\p{Nd}\s?\p{Sc})[-–])${CURRENCY}?$`,
    // A sum of money, also straight after a word, or spaced as in "Discount: - $5".
    String.raw`(?<=\p{L})[-–]\p{Sc}\s?$`,
    String.raw`(?:^|:)\s*[-–${SIGN}]\s+[a-z]{0,3}\p{Sc}\s?$`,
  ].join("|"),
  "iu",
);

/** Whether the marked text on either side of a match makes it part of another number. */
export function cutsNumber(before: string, match: string, after: string): boolean {
  const currency = STARTS_NUMBER.exec(match)?.[0];
  if (currency === "" && AFTER_DIGIT.test(before)) return true;
  if (currency !== undefined && NEGATIVE.test(before + currency)) return true;
  return /\p{Nd}[.,]?$/u.test(match) && BEFORE_DIGIT.test(after);
}
