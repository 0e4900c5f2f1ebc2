// Links each frame element to the document inside it, and maps points between the two.

import type { Placement } from "./commands.gen";
import { frameId } from "./identity";
import { boxOf, styleOf, zoomOf } from "./layout";
import { listenAlways } from "./listeners";
import { transformOf } from "./transforms";
import { allElements, isFrame, parentOf, selectAll } from "./tree";

const GREETING = "porthole-frame:";
const children = new WeakMap<MessageEventSource, string>();

export function linkFrames(): void {
  listenAlways("message", (event: MessageEvent) => {
    if (event.source === window || !event.source) return;
    if (typeof event.data !== "string" || !event.data.startsWith(GREETING)) return;
    event.stopImmediatePropagation();
    children.set(event.source, event.data.slice(GREETING.length));
  });
  if (window !== top) parent.postMessage(GREETING + frameId, "*");
}

/** The id of the document in a frame element, or "" if it has none that we can talk to. */
export function idOfFrame(frame: HTMLIFrameElement): string {
  return (frame.contentWindow && children.get(frame.contentWindow)) || "";
}

export function frameElements(): HTMLIFrameElement[] {
  return allElements().filter(isFrame);
}

export function frameWithId(id: string): HTMLIFrameElement | undefined {
  const has = (frame: HTMLIFrameElement) => idOfFrame(frame) === id;
  return selectAll<HTMLIFrameElement>(document, "iframe").find(has) ?? frameElements().find(has);
}

/** Where a frame's viewport lies in this one's, inside its border and padding. */
/** Maps points of a frame's viewport, which lies inside its border and padding, to this one's. */
export function mappingOf(frame: HTMLIFrameElement): DOMMatrix {
  let all = new DOMMatrix();
  for (let at: Element | null = frame; at; at = at.matches(":modal, :popover-open") ? null : parentOf(at)) {
    all = transformOf(styleOf(at)).multiply(all);
  }
  const { a, b, c, d } = all;
  const { offsetWidth: width, offsetHeight: height } = frame;
  const box = boxOf(frame);
  const style = styleOf(frame);
  // The drawn box has the last word on size, since zoom and SVG scale things too.
  const fit = (drawn: number, expected: number) => (Math.abs(drawn - expected) < 1 ? 1 : drawn / (expected || 1));
  return new DOMMatrix()
    .translate(box.left + box.width / 2, box.top + box.height / 2)
    .scale(
      fit(box.width, Math.abs(a) * width + Math.abs(c) * height),
      fit(box.height, Math.abs(b) * width + Math.abs(d) * height),
    )
    .multiply(new DOMMatrix([a, b, c, d, 0, 0]))
    .translate(
      frame.clientLeft + Number.parseFloat(style.paddingLeft) - width / 2,
      frame.clientTop + Number.parseFloat(style.paddingTop) - height / 2,
    )
    .scale(1 / zoomOf(frame));
}

export function placementOf(frame: HTMLIFrameElement): Placement {
  const { a, b, c, d, e, f } = mappingOf(frame);
  return { x: e, y: f, scaleX: a, scaleY: d, skewX: c, skewY: b };
}
