// The recorder: durable targets for the steps that Go performs, and the person's own steps while Record is on.

import { emit } from "../bridge";
import type { DescribeOptions, Description } from "../commands.gen";
import { frameWithId } from "../frames";
import { listenAlways } from "../listeners";
import { elementOfHandle } from "../refs";
import { durableTargets } from "./durable";
import { hitOf } from "./observed";
import {
  finishPressInField,
  onClick,
  onDoubleClick,
  onDrop,
  onFilesChosen,
  onPointerDown,
  onPointerUp,
} from "./pointing";
import { noteAction, noteAdditions, noteHover } from "./reveal";
import { finishScroll, notePress, noteRendering, onScroll, onWheel } from "./scrolling";
import { asksToSignIn, readStorage, replaceStorage } from "./session";
import { describeSubject, mayActUnseen, subjectOf } from "./subject";
import { finishEdit, forgetPassword, onBeforeInput, onInput, onKey, onPaste } from "./typing";

let recording = false;
let awaitingEffect = false;
let changedSincePress = false;

const changes = new MutationObserver((records) => {
  noteAdditions(records);
  noteRendering(records);
  changedSincePress = true;
  if (awaitingEffect) emit("recorded", { action: "effect" });
  awaitingEffect = false;
});

function listen<Type extends keyof WindowEventMap>(type: Type, handle: (event: WindowEventMap[Type]) => void): void {
  listenAlways(type, (event: WindowEventMap[Type]) => recording && event.isTrusted && handle(event), {
    capture: true,
    passive: true,
  });
}

/** Listeners are added before the page's own, so that a target is taken before the page changes it. */
export function install(): void {
  listen("pointerover", (event) => {
    const hit = hitOf(event);
    if (hit) noteHover(hit);
  });
  listen("pointerdown", (event) => {
    finishScroll();
    notePress(true);
    forgetPassword();
    onPointerDown(event);
    noteAction();
    awaitingEffect = false;
    changedSincePress = false;
  });
  listen("pointerup", (event) => {
    onPointerUp(event);
    notePress(false);
    noteAction();
    if (changedSincePress) emit("recorded", { action: "effect" });
    awaitingEffect = true;
  });
  listen("keydown", (event) => {
    finishScroll();
    finishPressInField();
    onKey(event);
    noteAction();
  });
  listen("wheel", onWheel);
  listen("scroll", onScroll);
  listen("pointercancel", () => notePress(false));
  listen("click", onClick);
  listen("dblclick", onDoubleClick);
  listen("drop", onDrop);
  listen("paste", onPaste);
  listen("beforeinput", onBeforeInput);
  listen("input", onInput);
  listen("change", onFilesChosen);
  listen("focusout", finishEdit);
  listen("submit", finishEdit);
  listen("pagehide", finishEdit);
}

function record(on: boolean): void {
  finishScroll();
  finishEdit();
  recording = on;
  if (on) changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  else changes.disconnect();
}

/** A point hits the innermost element, and the step is about the control around that. */
export function describeHandle(handle: number, options: DescribeOptions, count: number): Description {
  const element = elementOfHandle(handle);
  return describeSubject(options.atPoint ? subjectOf(element) : element, options, options.factsOnly ? 0 : count);
}

function describeFrame(id: string) {
  const frame = frameWithId(id);
  return frame ? durableTargets(frame, { purpose: "read" }) : [];
}

export const commands = {
  record,
  describe: describeHandle,
  describeFrame,
  asksToSignIn,
  readStorage,
  replaceStorage,
  mayActUnseen: (handle: number) => mayActUnseen(elementOfHandle(handle)),
};
