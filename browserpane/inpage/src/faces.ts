// backface-visibility, for an engine that draws 3D transforms flat. It would paint the back of a flip card over its
// front, mirrored, and send clicks there. Such a face is clipped away here, by an animation, which leaves the DOM alone.
import { forgetLayout } from "./layout";
import { transformOf } from "./transforms";
import { allElements, parentOf } from "./tree";

const drawsFlat = !matchMedia("(-webkit-transform-3d)").matches;

function spaceOf(element: Element): Element | null {
  const parent = parentOf(element);
  return parent && getComputedStyle(parent).transformStyle === "preserve-3d" ? parent : null;
}

/** Whether the element hides its back, and shows that to the viewer. */
export function facesAway(element: Element, style = getComputedStyle(element)): boolean {
  if (style.backfaceVisibility !== "hidden") return false;
  let turn = transformOf(style);
  for (let at = spaceOf(element); at; at = spaceOf(at)) turn = transformOf(getComputedStyle(at)).multiply(turn);
  return turn.inverse().m33 < 0;
}

/** The faces that can turn, each with the animation that hides it while it is turned away. */
const faces = new Map<Element, Animation | undefined>();
let following: ReturnType<typeof setInterval> | undefined;

function update(): void {
  for (const [face, hiding] of faces) {
    const away = face.isConnected && facesAway(face);
    if (away && !hiding) {
      faces.set(face, face.animate({ clipPath: "inset(50%)" }, { id: "porthole", fill: "both" }));
    } else if (!away) {
      hiding?.cancel();
      faces.set(face, undefined);
    }
    if (!face.isConnected) faces.delete(face);
  }
  // No event tells of a change of style, so a page that has such faces is polled.
  if (faces.size) {
    following ??= setInterval(update, 40);
  } else {
    clearInterval(following);
    following = undefined;
  }
}

/** Hides every face that is turned away now. Returns whether the page has any that can turn. */
export function hideTurnedFaces(elements?: Element[]): boolean {
  if (!drawsFlat) return false;
  for (const element of elements ?? allElements()) {
    if (faces.has(element) || getComputedStyle(element).backfaceVisibility !== "hidden") continue;
    if (spaceOf(element) || facesAway(element)) faces.set(element, undefined);
  }
  update();
  forgetLayout();
  return faces.size > 0;
}

const LARGEST_WATCHED_PAGE = 5000;

/** Looks for new faces a moment after the page has changed, for the person who watches it. */
export function watchFaces(): void {
  if (!drawsFlat) return;
  const watch = () => changes.observe(document, { subtree: true, childList: true });
  const changes = new MutationObserver(() => {
    changes.disconnect();
    setTimeout(() => {
      const elements = allElements();
      if (elements.length > LARGEST_WATCHED_PAGE) return;
      hideTurnedFaces(elements);
      watch();
    }, 500);
  });
  watch();
}
