// Reads elements in detail.

import { describe, heldValueOf, shownValueOf } from "./aria";
import { Refusal } from "./bridge";
import type { Box, Details, Extracted } from "./commands.gen";
import { boxOf, styleOf } from "./layout";
import { compileRegex, matchAll } from "./match";
import { HIDDEN, hideValue, holdsSecret, isPassword, masked } from "./passwords";
import { elementOfHandle, refOf } from "./refs";
import { shorten, textOf } from "./text";

const STYLES =
  "display position z-index overflow margin padding gap flex-direction justify-content align-items grid-template-columns color background-color border border-radius opacity font-family font-size font-weight line-height cursor";
const UNREMARKABLE = /^(none|normal|auto|static|visible|0px|rgba\(0, 0, 0, 0\)|0px none .*|row)$/;
const SECRET_NAME = /token|secret|csrf|passw|api.?key/i;

// Hidden inputs and meta tags are where pages keep their tokens.
function keepsSecret(element: Element, attribute: string): boolean {
  if (SECRET_NAME.test(attribute)) return true;
  if (attribute !== "value" && attribute !== "content") return false;
  return (
    holdsSecret(element) ||
    (element.matches("meta, [type=hidden]") && SECRET_NAME.test(element.getAttribute("name") ?? ""))
  );
}

const escapeHTML = (text: string) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/"/g, "&quot;");

/** An element's HTML without secrets, scripts or drawings, cut off at about `budget` characters. */
export function trimmedHTML(root: Element, budget = 3000): string {
  let html = "";
  const write = (node: Node) => {
    if (node instanceof Text) html += escapeHTML(shorten(masked(node.data.replace(/\s+/g, " ")), 200));
    if (!(node instanceof Element)) return;
    html += `<${node.localName}`;
    for (const name of node.getAttributeNames()) {
      const value = node.getAttribute(name) ?? "";
      if (name === "value" && isPassword(node)) continue;
      html += ` ${name}="${keepsSecret(node, name) ? HIDDEN : escapeHTML(shorten(masked(value), 120))}"`;
    }
    html += ">";
    if (/^(input|img|br|hr|meta|link|source)$/.test(node.localName)) return;
    for (const child of node.childNodes) {
      if (html.length > budget || (node !== root && node.localName === "svg") || node.matches("script, style")) {
        html += "…";
        break;
      }
      write(child);
    }
    html += `</${node.localName}>`;
  };
  write(root);
  return html;
}

function inspect(handle: number): Details {
  const element = elementOfHandle(handle);
  const style = styleOf(element);
  const styles = STYLES.split(" ").map((name) => [name, style.getPropertyValue(name)] as const);
  const options = element instanceof HTMLSelectElement ? [...element.options].slice(0, 200) : [];
  return {
    description: describe(element),
    ref: refOf(element),
    box: box(handle),
    text: shorten(masked(textOf(element)), 1000),
    value: shorten(shownValueOf(element) ?? "", 1000),
    password: isPassword(element),
    styles: Object.fromEntries(
      styles.filter(
        ([name, value]) =>
          value && (name === "display" || !UNREMARKABLE.test(value)) && !(name === "opacity" && value === "1"),
      ),
    ),
    html: trimmedHTML(element),
    options: options.map(({ label, value, selected, disabled }) => ({ label, value, selected, disabled })),
  };
}

function box(handle: number): Box {
  const { x, y, width, height } = boxOf(elementOfHandle(handle));
  return { x, y, width, height };
}

function read(element: Element): string {
  return shownValueOf(element) ?? masked(textOf(element));
}

function extract(handle: number, attribute: string): Extracted {
  const element = elementOfHandle(handle);
  if (isPassword(element) && /^(value)?$/i.test(attribute)) {
    throw new Refusal("invalid", "it holds a secret, which cannot be read");
  }
  const value = attribute ? element.getAttribute(attribute) : (heldValueOf(element) ?? textOf(element));
  if (value === null) throw new Refusal("gone", `it has no attribute ${JSON.stringify(attribute)}`);
  return { value, secret: keepsSecret(element, attribute.toLowerCase() || "value") };
}

function readFields(fields: Record<string, string>): Record<string, string[]> {
  const values = (selector: string) =>
    matchAll({ selector }, "read")
      .slice(0, 200)
      .map((at) => shorten(read(at), 500));
  return Object.fromEntries(Object.entries(fields).map(([name, selector]) => [name, values(selector)]));
}

/** The one group of a pattern in some text, or null. */
function capture(pattern: string, text: string): string | null {
  const regex = compileRegex(pattern);
  const groups = (new RegExp(`${regex.source}|`, regex.flags).exec("")?.length ?? 1) - 1;
  if (groups !== 1) throw new Refusal("invalid", `urlPattern needs exactly one group in brackets, and has ${groups}`);
  return regex.exec(text)?.[1] ?? null;
}

export const commands = {
  inspect,
  box,
  extract,
  readFields,
  capture,
  title: () => document.title,
  hideValue: (handle: number, value: string) => hideValue(elementOfHandle(handle), value),
};
