// What a picture must not show: secrets, frames from elsewhere, and our own outline.

import { rawValueOf } from "./aria";
import type { Survey } from "./commands.gen";
import { hideTurnedFaces } from "./faces";
import { frameElements, frameWithId, idOfFrame, placementOf } from "./frames";
import { clearHighlight } from "./highlight";
import { type Box, boxOf, isShown } from "./layout";
import { isPassword, masked, secretSpans } from "./passwords";
import { allElements, childrenOf, isText } from "./tree";

interface Secret {
  element: Element;
  boxes: Box[];
}

function secretsOnShow(): Secret[] {
  const found: Secret[] = [];
  for (const element of allElements()) {
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      const value = rawValueOf(element) ?? "";
      const readable = element.type !== "password" && value !== "" && (isPassword(element) || masked(value) !== value);
      if (readable && isShown(element)) found.push({ element, boxes: [boxOf(element)] });
      continue;
    }
    const texts = childrenOf(element).filter(isText);
    // Frameworks split one run of text over several nodes.
    const whole = texts.map((text) => text.data).join("");
    if (masked(whole) === whole || !isShown(element)) continue;
    const boxes = texts.flatMap((text) =>
      secretSpans(text.data).flatMap(([start, end]) => {
        const range = document.createRange();
        range.setStart(text, start);
        range.setEnd(text, end);
        return [...range.getClientRects()];
      }),
    );
    found.push({ element, boxes: boxes.length ? boxes : [boxOf(element)] });
  }
  return found;
}

const plain = ({ x, y, width, height }: Box) => ({ x, y, width, height });

function beforePicture(): Survey {
  clearHighlight();
  hideTurnedFaces();
  return {
    secrets: secretsOnShow().flatMap(({ boxes }) => boxes.map(plain)),
    frames: frameElements()
      .filter(isShown)
      .map((frame) => ({ id: idOfFrame(frame), box: plain(boxOf(frame)), ...placementOf(frame) })),
    viewport: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    documentWidth: Math.max(innerWidth, document.documentElement?.scrollWidth ?? 0),
    documentHeight: Math.max(innerHeight, document.documentElement?.scrollHeight ?? 0),
  };
}

let concealed: { element: HTMLElement; style: string | null }[] = [];

/** A PDF cannot be painted over afterwards, so for one the elements themselves are hidden. */
function conceal(localFrames: string[]): void {
  const foreign = frameElements().filter((frame) => !localFrames.includes(idOfFrame(frame)));
  for (const element of [...secretsOnShow().map((secret) => secret.element), ...foreign] as HTMLElement[]) {
    concealed.push({ element, style: element.getAttribute("style") });
    element.style.setProperty("transition", "none", "important");
    element.style.setProperty("opacity", "0", "important");
    element.style.setProperty("visibility", "hidden", "important");
  }
}

function reveal(): void {
  for (const { element, style } of concealed) {
    if (style === null) element.removeAttribute("style");
    else element.style.cssText = style;
  }
  concealed = [];
}

function framePlacement(id: string) {
  const frame = frameWithId(id);
  return frame ? placementOf(frame) : null;
}

export const commands = {
  beforePicture,
  conceal,
  reveal,
  framePlacement,
  frameIds: () => frameElements().map(idOfFrame),
};
