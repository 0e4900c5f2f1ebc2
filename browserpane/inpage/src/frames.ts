// Links each frame element to the document inside it, and maps points between the two.
import type { Placement } from "./commands.gen";
import { frameId } from "./identity";
import { boxOf, styleOf } from "./layout";
import { allElements, isFrame, selectAll } from "./tree";

const GREETING = "porthole-frame:";
const children = new WeakMap<MessageEventSource, string>();

export function linkFrames(): void {
  addEventListener(
    "message",
    (event) => {
      if (event.source === window || !event.source) return;
      if (typeof event.data !== "string" || !event.data.startsWith(GREETING)) return;
      event.stopImmediatePropagation();
      children.set(event.source, event.data.slice(GREETING.length));
    },
    true,
  );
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
export function placementOf(frame: HTMLIFrameElement): Placement {
  const box = boxOf(frame);
  const style = styleOf(frame);
  const scale = (drawn: number, laidOut: number) => (Math.abs(drawn - laidOut) < 1 ? 1 : drawn / (laidOut || 1));
  const scaleX = scale(box.width, frame.offsetWidth);
  const scaleY = scale(box.height, frame.offsetHeight);
  return {
    x: box.left + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scaleX,
    y: box.top + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scaleY,
    scaleX,
    scaleY,
  };
}
