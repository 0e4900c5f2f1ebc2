// Tells a click on an element from a click on a control inside it: the middle of a row may be its Delete button.
import { CONTROLS, nameOf, roleOf } from "./aria";
import type { Point } from "./commands.gen";
import { boxOf, isShown } from "./layout";
import { testIdOf } from "./match";
import { textOf } from "./text";
import { closest, contains, descendants } from "./tree";

/** A label passes its clicks to its control. */
export const isLabelOf = (at: Element, element: Element) => at instanceof HTMLLabelElement && at.control === element;

/** The child of an element that a click on `hit` is for: a control, or an item of the element's own kind. */
export function childAt(hit: Element, element: Element): Element | null {
  const [role, testid] = [roleOf(element), testIdOf(element)];
  const isChild = (at: Element) =>
    CONTROLS.has(roleOf(at)) ||
    at.localName === "summary" ||
    (role !== "" && roleOf(at) === role) ||
    (CONTROLS.has(role) && /^(group|menu|listbox)$/.test(roleOf(at)) && textOf(at) !== textOf(element)) ||
    (testid !== null && testIdOf(at) === testid);
  const child = closest(hit, (at) => at === element || isLabelOf(at, element) || isChild(at));
  return !child || contains(child, element) || isLabelOf(child, element) || isLabelOf(element, child) ? null : child;
}

/** Whether a click on the child is all that a click on the element can mean, as for a link that fills a menu item. */
export function standsFor(child: Element, element: Element, { x, y }: Point): boolean {
  const role = roleOf(child);
  if (role === roleOf(element)) return false;
  const box = boxOf(child);
  // A card's link is often stretched over the card by a pseudo-element.
  if (role === "link" && (x < box.left - 1 || x > box.right + 1 || y < box.top - 1 || y > box.bottom + 1)) return true;
  const [own, childs] = [nameOf(element), nameOf(child)];
  if (CONTROLS.has(roleOf(element)) && childs && `${own} `.startsWith(`${childs} `)) return true;
  const isAlone = descendants(element).every((at) => contains(child, at) || !CONTROLS.has(roleOf(at)) || !isShown(at));
  const agrees = !own || !childs || own === childs || child.matches("input, textarea, select");
  return isAlone && agrees && textOf(child) === textOf(element);
}

/** Whether a click at a point on `hit` would act on something other than the element. */
export function hitsChild(hit: Element, element: Element, point: Point): boolean {
  const child = childAt(hit, element);
  return child !== null && !standsFor(child, element, point);
}
