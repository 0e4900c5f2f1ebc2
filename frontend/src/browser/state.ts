import { create } from "zustand";
import { api, attempt, on } from "../bridge";
import type { panes } from "../bridge/api.gen";

/** How the person looks at a thread's page. */
export interface Lens {
  /** The page's width in CSS pixels, or 0 to fill the panel. */
  width: number;
  zoom: number;
}

export const plainLens: Lens = { width: 0, zoom: 1 };
const zoomSteps = [0.33, 0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 2, 3];

const useViews = create<Record<string, panes.View>>(() => ({}));
const useLenses = create<Record<string, Lens>>(() => ({}));

function keepView(view: panes.View) {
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

export function useLens(threadId: string): Lens {
  return useLenses((lenses) => lenses[threadId] ?? plainLens);
}

export function setLens(threadId: string, change: Partial<Lens>) {
  useLenses.setState({ [threadId]: { ...plainLens, ...change } });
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
