import { create } from "zustand";
import { api, attempt, callQueue, on } from "../bridge";
import type { panes, store } from "../bridge/api.gen";
import { toast } from "../ui";

export const addressId = "address";
export const plainLens: store.Lens = { width: 0, height: 0, zoom: 1 };
const zoomSteps = [0.33, 0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 2, 3];

const useViews = create<Record<string, panes.View>>(() => ({}));
// A lens lives here; the app's copy follows it, for the next start.
const useLenses = create<Record<string, store.Lens>>(() => ({}));
const inOrder = callQueue();

function keepView(view: panes.View) {
  if (!useLenses.getState()[view.threadId]) useLenses.setState({ [view.threadId]: view.lens });
  if ((useViews.getState()[view.threadId]?.revision ?? -1) < view.revision)
    useViews.setState({ [view.threadId]: view });
}

on("browser.changed", keepView);

export async function loadView(threadId: string) {
  const view = await attempt(api.browser.view(threadId));
  if (view) keepView(view);
}

export function useView(threadId: string): panes.View | undefined {
  return useViews((views) => views[threadId]);
}

export function viewOf(threadId: string): panes.View | undefined {
  return useViews.getState()[threadId];
}

/** Whether there is a page to show, rather than a reason why there is none. */
export function showsPage(view: panes.View | undefined): boolean {
  return view !== undefined && view.url !== "" && !view.loadError && !view.crashed;
}

export function useLens(threadId: string): store.Lens {
  return useLenses((lenses) => lenses[threadId] ?? plainLens);
}

export function setLens(threadId: string, change: Partial<store.Lens>) {
  const lens = { ...plainLens, ...change };
  useLenses.setState({ [threadId]: lens });
  void attempt(inOrder(() => api.browser.setLens(threadId, lens)));
}

export function sizeText({ width, height }: store.Lens): string {
  return height ? `${width} × ${height}` : `${width} px`;
}

export async function setColorScheme(threadId: string, scheme: string) {
  const whyNotYet = await attempt(api.browser.setColorScheme(threadId, scheme));
  if (whyNotYet) toast(`Reload the page to see it. It was left as it is, since ${whyNotYet}.`);
}

export async function newTab(threadId: string) {
  await attempt(api.browser.newTab(threadId).then(() => api.browser.focusWindow()));
  document.getElementById(addressId)?.focus();
}

/** Zooms in or out by one step. */
export function stepZoom(threadId: string, by: 1 | -1) {
  const { zoom } = useLenses.getState()[threadId] ?? plainLens;
  setLens(threadId, { zoom: zoomSteps[zoomSteps.indexOf(zoom) + by] ?? zoom });
}

export function togglePicking(threadId: string) {
  const view = viewOf(threadId);
  if (view?.picking) void attempt(api.browser.stopPicking(threadId));
  else if (showsPage(view)) void attempt(api.browser.pickForMessage(threadId));
}
