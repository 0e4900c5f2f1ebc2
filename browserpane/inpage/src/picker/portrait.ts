// What it takes to picture a page twice alike, and to know when loading it again would cost the person something.

import type { Scroll, ViewState } from "../commands.gen";
import { isShown } from "../layout";
import { listenAlways } from "../listeners";
import { allElements, selectAll } from "../tree";
import { atMost, nextFrame } from "../waiting";
import { uniqueSelector } from "./selector";

const edited = new Set<Element>();

export function watchEdits(): void {
  listenAlways("input", (event) => edited.add(event.composedPath()[0] as Element));
}

function contentOf(field: Element): string {
  if (field.matches("[type=checkbox], [type=radio]")) return String((field as HTMLInputElement).checked);
  return "value" in field ? String(field.value) : field.textContent.trim();
}

// Frameworks keep a field's default in step with its value, so only the input events tell what was entered.
function hasUnsentInput(): boolean {
  for (const field of edited) if (!field.isConnected) edited.delete(field);
  // A form that is still there after a submit may have been refused, so a field counts until it is gone or empty.
  return [...edited].some((field) => contentOf(field) !== "");
}

/** Says what a reload would lose, or "". */
function lostOnReload(): string {
  if (hasUnsentInput()) return "it has unsent input";
  const modals = "dialog:modal, [aria-modal=true], [role=dialog][data-state=open], [role=alertdialog]";
  return allElements().some((element) => element.matches(modals) && isShown(element)) ? "it has an open dialog" : "";
}

function scrolls(): Scroll[] {
  return selectAll(document, "*")
    .filter((element) => element.scrollTop !== 0 || element.scrollLeft !== 0)
    .map((element) => ({ selector: uniqueSelector(element), left: element.scrollLeft, top: element.scrollTop }));
}

function viewState(): ViewState {
  const focused = document.querySelector("body :focus");
  return {
    scrolls: scrolls(),
    focused: focused ? uniqueSelector(focused) : undefined,
    focusVisible: !!focused?.matches(":focus-visible"),
  };
}

function restoreViewState({ scrolls: wanted = [], focused, focusVisible }: ViewState): void {
  const field = focused ? document.querySelector<HTMLElement>(focused) : null;
  if (field && field !== document.activeElement) field.focus({ preventScroll: true, focusVisible });
  const positions = [...scrolls().map((scroll) => ({ ...scroll, left: 0, top: 0 })), ...wanted];
  const last = new Map(positions.map((scroll) => [document.querySelector(scroll.selector), scroll]));
  for (const [element, { left, top }] of last) element?.scrollTo({ left, top, behavior: "instant" });
}

/** Resolves once the DOM has stayed as it is for a few frames, or has shown that it never will. */
async function unchanging(): Promise<void> {
  let calm = 0;
  const observer = new MutationObserver(() => {
    calm = 0;
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  for (let frames = 0; calm++ < 3 && frames < 30; frames++) await nextFrame();
  observer.disconnect();
}

/** Resolves once fonts, the pictures in view and entrance animations are done, or after `limit` ms. */
async function awaitStill(limit: number): Promise<void> {
  const still = async () => {
    await unchanging();
    const inView = (image: Element) => image.getBoundingClientRect().top < innerHeight && isShown(image);
    const ending = (animation: Animation) =>
      animation.id !== "porthole" &&
      animation.playState === "running" &&
      Number.isFinite(animation.effect?.getComputedTiming().endTime);
    await Promise.allSettled([
      document.fonts.ready,
      ...[...document.images].filter(inView).map((image) => image.decode()),
      ...document
        .getAnimations()
        .filter(ending)
        .map((animation) => animation.finished),
    ]);
  };
  await atMost(limit, still());
}

export const commands = { lostOnReload, viewState, restoreViewState, awaitStill };
