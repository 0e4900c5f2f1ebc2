import type { Commands } from "../bridge";

export const commands: Commands = {};

export function install(): void {}
