// What a pick carries.

import { describe, shownValueOf } from "../aria";
import { receive, send } from "../channel";
import type { Origin, PickDetails } from "../commands.gen";
import { trimmedHTML } from "../inspect";
import { boxOf } from "../layout";
import { masked } from "../passwords";
import { refOf } from "../refs";
import { shorten, textOf } from "../text";
import { shadowHosts, uniqueSelector } from "./selector";

const styleGroups = {
  layout:
    "display position inset z-index box-sizing width height max-width overflow transform flex flex-direction flex-wrap justify-content align-items grid-template-columns",
  spacing: "margin padding gap",
  colours: "color background-color background-image border border-radius box-shadow opacity",
  fonts: "font-family font-size font-weight font-style line-height letter-spacing text-align text-transform",
};
const initial =
  /^(none|normal|auto|static|visible|0px|0 1 auto|rgba\(0, 0, 0, 0\)|0px none .*|row|nowrap|start|content-box)$/;
const alwaysGiven = ["display", "margin", "padding"];

function stylesOf(element: Element) {
  const style = getComputedStyle(element);
  return Object.entries(styleGroups).flatMap(([group, names]) => {
    const declarations = names.split(" ").flatMap((name) => {
      const value = style.getPropertyValue(name);
      const plain = !value || initial.test(value) || (name === "opacity" && value === "1");
      return plain && !alwaysGiven.includes(name) ? [] : [`${name}: ${shorten(value, 160)}`];
    });
    return declarations.length > 0 ? [`${group}: ${declarations.join("; ")}`] : [];
  });
}

let clues: unknown;

export function listenForClues(): void {
  receive("clues", (answer) => {
    clues = answer;
  });
}

/** Asks the page's world where an element was written. The answer is JSON that the page could have forged. */
export function originOf(element: Element): Origin {
  clues = [];
  send("findClues", null, element);
  const text = JSON.stringify(clues);
  return { clues: text.length < 64_000 ? text : "[]", document: location.href };
}

export function detailsOf(element: Element): PickDetails {
  const { x, y, width, height } = boxOf(element);
  return {
    ...originOf(element),
    ref: refOf(element),
    description: describe(element),
    selector: masked(uniqueSelector(element)),
    shadowHosts: shadowHosts(element).map((host) => masked(host)),
    box: { x, y, width, height },
    text: shorten(masked(textOf(element)), 500),
    value: shorten(shownValueOf(element) ?? "", 500),
    styles: stylesOf(element),
    html: trimmedHTML(element, 2000),
  };
}
