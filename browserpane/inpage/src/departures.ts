// Tells the guard which frame a navigation is for, where the engine does not.

import { frameElements, idOfFrame } from "./frames";
import { listenAlways } from "./listeners";
import { ofForm } from "./tree";

let departure = "";

export function watchDepartures(): void {
  const note = (event: Event) => {
    const link = event.composedPath().find((at) => at instanceof HTMLAnchorElement);
    departure = event.target instanceof HTMLFormElement ? ofForm(event.target, "action") : (link?.href ?? "");
  };
  listenAlways("click", note);
  listenAlways("submit", note);
}

/** "frame" if a frame here was given that address, "page" if a link or form here leads to it, else "". */
function whoNavigates(url: string): string {
  const withoutQuery = (address: string) => String(address).replace(/[?#].*/, "");
  if (departure && withoutQuery(departure) === withoutQuery(url)) return "page";
  // A frame from elsewhere that has no document yet may be following a redirect.
  const arriving = (frame: HTMLIFrameElement) => /^https?:/.test(frame.src) && !idOfFrame(frame);
  return frameElements().some((frame) => frame.src === url || arriving(frame)) ? "frame" : "";
}

export const commands = { whoNavigates };
