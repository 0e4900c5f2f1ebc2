// Each folder of src/ with a feature.tsx adds its parts to the window through the slots here.
import type { ComponentType } from "react";
import type { Cards, store, threads } from "../bridge/api.gen";
import { Contained } from "./Contained";

export interface ThreadProps {
  thread: threads.Thread;
}

export interface CardProps<Kind extends keyof Cards> extends ThreadProps {
  entry: store.Entry;
  payload: Cards[Kind];
}

interface Part<Props> {
  /** Lower comes first. */
  order?: number;
  component: ComponentType<Props>;
}

export interface Shortcut {
  /** As it is shown: `Ctrl+Shift+B`. */
  keys: string;
  label: string;
  /** Absent for a key that is handled elsewhere and only listed. */
  run?(thread: threads.Thread | undefined): void;
}

interface Parts {
  toolTabs: Part<ThreadProps> & { id: string; title: string };
  contextSections: Part<ThreadProps>;
  journeySections: Part<ThreadProps>;
  aboveComposer: Part<ThreadProps>;
  /** A few quiet words beside the thread's title. */
  threadStatus: Part<ThreadProps>;
  pageBars: Part<ThreadProps>;
  toolbarButtons: Part<ThreadProps>;
  browserEmpty: Part<ThreadProps>;
  /** Sections with the same page are shown together. */
  settingsSections: Part<object> & { page: string };
  /** Buttons on the first screen. */
  welcome: Part<object>;
  /** Always mounted. */
  overlays: Part<Partial<ThreadProps>>;
  shortcuts: Shortcut & { order?: number };
}

export type Feature = { [Name in keyof Parts]?: Parts[Name][] } & {
  cards?: { [Kind in keyof Cards]?: ComponentType<CardProps<Kind>> };
};

export function defineFeature(feature: Feature): Feature {
  return feature;
}

let installed: Feature[] = [];

export function installFeatures(features: Feature[]) {
  installed = features;
}

export function partsOf<Name extends keyof Parts>(name: Name): Parts[Name][] {
  return installed
    .flatMap((feature) => (feature[name] ?? []) as Parts[Name][])
    .sort((a, b) => (a.order ?? 0) - (b.order ?? 0));
}

export function cardFor(kind: string) {
  const cards = installed.map((feature) => feature.cards?.[kind as keyof Cards]);
  return cards.find(Boolean) as ComponentType<CardProps<keyof Cards>> | undefined;
}

type ThreadSlot =
  | "contextSections"
  | "journeySections"
  | "aboveComposer"
  | "threadStatus"
  | "pageBars"
  | "toolbarButtons"
  | "browserEmpty";
type SlotProps = ({ name: ThreadSlot } & ThreadProps) | ({ name: "welcome" | "overlays" } & Partial<ThreadProps>);

/** Renders what the features put in one slot. */
export function Slot({ name, thread }: SlotProps) {
  return (partsOf(name) as Part<Partial<ThreadProps>>[]).map(({ component: Component }, index) => (
    <Contained key={index}>
      <Component thread={thread} />
    </Contained>
  ));
}
