// The person's clicks and drags.
import { roleOf } from "../aria";
import { boxOf } from "../layout";
import { contains, focusedElement } from "../tree";
import { capture, hitOf, modifiersOf, report, type Subject } from "./observed";
import { isScrolling } from "./scrolling";
import { isControl, mayActUnseen, subjectOf } from "./subject";
import { fieldAt, finishEdit } from "./typing";

const DRAG_PIXELS = 10;
const BUTTONS = [undefined, "middle", "right"];

interface Press {
  hit: Element;
  subject: Subject;
  x: number;
  y: number;
  plain: boolean;
}

let press: Press | undefined;
let lastClick: { press: Press; twice: boolean } | undefined;
/** A click on a label is held back until it is known whether it ticked a box. */
let heldBack: (() => void) | undefined;

const isBox = (element: Element | null): element is HTMLInputElement =>
  element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type);

export function onPointerDown(event: PointerEvent): void {
  const hit = hitOf(event);
  const edited = finishEdit();
  press = undefined;
  // These report their own change; the root element is hit by a click on its scroll bar.
  if (!hit || isBox(hit) || hit.closest("select, input[type=range], input[type=color], input[type=file]")) return;
  if (hit === document.documentElement && event.clientX >= hit.clientWidth) return;
  const element = subjectOf(hit);
  const leavesField = edited || fieldAt(focusedElement() ?? hit) !== undefined;
  const plain = fieldAt(element)
    ? !mayActUnseen(element)
    : !leavesField && !isControl(element) && !mayActUnseen(element);
  press = { hit, subject: capture(element, "input"), x: event.clientX, y: event.clientY, plain };
  // A context menu takes the release.
  if (event.button === 2) onPointerUp(event);
}

export function onPointerUp(event: PointerEvent): void {
  const pressed = press;
  press = undefined;
  if (!pressed || isScrolling(pressed.hit)) return;
  const { subject, x, y, plain } = pressed;
  if (Math.hypot(event.clientX - x, event.clientY - y) > DRAG_PIXELS) {
    const selecting = fieldAt(subject.element) || (plain && getSelection()?.isCollapsed === false);
    const to = document.elementsFromPoint(event.clientX, event.clientY).find((at) => !contains(subject.element, at));
    const stayed =
      subject.element.contains(document.elementFromPoint(event.clientX, event.clientY)) && !hasMoved(subject);
    const onto = subject.description.positional ? subject.element : !selecting && !stayed && to;
    if (onto) reportDrag(pressed, onto, event);
    if (onto || selecting || !to) return;
  }
  const { positional, left, top } = subject.description;
  const offset = positional ? { x: Math.round(x - left), y: Math.round(y - top) } : {};
  const click = () =>
    report(
      { action: "click", button: BUTTONS[event.button], modifiers: modifiersOf(event), plain, ...offset },
      subject,
    );
  lastClick = { press: pressed, twice: lastClick?.press.subject.element === subject.element };
  if (subject.element instanceof HTMLLabelElement && isBox(subject.element.control)) {
    heldBack = click;
    setTimeout(() => heldBack === click && click());
  } else {
    click();
  }
}

/** A key can overtake the release of a click in a field. The click came first, and is reported first. */
export function finishPressInField(): void {
  const focused = focusedElement();
  if (!press || !focused || !fieldAt(focused) || !contains(press.subject.element, focused)) return;
  report({ action: "click", plain: press.plain }, press.subject);
  press = undefined;
}

function hasMoved({ element, description }: Subject): boolean {
  const { left, top } = boxOf(element);
  return Math.hypot(left - description.left, top - description.top) > DRAG_PIXELS;
}

/** Positions are written only where they mean something: on a slider, a canvas or a drawing. */
function reportDrag({ subject, x, y }: Press, under: Element, end: MouseEvent): void {
  const drawing = under.closest("svg");
  const isCanvas = drawing && boxOf(under).width > 200 && boxOf(under).height > 200;
  const onto = isCanvas ? drawing : under;
  const to = onto === subject.element ? subject.description : capture(onto, "input").description;
  const { positional, left, top } = subject.description;
  const grip = positional ? { x: Math.round(x - left), y: Math.round(y - top) } : {};
  const toPoint = { x: Math.round(end.clientX - to.left), y: Math.round(end.clientY - to.top) };
  report({ action: "drag", ...grip, to, toPoint: to.positional || isCanvas ? toPoint : undefined }, subject);
}

export function onDrop(event: DragEvent): void {
  const onto = hitOf(event);
  if (press && onto) reportDrag(press, onto, event);
  press = undefined;
}

/** A box has its new state by now, but the page has not heard of it. */
export function onClick(event: Event): void {
  const box = hitOf(event) ?? null;
  if (!isBox(box)) return;
  heldBack = undefined;
  finishEdit();
  report({ action: "fill", value: String(box.checked) }, capture(box, "fill"));
}

/** Two quick presses of a button stay two clicks, each of which a replay waits for. */
export function onDoubleClick(): void {
  if (!lastClick?.twice) return;
  const { subject, x, y } = lastClick.press;
  if (/^(button|link)$/.test(roleOf(subject.element)) || fieldAt(subject.element) || subject.element.matches("label"))
    return;
  const { positional, left, top } = subject.description;
  const offset = positional ? { x: Math.round(x - left), y: Math.round(y - top) } : {};
  report({ action: "click", clicks: 2, replaces: 2, ...offset }, subject);
}

export function onFilesChosen(event: Event): void {
  const input = hitOf(event);
  if (!(input instanceof HTMLInputElement) || !input.files?.length) return;
  const opener =
    !input.getClientRects().length || input.labels?.[0] === lastClick?.press.subject.element ? lastClick : undefined;
  const values = Array.from(input.files, (file) => file.name);
  report({ action: "upload", values, replaces: opener ? 1 : 0 }, opener?.press.subject ?? capture(input, "upload"));
}
