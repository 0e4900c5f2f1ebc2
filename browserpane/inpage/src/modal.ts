// What a modal dialog has put out of reach.
import { isShown, remembered, styleOf } from "./layout";
import { closest, contains, elementAt, parentOf } from "./tree";

const POPUPS = "[role=listbox], [role=menu], [role=tooltip], [role=alert], [role=status], [role$=dialog]";

// Cookie bars often claim to be modal. A real one has something over the corners of the page.
function hasBackdrop(): boolean {
  const over = (hit: Element | null) => closest(hit, (element) => styleOf(element).position === "fixed") !== null;
  return [5, innerWidth - 25].every((x) => [5, innerHeight - 25].every((y) => over(elementAt(x, y))));
}

const activeModal = remembered((root: Document): Element | null => {
  const corner = elementAt(1, 1);
  const native = closest(corner, (element) => element.matches("dialog:modal"));
  if (native) return native;
  if (!hasBackdrop()) return null;
  // A modal in a shadow root has its backdrop there too.
  const roots = new Set([root, (corner?.getRootNode() ?? root) as ParentNode]);
  return [...roots].flatMap((each) => [...each.querySelectorAll("[aria-modal=true]")]).findLast(isShown) ?? null;
});

/** True for the root of a part of the page that is inert, or that a modal has set aside. */
export function startsInert(element: Element): boolean {
  if (!element.hasAttributes() && !activeModal(document)) return false;
  if (element.hasAttribute("inert")) return true;
  const modal = activeModal(document);
  if (element.getAttribute("aria-hidden") === "true") {
    if (element.hasAttribute("data-aria-hidden") || (modal && parentOf(element) === document.body)) return true;
  }
  if (
    !modal ||
    contains(modal, element) ||
    contains(element, modal) ||
    !contains(parentOf(element) ?? element, modal)
  ) {
    return false;
  }
  // A modal's own menus and toasts are often rendered beside it.
  const follows = modal.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  return modal.localName === "dialog" || !follows || !(element.matches(POPUPS) || element.querySelector(POPUPS));
}

export function isInert(element: Element): boolean {
  return closest(element, startsInert) !== null;
}
