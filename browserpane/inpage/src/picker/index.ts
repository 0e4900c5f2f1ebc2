// Lets the person point at an element, while the page sees nothing of it. Go's Picker joins the frames.

import { emit } from "../bridge";
import type { Box } from "../commands.gen";
import { listenAlways } from "../listeners";
import { elementOfHandle } from "../refs";
import { listenForClues, originOf } from "./details";
import * as portrait from "./portrait";
import { Session } from "./session";

const pointerEvents = ["down", "up", "move", "over", "out", "enter", "leave"].flatMap((phase) => [
  `pointer${phase}`,
  `mouse${phase}`,
]);
const otherEvents = "click dblclick auxclick contextmenu keydown keypress keyup beforeinput selectstart dragstart";
const steeringKey = /^(Arrow(Up|Down|Left|Right)|Tab|Enter)$/;

let session: Session | undefined;
/** Set while the page is not told that it has lost the keyboard, since menus close when they hear of it. */
let holdingFocus = false;
/** Set from the end of a round to the next press: the release of the key or button that ended it is still to come. */
let draining = false;

function swallow(event: Event): void {
  event.stopImmediatePropagation();
  // Cancelling a pointer event would drop the mouse event whose default, moving the focus, has to be cancelled.
  if (!event.type.startsWith("pointer")) event.preventDefault();
}

function steer(active: Session, event: Event): void {
  if (event instanceof KeyboardEvent && event.type === "keydown") {
    // WebKitGTK calls the key of Shift+Tab "Unidentified".
    const key = event.code === "Tab" ? "Tab" : event.key;
    if (key === "Escape") emit("pick.stop");
    else if (steeringKey.test(key)) emit("pick.key", { key, shift: event.shiftKey });
  } else if (event instanceof PointerEvent && /^pointer(move|down|up)$/.test(event.type)) {
    active.point(event.clientX, event.clientY);
    if (event.type === "pointerdown" && event.button === 0) active.press(event.clientX, event.clientY);
    if (event.type === "pointerup" && event.button === 0) active.release(event.shiftKey);
  }
}

function intercept(event: Event): void {
  if (!event.isTrusted) return;
  if (session) {
    swallow(event);
    steer(session, event);
  } else if (event.type === "pointerdown" || (event.type === "keydown" && !(event as KeyboardEvent).repeat)) {
    draining = holdingFocus = false;
  } else if (draining && /^key|up$|click$/.test(event.type)) {
    swallow(event);
  }
}

function interceptFocus(event: Event): void {
  const leaving = (event.type === "blur" || event.type === "focusout") && !document.hasFocus();
  if (event.isTrusted && (session || (holdingFocus && leaving))) event.stopImmediatePropagation();
}

// Only listened for while picking, since a wheel listener that may cancel makes all scrolling wait for scripts.
function interceptWheel(event: WheelEvent): void {
  swallow(event);
  session?.wheel(event);
}

export function install(): void {
  for (const type of [...pointerEvents, ...otherEvents.split(" ")]) listenAlways(type, intercept);
  for (const type of ["blur", "focusout", "focus", "focusin"]) listenAlways(type, interceptFocus);
  listenForClues();
  portrait.watchEdits();
}

async function pickStart(areas: boolean): Promise<void> {
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("readystatechange", resolve, { once: true }));
  }
  session ??= new Session(areas);
  holdingFocus = true;
  addEventListener("wheel", interceptWheel, { capture: true, passive: false });
}

function pickStop(): void {
  session?.end();
  session = undefined;
  draining = true;
  removeEventListener("wheel", interceptWheel, true);
}

export const commands = {
  ...portrait.commands,
  origin: (handle: number) => originOf(elementOfHandle(handle)),
  pickStart,
  pickStop,
  pickHoldFocus: (hold: boolean) => {
    // Once the keyboard has gone unannounced, the page stays unaware until the person is back in it.
    if (hold || document.hasFocus()) holdingFocus = hold || session !== undefined;
  },
  pickKey: (key: string, shift: boolean) => session?.key(key, shift),
  pickLabel: (serial: number, label: string) => session?.name(serial, label),
  pickLeave: () => session?.leave(),
  pickDetails: (index: number) => session?.details(index) ?? null,
  pickArea: (area: Box) => session?.elementsIn(area) ?? [],
  pickPictured: () => session?.pictured(),
};
