// Which of two things is painted later. Hit testing cannot say for what is scrolled away, inert or takes no clicks.
import { displayOf, positionOf, remembered, styleOf } from "./layout";
import { childrenOf, closest, contains, parentOf } from "./tree";

/** An element, or one of its pseudo-elements. */
export interface Painter {
  element: Element;
  style: CSSStyleDeclaration;
  pseudo?: string;
}

interface Level extends Omit<Painter, "style"> {
  z: number;
}

/** Content that is not positioned lies between z-index -1 and 0. */
const IN_FLOW = -0.5;
const EFFECTS = "transform translate rotate scale perspective filter backdrop-filter clip-path mask-image".split(" ");

const zIndexOf = (style: CSSStyleDeclaration) => Number.parseInt(style.zIndex, 10) || 0;

function isStackingContext(element: Element, parent: Element): boolean {
  const style = styleOf(element);
  return (
    /fixed|sticky/.test(style.position) ||
    (style.zIndex !== "auto" && (style.position !== "static" || /flex|grid/.test(displayOf(parent)))) ||
    style.opacity !== "1" ||
    style.isolation === "isolate" ||
    style.mixBlendMode !== "normal" ||
    /transform|opacity|filter|paint|layout|strict|content/.test(`${style.willChange} ${style.contain}`) ||
    EFFECTS.some((name) => !/^(none)?$/.test(style.getPropertyValue(name)))
  );
}

/** The stacking contexts around an element, outermost first. */
const contextsOf: (element: Element) => Level[] = remembered((element: Element): Level[] => {
  const parent = parentOf(element);
  if (!parent) return [];
  if (element.matches(":modal, :popover-open")) return [{ element, z: Number.MAX_SAFE_INTEGER }];
  const outer = contextsOf(parent);
  return isStackingContext(element, parent) ? [...outer, { element, z: zIndexOf(styleOf(element)) }] : outer;
});

function levelsOf({ element, style, pseudo }: Painter): Level[] {
  const contexts = contextsOf(element);
  if (pseudo) return [...contexts, { element, pseudo, z: zIndexOf(style) }];
  const context = contexts.at(-1)?.element;
  const positioned = closest(element, (at) => at === context || positionOf(at) !== "static");
  const wrapper = positioned && positioned !== context ? [{ element: positioned, z: 0 }] : [];
  return [...contexts, ...wrapper, { element, z: IN_FLOW }];
}

function comesLater(a: Level, b: Level): boolean {
  if (a.element === b.element) return !!a.pseudo;
  if (contains(a.element, b.element)) return a.pseudo === "::after";
  const shared = closest(a.element, (at) => contains(at, b.element));
  const branches = shared ? childrenOf(shared) : [];
  const branch = ({ element }: Level) => branches.indexOf(closest(element, (at) => parentOf(at) === shared) as Node);
  return branch(a) > branch(b);
}

/** Whether something is painted over an element's content, where they overlap. */
export function paintsOver(painter: Painter, element: Element): boolean {
  const under = levelsOf({ element, style: styleOf(element) });
  for (const [depth, a] of levelsOf(painter).entries()) {
    const b = under[depth];
    if (!b) break;
    if (a.element !== b.element || a.pseudo) return a.z === b.z ? comesLater(a, b) : a.z > b.z;
  }
  return false;
}
