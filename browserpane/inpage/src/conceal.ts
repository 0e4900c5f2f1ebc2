// What a picture must not show: secrets, frames from elsewhere, and our own outline.

import type { Survey } from "./commands.gen";
import { hideTurnedFaces } from "./faces";
import { frameElements, frameWithId, idOfFrame, placementOf } from "./frames";
import { clearHighlight } from "./highlight";
import { type Box, boxOf, isShown } from "./layout";
import { pageText, secretsOnShow } from "./secretboxes";

const plain = ({ x, y, width, height }: Box) => ({ x, y, width, height });

function beforePicture(): Survey {
  clearHighlight();
  hideTurnedFaces();
  return {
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
function conceal(parts: string[], localFrames: string[]): void {
  const foreign = frameElements().filter((frame) => !localFrames.includes(idOfFrame(frame)));
  for (const element of new Set([
    ...secretsOnShow(parts).map((secret) => secret.element),
    ...foreign,
  ] as HTMLElement[])) {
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
  pageText,
  secretBoxes: (parts: string[]) => secretsOnShow(parts).flatMap(({ boxes }) => boxes.map(plain)),
  conceal,
  reveal,
  framePlacement,
  frameIds: () => frameElements().map(idOfFrame),
};
