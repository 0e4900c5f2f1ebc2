// Finds what hides something wholly, wherever the page is scrolled to. Only what is surely opaque counts.
import type { Region } from "./clipping";
import type { Point } from "./commands.gen";
import { facesAway } from "./faces";
import { boxOf, displayOf, isScroller, mayShowContent, positionOf, remembered, styleOf } from "./layout";
import { type Painter, paintsOver } from "./stacking";
import { childrenOf, closest, contains, elementAt, isElement, isFrame, parentOf } from "./tree";

const OPAQUE = 0.95;

/** Of a computed colour, such as `rgba(0, 0, 0, 0.5)` or `oklch(0.5 0.1 20 / 0.5)`. */
export const alphaOf = (colour: string) => Number(/(?:^rgba\(.*,| \/) ([\d.e-]+)\)$/.exec(colour)?.[1] ?? 1);

function hasOpaqueBackground({
  backgroundColor,
  backgroundImage,
  backgroundSize,
  backgroundClip,
}: CSSStyleDeclaration) {
  const gradient = /gradient/.test(backgroundImage) && !/rgba|transparent| \/ |url/.test(backgroundImage);
  return backgroundClip !== "text" && (alphaOf(backgroundColor) >= OPAQUE || (gradient && backgroundSize === "auto"));
}

function hasOpaqueContent(element: Element): boolean {
  if (element instanceof HTMLImageElement) return element.naturalWidth > 0 && /\.jpe?g\b/i.test(element.currentSrc);
  const body = isFrame(element) ? element.contentDocument?.body : undefined;
  return !!body && [body, body.parentElement ?? body].some((at) => hasOpaqueBackground(getComputedStyle(at)));
}

