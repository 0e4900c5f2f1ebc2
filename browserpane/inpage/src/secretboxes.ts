// Where secrets are on show. Go knows what they are: it is given the page's text, and names the parts to hide.
import { placeholderOf, rawValueOf } from "./aria";
import { type Box, boxOf, isShown, rectsOf } from "./layout";
import { holdsSecret } from "./passwords";
import { childrenOf, isElement, isText } from "./tree";

/** A text node or a form control, and where its text is in the whole. */
interface Piece {
  node: Text | Element;
  owner: Element;
  start: number;
  end: number;
}

/** Text runs on through these, as in a token that a highlighter has split into spans. */
const INLINE = /^(span|a|b|i|u|s|em|strong|mark|code|kbd|samp|small|font|wbr|slot|tspan)$/;

function readPage(): { text: string; pieces: Piece[] } {
  const pieces: Piece[] = [];
  let text = "";
  const add = (node: Text | Element, owner: Element, more: string) => {
    pieces.push({ node, owner, start: text.length, end: text.length + more.length });
    text += more;
  };
  const walk = (element: Element) => {
    const name = element.localName;
    if (name === "script" || name === "style" || name === "head") return;
    const gap = INLINE.test(name) ? "" : "\n";
    text += gap;
    if (element instanceof HTMLInputElement) {
      if (element.type !== "password" && element.type !== "hidden")
        add(element, element, element.value || placeholderOf(element));
    } else if (name === "textarea" || name === "select") {
      add(element, element, rawValueOf(element) || placeholderOf(element));
    } else {
      for (const child of childrenOf(element)) {
        if (isText(child)) add(child, element, child.data);
        else if (isElement(child)) walk(child);
      }
    }
    text += gap;
  };
  if (document.documentElement) walk(document.documentElement);
  return { text, pieces };
}

export const pageText = (): string => readPage().text;

/** The elements that show one of some texts, or a secret's field that can be read. */
export function secretsOnShow(parts: string[]): { element: Element; boxes: Box[] }[] {
  const { text, pieces } = readPage();
  const hidden = new Uint8Array(parts.length ? text.length : 0);
  for (const part of parts) {
    for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) hidden.fill(1, at, at + part.length);
  }
  return pieces.flatMap(({ node, owner, start, end }) => {
    const marks = hidden.subarray(start, end);
    if (isElement(node)) {
      const secret = marks.includes(1) || (!!rawValueOf(node) && holdsSecret(node));
      return secret && isShown(node) ? [{ element: node, boxes: [boxOf(node)] }] : [];
    }
    const boxes: Box[] = [];
    for (let from = marks.indexOf(1); from >= 0; ) {
      const to = marks.indexOf(0, from);
      boxes.push(...rectsOf(node, from, to < 0 ? marks.length : to));
      from = to < 0 ? -1 : marks.indexOf(1, to);
    }
    return boxes.length ? [{ element: owner, boxes }] : [];
  });
}
