// The tree as it is rendered: through open shadow roots and their slots.

export function parentOf(node: Element | Text): Element | null {
  return (
    node.assignedSlot ?? node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null)
  );
}

export function childrenOf(element: Element): Node[] {
  if (element.localName === "slot") {
    const assigned = (element as HTMLSlotElement).assignedNodes();
    if (assigned.length) return assigned;
  }
  const children: Node[] = [];
  for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

const { ELEMENT_NODE, TEXT_NODE } = Node;
export const isElement = (node: Node): node is Element => node.nodeType === ELEMENT_NODE;
export const isText = (node: Node): node is Text => node.nodeType === TEXT_NODE;
export function isFrame(element: Element): element is HTMLIFrameElement {
  const name = element.localName;
  return name === "iframe" || name === "frame";
}

/** Next.js puts one on each page in development. It is no part of the app. */
export const isDevBadge = (element: Element) =>
  element.id === "devtools-indicator" && element.hasAttribute("data-nextjs-toast");

/** The element itself or its nearest ancestor that passes the test. */
export function closest(element: Element | null, test: (element: Element) => boolean): Element | null {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

export function contains(outer: Element, inner: Element | null): boolean {
  return closest(inner, (element) => element === outer) !== null;
}

/** Everything under root, in order. */
export function descendants(root: Element, found: Element[] = []): Element[] {
  if (root.shadowRoot || root.localName === "slot") {
    for (const child of childrenOf(root)) {
      if (!isElement(child)) continue;
      found.push(child);
      descendants(child, found);
    }
    return found;
  }
  for (let child = root.firstElementChild; child; child = child.nextElementSibling) {
    found.push(child);
    descendants(child, found);
  }
  return found;
}

export function allElements(): Element[] {
  const root = document.documentElement;
  return root ? descendants(root, [root]) : [];
}

/** Common tags that HTML allows no shadow root. */
const NEVER_HOSTS = new Set("a b button i img input li option path td th tr".split(" "));
const MAYBE_HOSTS = `:not(${[...NEVER_HOSTS].join()})`;

export const mayHost = (element: Element) => !NEVER_HOSTS.has(element.localName);

/** The elements that match a selector, as allElements orders them. `withHosts` adds those that have a shadow root. */
export function allMatching(selector: string, withHosts = false): Element[] {
  // The browser's own search is much the fastest, but does not enter shadow roots.
  if (!selectAll(document, MAYBE_HOSTS).some((at) => at.shadowRoot)) return selectAll(document, selector);
  return allElements().filter((at) => at.matches(selector) || (withHosts && at.shadowRoot));
}

/** WebKit remembers the answer to a bare tag or class, and that can keep the whole document in memory after it is left. */
export function selectAll<Found extends Element>(root: ParentNode, selector: string): Found[] {
  return [...root.querySelectorAll<Found>(`:is(${selector})`)];
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit || inner.getRootNode() !== hit.shadowRoot) break;
    hit = inner;
  }
  return hit;
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

/** An opening tag that a developer would recognise, such as `<div class="cookie-bar">`. */
export function tagOf(element: Element): string {
  const attribute = ["id", "data-testid", "class", "role"].find((name) => element.getAttribute(name));
  const value = attribute && element.getAttribute(attribute)?.trim().split(/\s+/).slice(0, 3).join(" ");
  return `<${element.localName}${attribute ? ` ${attribute}="${value}"` : ""}>`;
}

/** A form's own property, even if a field has its name. See unshadow.ts for the rest. */
export function ofForm<Name extends "action" | "elements">(form: HTMLFormElement, name: Name): HTMLFormElement[Name] {
  return Reflect.get(HTMLFormElement.prototype, name, form);
}
