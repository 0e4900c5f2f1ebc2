// What a step is really about, and what is worth knowing of it before the step changes it.

import { CONTROLS, checkedState, isDisabled, isEditor, nameOf, roleOf, shownValueOf } from "../aria";
import type { DescribeOptions, Description } from "../commands.gen";
import { boxOf, styleOf } from "../layout";
import { ask, findClickables } from "../pagelink";
import { isPassword, masked } from "../passwords";
import { shorten, textOf } from "../text";
import { closest, parentOf } from "../tree";
import { durableTargets } from "./durable";

const POSITIONAL = "canvas, video, map, [role=slider], [role=application], input[type=range]";

const SLIDERS = "[role=slider], input[type=range]";

/** Whether it matters where in an element the pointer is. */
export function isPositional(element: Element): boolean {
  if (element.matches(POSITIONAL)) return true;
  const { width, height } = boxOf(element);
  return Math.min(width, height) < 60 && !isControl(element) && element.querySelector(SLIDERS) !== null;
}

/** A slider's thumb moves, so positions are taken from its track. */
function trackAround(hit: Element): Element | undefined {
  const length = (at: Element) => Math.max(boxOf(at).width, boxOf(at).height);
  const slider = closest(hit, (at) => at.matches(SLIDERS) || length(at) > 80);
  const track = closest(slider, (at) => length(at) > 80);
  if (!track || track.matches(POSITIONAL)) return undefined;
  return [track, parentOf(track)].find((at) => at && isPositional(at)) ?? undefined;
}

export function isControl(element: Element): boolean {
  return (
    CONTROLS.has(roleOf(element)) ||
    isEditor(element) ||
    element.matches("summary, label, select, [onclick], [draggable=true]")
  );
}

function startsPointer(element: Element): boolean {
  const parent = parentOf(element);
  return styleOf(element).cursor === "pointer" && (!parent || styleOf(parent).cursor !== "pointer");
}

/** The control that a click on hit is meant for: the button, not its icon. */
export function subjectOf(hit: Element): Element {
  const track = trackAround(hit);
  if (track && !hit.closest("button, a")) return track;
  if (hit.matches(POSITIONAL)) return hit;
  const control = closest(hit, isControl);
  // An icon with a handler of its own, in a row that is a control too, does not stand for the row.
  if (control?.matches("button, a, summary, label, select, [role=button], [role=link], [contenteditable]"))
    return control;
  return closest(hit, (at) => isControl(at) || startsPointer(at)) ?? hit.closest("svg") ?? hit;
}

const submitButtonOf = (form: HTMLFormElement | null) =>
  form?.querySelector("button:not([type=button], [type=reset]), input[type=submit], input[type=image]");

export function describeSubject(element: Element, options: DescribeOptions, count = 1): Description {
  const field = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  const inField = field instanceof HTMLInputElement && !/^(submit|button|image|reset)$/.test(field.type);
  // Enter in a field presses the form's button.
  const pressed = (inField && submitButtonOf(field.form)) || element;
  const isButton = pressed instanceof HTMLButtonElement || pressed instanceof HTMLInputElement;
  const checked = checkedState(element);
  const { left, top } = boxOf(element);
  return {
    targets: count ? durableTargets(element, options, count) : [],
    wording: shorten(masked(nameOf(pressed) || textOf(pressed)), 60),
    password: isPassword(field),
    oneTimeCode: field.getAttribute("autocomplete") === "one-time-code" && field.getAttribute("maxlength") !== "1",
    positional: isPositional(element),
    submits: isButton && pressed.form !== null && (inField || /^(submit|image)$/.test(pressed.type)),
    text: masked(textOf(element)).slice(0, 400),
    value: shownValueOf(element),
    checked: typeof checked === "boolean" ? checked : undefined,
    enabled: CONTROLS.has(roleOf(element)) ? !isDisabled(element) : undefined,
    left,
    top,
  };
}

/** Whether a click on the element could do something that leaves no trace in the page. */
export function mayActUnseen(element: Element): boolean {
  const handlers = findClickables();
  const acts = (at: Element) =>
    handlers.has(at) ||
    at.matches(`${POSITIONAL}, a[href], label, summary, select, [popovertarget], [commandfor], [type=reset]`) ||
    checkedState(at) !== undefined;
  const control = closest(element, (at) => at.matches("a, button, input, textarea") || isControl(at));
  return closest(element, acts) !== null || (control !== null && !ask("awaitsScript", null, control));
}
