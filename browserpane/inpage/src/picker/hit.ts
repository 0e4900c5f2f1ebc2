import { boxOf } from "../layout";
import { childrenOf, isElement, parentOf } from "../tree";

/** Finds what the person sees at a point, also where the page has switched pointer events off. */
export function elementUnder(x: number, y: number, ignored: Element): Element | undefined {
  let found = document.elementsFromPoint(x, y).find((element) => element !== ignored);
  while (found?.shadowRoot) {
    const root: ShadowRoot = found.shadowRoot;
    const inner = root.elementsFromPoint(x, y).find((element) => element.getRootNode() === root);
    if (!inner) break;
    found = inner;
  }
  if (!found) return undefined;
  // A control's icon is the control; the arrow keys still reach it.
  const control = found.closest("svg")?.closest("button, a");
  return control ?? (found.matches("button, a, label") ? found : (untouchableAt(found, x, y) ?? found));
}

/** Disabled controls are commonly styled with `pointer-events: none`, which hides them from hit testing. */
function untouchableAt(parent: Element, x: number, y: number): Element | undefined {
  const disabled = parent.querySelectorAll(":disabled, [aria-disabled=true], [data-disabled], .disabled");
  return [...disabled].findLast((element) => {
    const box = boxOf(element);
    if (x < box.left || x >= box.right || y < box.top || y >= box.bottom) return false;
    const style = getComputedStyle(element);
    return style.pointerEvents === "none" && style.visibility === "visible" && parent !== document.documentElement;
  });
}

/** The nearest ancestor that has a box. */
export function boxedParent(element: Element): Element | null {
  const parent = parentOf(element);
  return parent && !hasBox(parent) ? boxedParent(parent) : parent;
}

/** The children that have a box, looking through shadow roots and wrappers that have none, as around a dialog. */
export function boxedChildren(element: Element, ignored: Element): Element[] {
  return childrenOf(element)
    .filter(isElement)
    .flatMap((child) => {
      if (child === ignored) return [];
      if (hasBox(child)) return [child];
      return getComputedStyle(child).display === "none" ? [] : boxedChildren(child, ignored);
    });
}

/** The next element with a box, in the order of the document. */
export function boxedAfter(element: Element, ignored: Element): Element | undefined {
  let next = boxedChildren(element, ignored)[0];
  for (let at: Element | null = element; at && !next; at = boxedParent(at)) next = boxedSibling(at, 1, ignored);
  return next;
}

/** The previous element with a box, in the order of the document. */
export function boxedBefore(element: Element, ignored: Element): Element | null {
  const lastIn = (at: Element): Element => {
    const last = boxedChildren(at, ignored).at(-1);
    return last ? lastIn(last) : at;
  };
  const sibling = boxedSibling(element, -1, ignored);
  return sibling ? lastIn(sibling) : boxedParent(element);
}

export function boxedSibling(element: Element, by: 1 | -1, ignored: Element): Element | undefined {
  const parent = boxedParent(element);
  const siblings = parent ? boxedChildren(parent, ignored) : [];
  const index = siblings.indexOf(element);
  return index < 0 ? undefined : siblings[index + by];
}

function hasBox(element: Element): boolean {
  const { width, height } = boxOf(element);
  return width > 0 && height > 0;
}

/** Scrolls as the wheel would have, had it reached the element. */
export function scrollFrom(element: Element, left: number, top: number): void {
  for (let at: Element | null = element; at && at !== document.documentElement; at = parentOf(at)) {
    if (!/auto|scroll/.test(getComputedStyle(at).overflow)) continue;
    const { scrollLeft, scrollTop } = at;
    at.scrollBy({ left, top, behavior: "instant" });
    if (at.scrollLeft !== scrollLeft || at.scrollTop !== scrollTop) return;
  }
  scrollBy({ left, top, behavior: "instant" });
}
