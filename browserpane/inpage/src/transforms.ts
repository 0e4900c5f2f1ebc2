const AXES: Record<string, string> = { x: "1 0 0", y: "0 1 0", z: "0 0 1" };

/** How a computed style turns and stretches an element: `rotate`, `scale` and `transform` together. */
export function transformOf({ rotate, scale, transform }: CSSStyleDeclaration): DOMMatrix {
  const turn = rotate.replace(/^[xyz]/, (axis) => AXES[axis] ?? axis).split(" ");
  const rotation = turn.length === 4 ? `rotate3d(${turn})` : rotate === "none" ? rotate : `rotate(${rotate})`;
  const stretch = scale === "none" ? [] : scale.split(" ").map(Number);
  return new DOMMatrix(rotation).scale(...stretch).multiply(new DOMMatrix(transform));
}
