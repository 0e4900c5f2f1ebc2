// After the person's HTML drag, the engine releases the button once more (webkit/input.c). No other browser tells a
// page of that release, so it is kept from this one.
import { listenAlways } from "./listeners";

let ended = false;

export function hideReleaseAfterDrag(): void {
  const listen = (type: string, hear: (event: Event) => void) =>
    listenAlways(type, (event) => event.isTrusted && hear(event));
  for (const type of ["dragend", "pointerdown", "mousedown"]) {
    listen(type, () => {
      ended = type === "dragend";
    });
  }
  for (const type of ["pointerup", "mouseup"]) listen(type, (event) => ended && event.stopImmediatePropagation());
}
