// What is hidden now, but shows when a person hovers near it or scrolls to it.
import { boxOf, isShown, mayShowContent, positionOf, remembered, styleOf } from "./layout";
import { HOVER, sheetsOf } from "./sheets";
import { closest, parentOf } from "./tree";

const HIDING = { display: /^none$/, opacity: /^0%?$/, visibility: /^(hidden|collapse)$/ };
type Property = keyof typeof HIDING;
const PROPERTIES = Object.keys(HIDING) as Property[];

/** For each property, a selector for the elements that it stops hiding when something else is hovered. */
const revealedIn = remembered((root: Node) => {
  const selectorFor = (property: Property, only = /./) => {
    const selectors = sheetsOf(root).hovers.flatMap(({ selector, style }) => {
      const value = style.getPropertyValue(property);
      const unless = selector.includes(":not(:hover)");
      if (!value || HIDING[property].test(value) !== unless || !only.test(selector)) return [];
      return selector.replace(unless ? /:not\(:hover\)/g : HOVER, ":not(:scope)");
    });
    return `:is(${selectors.join()})`;
  };
  const bySibling = PROPERTIES.map((property) => selectorFor(property, /:hover\)?\s*[+~]/)).join();
  const [display, opacity, visibility] = PROPERTIES.map((property) => selectorFor(property)) as [
    string,
    string,
    string,
  ];
  return { display, opacity, visibility, bySibling };
});

const isHidden = (element: Element) => !mayShowContent(element) || styleOf(element).visibility !== "visible";

/** The element to hover over first so that a hidden one shows, if the page's CSS has one. */
export function hoverHostOf(element: Element): Element | undefined {
  const root = element.getRootNode();
  if (!sheetsOf(root).hovers.length) return undefined;
  let outermost: Element | undefined;
  for (let at: Element | null = element; at && isHidden(at); at = parentOf(at)) {
    const parent = parentOf(at);
    for (const property of PROPERTIES) {
      const inherited = property === "visibility" && parent && styleOf(parent).visibility !== "visible";
      if (inherited || !HIDING[property].test(styleOf(at)[property])) continue;
      if (!at.matches(revealedIn(root)[property])) return undefined;
      outermost = at;
    }
  }
  const parent = outermost && parentOf(outermost);
  if (!outermost || !parent || isHidden(parent)) return undefined;
  const beside = outermost.matches(revealedIn(root).bySibling) ? outermost.previousElementSibling : null;
  return closest(beside ?? parent, isShown) ?? undefined;
}

/** Whether an element shows only while something is hovered, as it may be now. */
export function dependsOnHover(element: Element): boolean {
  const root = element.getRootNode();
  if (!sheetsOf(root).hovers.length) return false;
  return closest(element, (at) => PROPERTIES.some((property) => at.matches(revealedIn(root)[property]))) !== null;
}

/** A transparent block in the page's flow that is out of view, as pages keep what fades in when it is scrolled to. */
export function mayFadeIn(element: Element): boolean {
  const parent = parentOf(element);
  if (styleOf(element).opacity !== "0" || !parent || isHidden(parent)) return false;
  const { top, bottom, height } = boxOf(element);
  return /^(static|relative)$/.test(positionOf(element)) && height > 1 && (top > innerHeight * 0.75 || bottom < 0);
}
