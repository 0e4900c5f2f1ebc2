import { isStateClass } from "../recorder/stable";
import { selectAll } from "../tree";

const namingAttributes = ["data-testid", "name", "aria-label"];

/** A CSS selector that matches only this element in its document or shadow root, and reads as well as it can. */
export function uniqueSelector(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const matchesOnlyIt = (selector: string) => {
    const matches = selectAll(root, selector);
    return matches.length === 1 && matches[0] === element;
  };
  let tail = "";
  for (let at: Element | null = element; at; at = at.parentElement) {
    const names = namesFor(at);
    const unique = names.find((name) => matchesOnlyIt(name + tail));
    if (unique) return unique + tail;
    const step = amongSiblings(at, names);
    if (matchesOnlyIt(step + tail)) return step + tail;
    tail = ` > ${step}${tail}`;
  }
  // Only an anchor at the top tells this path from a deeper one of the same shape.
  return tail.slice(3).replace(/(?= > )|$/, ":not(* > *)");
}

/** The selectors of the shadow hosts around an element, outermost first. */
export function shadowHosts(element: Element): string[] {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? [...shadowHosts(root.host), uniqueSelector(root.host)] : [];
}

function namesFor(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const names: string[] = [];
  const id = element.getAttribute("id");
  if (id && readable(id)) names.push(`#${id}`);
  for (const attribute of namingAttributes) {
    const value = element.getAttribute(attribute);
    if (value && /^[^"\\\n\r\f]{1,60}$/.test(value)) names.push(`${tag}[${attribute}="${value}"]`);
  }
  const classes = [...element.classList].filter((name) => readable(name) && !isStateClass(name)).slice(0, 3);
  return [...names, ...classes.map((name) => `${tag}.${name}`), tag];
}

/** Generated names change with the next build, and need escapes that nobody wants to read. */
function readable(name: string): boolean {
  return /^[a-z][a-z_-]*\d{0,2}$/i.test(name) && !/^(css|sc|svelte|radix|mui)-/.test(name);
}

function amongSiblings(element: Element, names: string[]): string {
  const siblings = [...(element.parentNode?.children ?? [])];
  const own = names.find((name) => siblings.every((sibling) => sibling.matches(name) === (sibling === element)));
  return own ?? `${CSS.escape(element.localName)}:nth-child(${siblings.indexOf(element) + 1})`;
}
