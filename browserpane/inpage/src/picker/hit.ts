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
    const box = element.getBoundingClientRect();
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

/** The children that have a box, looking through shadow roots and `display: contents`. */
export function boxedChildren(element: Element, ignored: Element): Element[] {
  return childrenOf(element)
    .filter(isElement)
    .flatMap((child) => {
      if (child === ignored) return [];
      if (hasBox(child)) return [child];
      return getComputedStyle(child).display === "contents" ? boxedChildren(child, ignored) : [];
    });
}

function hasBox(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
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