/** Whether an effect lets what is behind show through somewhere in the box. */
function letsThrough(style: CSSStyleDeclaration): boolean {
  return (
    Number(style.opacity) < OPAQUE ||
    style.mixBlendMode !== "normal" ||
    [style.clipPath, style.maskImage, style.rotate].some((effect) => effect !== "none") ||
    /opacity|blur/.test(style.filter) ||
    !/^(none|matrix\([^,]+, 0, 0, .*)$/.test(style.transform)
  );
}

const holds = (box: Region, { x, y }: Point) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

function holdsRounded(box: Region, { borderTopLeftRadius: corner }: CSSStyleDeclaration, point: Point): boolean {
  const side = Math.min(box.right - box.left, box.bottom - box.top);
  const radius = Math.min(Number.parseFloat(corner) * (corner.includes("%") ? side / 100 : 1), side / 2);
  const dx = radius - Math.min(point.x - box.left, box.right - point.x, radius);
  const dy = radius - Math.min(point.y - box.top, box.bottom - point.y, radius);
  return holds(box, point) && Math.hypot(dx, dy) <= radius;
}

/** Something that can be painted over other content. */
interface Layer extends Painter {
  box: Region;
}

function isOpaqueAt({ element, style, pseudo, box }: Layer, point: Point): boolean {
  const inside = holdsRounded(box, style, point);
  if ((!inside && style.display !== "contents") || letsThrough(style)) return false;
  const paints = inside && style.visibility === "visible";
  if (pseudo) return paints && hasOpaqueBackground(style);
  if (!mayShowContent(element) || facesAway(element, style)) return false;
  if (paints && (hasOpaqueBackground(style) || hasOpaqueContent(element))) return true;
  return childrenOf(element).some(
    (child) => isElement(child) && positionOf(child) === "static" && isOpaqueAt(layerOf(child), point),
  );
}

const layerOf = (element: Element): Layer => ({ element, style: styleOf(element), box: boxOf(element) });

const viewportOf = remembered(
  (_: Document): Region => ({
    left: 0,
    top: 0,
    right: visualViewport?.width ?? innerWidth,
    bottom: visualViewport?.height ?? innerHeight,
  }),
);
const viewport = () => viewportOf(document);

/** A pseudo-element has no box to ask for, so only one that is simply placed is understood. */
function pseudoLayer(element: Element, pseudo: string): Layer[] {
  const style = getComputedStyle(element, pseudo);
  const placed = style.position === "fixed" || (style.position === "absolute" && positionOf(element) !== "static");
  if (!placed || style.display === "none" || (style.content === "none" && pseudo !== "::backdrop")) return [];
  if ([style.transform, style.scale, style.translate].some((move) => move !== "none")) return [];
  const origin = style.position === "fixed" ? viewport() : boxOf(element);
  const [left, top] = [origin.left + Number.parseFloat(style.left), origin.top + Number.parseFloat(style.top)];
  const box = {
    left,
    top,
    right: left + Number.parseFloat(style.width),
    bottom: top + Number.parseFloat(style.height),
  };
  return [{ element, style, pseudo, box }];
}

const pseudoLayersAround: (element: Element) => Layer[] = remembered((element: Element): Layer[] => {
  const parent = parentOf(element);
  // Their styles are slow to ask for, and a veil is drawn over a positioned box or over the whole app.
  const mayVeil = positionOf(element) !== "static" || !parent || [element, parent].includes(document.body);
  const own = mayVeil ? ["::before", "::after"].flatMap((pseudo) => pseudoLayer(element, pseudo)) : [];
  return parent ? [...own, ...pseudoLayersAround(parent)] : own;
});

const isPinned = (style: CSSStyleDeclaration) => /fixed|sticky/.test(style.position);
const bandOf = (y: number) => Math.floor(y / 500);
const MOST_BANDS = 20;

/** The page's layers, sorted into horizontal bands so that thousands of matches need not each try them all. */
const layersOf = remembered((root: Element) => {
  const bands = new Map<number | "all", Layer[]>();
  const add = (band: number | "all", layer: Layer) => bands.get(band)?.push(layer) ?? bands.set(band, [layer]);
  const visit = (element: Element, inGrid: boolean, pinned: boolean) => {
    const display = displayOf(element);
    if (display === "none") return;
    const position = positionOf(element);
    pinned ||= position === "fixed" || position === "sticky";
    if (inGrid || position !== "static" || styleOf(element).transform !== "none") {
      const layer = layerOf(element);
      const [first, last] = [bandOf(layer.box.top), bandOf(layer.box.bottom)];
      if (pinned || last - first > MOST_BANDS) add("all", layer);
      else for (let band = first; band <= last; band++) add(band, layer);
      if (element.localName === "dialog" && element.matches(":modal")) {
        for (const backdrop of pseudoLayer(element, "::backdrop")) add("all", backdrop);
      }
    }
    for (const child of childrenOf(element)) if (isElement(child)) visit(child, display.endsWith("grid"), pinned);
  };
  visit(root, false, false);
  return bands;
});

function clamp({ x, y }: Point, box: Region): Point {
  return {
    x: Math.min(Math.max(x, box.left + 1), box.right - 1),
    y: Math.min(Math.max(y, box.top + 1), box.bottom - 1),
  };
}

/** Where scrolling can bring a region, inside the scroller's box. */
function sweep(area: Region, scroller: Element, box: Region): Region {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = scroller;
  const [across, down] = [scrollWidth - clientWidth - scrollLeft, scrollHeight - clientHeight - scrollTop];
  const first = clamp({ x: area.left - across, y: area.top - down }, box);
  const last = clamp({ x: area.right + scrollLeft, y: area.bottom + scrollTop }, box);
  return { left: first.x, top: first.y, right: last.x, bottom: last.y };
}

/** Where a point of an element can be scrolled to while the layer stays, as from under a sticky header. */
function reachOf(point: Point, element: Element, layer: Layer): Region {
  const pinnedApart = (one: Element, other: Element) =>
    !contains(closest(one, (at) => isPinned(styleOf(at))) ?? document.documentElement, other);
  const layerStays = layer.pseudo ? isPinned(layer.style) : pinnedApart(layer.element, element);
  let area = { left: point.x, right: point.x, top: point.y, bottom: point.y };
  for (let at: Element | null = element; at; at = parentOf(at)) {
    if (isScroller(at) && (layerStays || !contains(at, layer.element))) area = sweep(area, at, boxOf(at));
    if (positionOf(at) === "fixed" && (layerStays || contains(at, layer.element))) return area;
  }
  const page = document.scrollingElement ?? document.documentElement;
  const locked = [page, document.body ?? page].some((at) => styleOf(at).overflowY === "hidden");
  const movesApart = layerStays || pinnedApart(element, layer.element);
  return movesApart && !(locked && holds(viewport(), point)) ? sweep(area, page, viewport()) : area;
}

/** Whether an ancestor of the layer fades it, or cuts it off at a point, without doing so to the element. */
function isDimmed(layer: Layer, element: Element, point: Point): boolean {
  let fixed = layer.style.position === "fixed";
  for (let at = parentOf(layer.element); at && !contains(at, element); at = parentOf(at)) {
    const style = styleOf(at);
    if (letsThrough(style) || (!fixed && style.overflow !== "visible" && !holds(boxOf(at), point))) return true;
    fixed ||= style.position === "fixed";
  }
  return false;
}

function hides(layer: Layer, element: Element, point: Point): boolean {
  if (contains(layer.element, element) && (!layer.pseudo || layer.pseudo === "::backdrop")) return false;
  const { left, top, right, bottom } = reachOf(point, element, layer);
  const corners = [left, right].flatMap((x) => [top, bottom].map((y) => ({ x, y })));
  if (!corners.every((at) => isOpaqueAt(layer, at) && !isDimmed(layer, element, at))) return false;
  if (!paintsOver(layer, element)) return false;
  // Where hit testing knows the order, as between two dialogs, it has the last word.
  const hit = layer.pseudo || layer.style.pointerEvents === "none" ? null : elementAt(point.x, point.y);
  return !contains(element, hit) || contains(layer.element, hit);
}

function pointsIn({ left, top, right, bottom }: Region): Point[] {
  const inset = Math.min((bottom - top) / 4, 4);
  return [(left + right) / 2, left + 1, right - 1].flatMap((x) => [top + inset, bottom - inset].map((y) => ({ x, y })));
}

/** One of the things that together hide all these parts of an element. `counts` chooses among them. */
export function coverOver(element: Element, parts: Region[], counts: (layer: Element) => boolean): Element | undefined {
  const bands = layersOf(document.documentElement);
  const scroller = closest(element, isScroller);
  let cover: Layer | undefined;
  for (const point of parts.flatMap(pointsIn)) {
    // Where the point is once it has been scrolled just into view.
    const entry = clamp(scroller ? clamp(point, boxOf(scroller)) : point, viewport());
    const near = new Set([bandOf(point.y), bandOf(entry.y), "all" as const]);
    const layers = [...near].flatMap((band) => bands.get(band) ?? []).concat(pseudoLayersAround(element));
    const mayHide = ({ box }: Layer) => holds(box, point) || holds(box, entry);
    cover = layers.find((layer) => mayHide(layer) && counts(layer.element) && hides(layer, element, point));
    if (!cover) break;
  }
  return cover?.element;
}
