// What an element looks like, in a form that markup can change without changing it.

import { remembered, styleOf } from "../layout";
import { descendants, parentOf } from "../tree";

export type Kind = "text" | "control" | "picture" | "box";
export type Colour = [red: number, green: number, blue: number, alpha: number];

const OF_TEXT = [
  "color",
  "font-size",
  "font-weight",
  "font-style",
  "font-family",
  "text-decoration-line",
  "text-transform",
];
const OF_BOX = ["background-color", "background-image", "border-radius", "box-shadow", "filter", "opacity"];
const SIDES = ["top", "right", "bottom", "left"];

export function hash(text: string): string {
  let sum = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 0x01000193);
  return (sum >>> 0).toString(36);
}

function borderOf(style: CSSStyleDeclaration): string {
  if (style.borderWidth === "0px") return "none";
  const sides = SIDES.map((side) =>
    style.getPropertyValue(`border-${side}-width`) === "0px" ? "none" : style.getPropertyValue(`border-${side}`),
  );
  return new Set(sides).size === 1 ? (sides[0] ?? "") : sides.join(", ");
}

export function isDecorated(element: Element): boolean {
  const style = styleOf(element);
  const plain = style.backgroundImage === "none" && style.boxShadow === "none" && style.borderWidth === "0px";
  return !plain || colourOf(style.backgroundColor)[3] > 0;
}

export function lookOf(element: Element, kind: Kind): string {
  const style = styleOf(element);
  // Addresses of pictures hold the port and build hashes, and can be whole files.
  const read = (name: string) => `${name}: ${style.getPropertyValue(name).replace(/url\(".*?"\)/g, "a picture")}`;
  if (kind === "text") return OF_TEXT.map(read).join("; ");
  const pairs = [...OF_BOX.map(read), `border: ${borderOf(style)}`];
  if (kind === "picture") pairs.push(read("transform"));
  if (kind === "control" && element.matches("input, select, textarea")) pairs.push(...OF_TEXT.map(read));
  return pairs.join("; ");
}

const SAMPLE = 24;
let sampler: CanvasRenderingContext2D | null = null;

function sample(draw: (context: CanvasRenderingContext2D) => void, side: number): Uint8ClampedArray {
  sampler ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (!sampler) return new Uint8ClampedArray(4);
  sampler.clearRect(0, 0, side, side);
  draw(sampler);
  return sampler.getImageData(0, 0, side, side).data;
}

/** A hash of what a picture shows, or undefined where that cannot be read yet. */
export function pictureOf(element: Element): string | undefined {
  if (element instanceof SVGSVGElement) {
    const shape = (part: Element) =>
      ["d", "points", "r", "x", "y", "width", "height", "href"].map((name) => part.getAttribute(name)) +
      styleOf(part).fill +
      styleOf(part).stroke +
      (part.firstElementChild ? "" : part.textContent);
    return hash(descendants(element).slice(0, 300).map(shape).join());
  }
  if (element instanceof HTMLImageElement && element.naturalWidth === 0)
    return element.complete ? "missing" : undefined;
  if (!(element instanceof HTMLImageElement || element instanceof HTMLCanvasElement)) return undefined;
  try {
    return hash(sample((context) => context.drawImage(element, 0, 0, SAMPLE, SAMPLE), SAMPLE).join());
  } catch {
    sampler = null; // a picture from another origin spoils it for good
    return undefined;
  }
}

const colours = new Map<string, Colour>();

/** Painting a colour reads every notation, oklch() too. */
export function colourOf(css: string): Colour {
  let colour = colours.get(css);
  if (!colour) {
    const [red = 0, green = 0, blue = 0, alpha = 0] = sample((context) => {
      context.fillStyle = css;
      context.fillRect(0, 0, 1, 1);
    }, 1);
    colour = [red, green, blue, alpha / 255];
    colours.set(css, colour);
  }
  return colour;
}

function over([r, g, b, alpha]: Colour, under: Colour): Colour {
  const mix = (top: number, bottom: number) => top * alpha + bottom * (1 - alpha);
  return [mix(r, under[0]), mix(g, under[1]), mix(b, under[2]), 1];
}

/** Whether a background image is only a small one beside the text. */
const isIcon = ({ backgroundRepeat, backgroundSize }: CSSStyleDeclaration) =>
  backgroundRepeat === "no-repeat" && /^\d\d?(\.\d+)?px/.test(backgroundSize);

const CANVAS: Record<"light" | "dark", Colour> = { light: [255, 255, 255, 1], dark: [30, 30, 30, 1] };

/** Null where a picture or a gradient is behind the element. */
const backgroundOf: (element: Element) => Colour | null = remembered((element: Element): Colour | null => {
  const style = styleOf(element);
  if (style.backgroundImage !== "none" && !isIcon(style)) return null;
  const own = colourOf(style.backgroundColor);
  if (own[3] === 1) return own;
  const parent = parentOf(element);
  const behind = parent ? backgroundOf(parent) : CANVAS[style.colorScheme === "dark" ? "dark" : "light"];
  return behind && over(own, behind);
});

function luminance([red, green, blue]: Colour): number {
  const linear = (part: number) => (part <= 10 ? part / 3294 : ((part / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

/** The contrast ratio of WCAG, from 1 to 21. */
export function contrastOf(element: Element): number | undefined {
  const background = backgroundOf(element);
  if (!background) return undefined;
  const [a, b] = [luminance(over(colourOf(styleOf(element).color), background)), luminance(background)];
  return (Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05);
}
