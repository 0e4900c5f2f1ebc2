// What an area that the person drags out carries.

import { describe } from "../aria";
import type { AreaElement, Box } from "../commands.gen";
import { boxOf, isVisible } from "../layout";
import { masked } from "../passwords";
import { allElements, closest, contains, isText } from "../tree";
import { originOf } from "./details";
import { elementUnder } from "./hit";
import { uniqueSelector } from "./selector";

const most = 40;
const wholes = "a, button, input, select, textarea, img, svg, video, canvas, iframe, h1, h2, h3, h4, h5, h6";

const hasOwnText = (element: Element) => [...element.childNodes].some((node) => isText(node) && node.data.trim());

/** The smallest element around an area, then the controls, pictures and texts that can be seen in it. */
export function elementsOf(area: Box, ignored: Element): AreaElement[] {
  const [right, bottom] = [area.x + area.width, area.y + area.height];
  const shows = (element: Element) => {
    const box = boxOf(element);
    const [x1, y1] = [Math.max(box.left, area.x), Math.max(box.top, area.y)];
    const [x2, y2] = [Math.min(box.right, right), Math.min(box.bottom, bottom)];
    // An edge that the drag only grazed does not count.
    if (x2 <= x1 || y2 - y1 < Math.min(box.height, area.height) / 2 || !isVisible(element)) return false;
    const top = elementUnder((x1 + x2) / 2, (y1 + y2) / 2, ignored);
    return top !== undefined && (contains(element, top) || contains(top, element));
  };
  const inside: Element[] = [];
  for (const element of allElements()) {
    if (inside.length === most) break;
    if (!(element.matches(wholes) || hasOwnText(element)) || !shows(element)) continue;
    if (!inside.some((outer) => outer.matches(wholes) && contains(outer, element))) inside.push(element);
  }
  const middle = elementUnder(area.x + area.width / 2, area.y + area.height / 2, ignored);
  const around = closest(middle ?? null, (element) => {
    const box = boxOf(element);
    return box.left <= area.x && box.top <= area.y && box.right >= right && box.bottom >= bottom;
  });
  return [around ?? document.body ?? document.documentElement, ...inside].map((element) => {
    const { x, y, width, height } = boxOf(element);
    return {
      ...originOf(element),
      description: describe(element),
      selector: masked(uniqueSelector(element)),
      box: { x, y, width, height },
    };
  });
}
