// Rectangles, and the one that `clip-path` or `clip` leaves of an element.

export interface Region {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function intersection(a: Region, b: Region): Region {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** Whether it is more than the one pixel that is left of text for screen readers. */
export const hasRoom = (region: Region) => region.right - region.left > 1 && region.bottom - region.top > 1;

const LENGTH = /calc\([^()]*\)|-?[\d.]+(?:px|%)|auto/g;
const TERM = /(- ?)?([\d.]+)(px|%)/g;

/**
 * The rectangle around a computed shape such as `inset(0px 100% 0px 0px)`, or undefined for one that is not understood.
 * `scale` is how large one of the element's pixels is drawn.
 */
export function boundsOf(shape: string, box: Region, scale: number): Region | undefined {
  const [, kind, sizes = "", centre = ""] = /^(\w+)\((.*?)(?: round .*| at (.*))?\)$/.exec(shape) ?? [];
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const pixels = (length: string | undefined, whole: number) =>
    [...(length ?? "").matchAll(TERM)].reduce(
      (sum, [, minus, n, unit]) => sum + (minus ? -1 : 1) * Number(n) * (unit === "%" ? whole / 100 : scale),
      0,
    );
  const x = (length?: string) => box.left + pixels(length, width);
  const y = (length?: string) => box.top + pixels(length, height);
  const lengths: string[] = sizes.match(LENGTH) ?? [];
  if (!lengths.length) return undefined;
  const [first, second = first, third = first, fourth = second] = lengths;
  switch (kind) {
    case "inset":
      return {
        top: y(first),
        right: box.right - pixels(second, width),
        bottom: box.bottom - pixels(third, height),
        left: x(fourth),
      };
    case "rect":
      return {
        top: y(first),
        right: second === "auto" ? box.right : x(second),
        bottom: third === "auto" ? box.bottom : y(third),
        left: x(fourth),
      };
    case "polygon": {
      const [xs, ys] = [lengths.filter((_, i) => i % 2 === 0).map(x), lengths.filter((_, i) => i % 2).map(y)];
      return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
    }
    case "circle":
    case "ellipse": {
      const [cx = "50%", cy = "50%"] = centre.match(LENGTH) ?? [];
      const rx = pixels(first, kind === "circle" ? Math.hypot(width, height) / Math.SQRT2 : width);
      const ry = kind === "circle" ? rx : pixels(second, height);
      return { left: x(cx) - rx, top: y(cy) - ry, right: x(cx) + rx, bottom: y(cy) + ry };
    }
  }
  return undefined;
}
