// Reads the debugging data that dev builds of React, Vue and Svelte leave on elements. Runs in the page's world.
import { type ServerStack, serverPlace } from "./servercomponents";

/** What a framework remembers about where an element was written. Go's source.Clue documents the fields. */
export interface Clue {
  component: string;
  frame?: string;
  map?: string;
  file?: string;
  line?: number;
  column?: number;
  tag?: string;
  props?: Record<string, string | null>;
  ancestor?: boolean;
}

const maxOwners = 12;

type Props = Record<string, unknown>;

interface ReactType {
  displayName?: string;
  name?: string;
  render?: ReactType;
  type?: ReactType;
}

interface Fiber {
  type?: string | ReactType | null;
  /** A server component has these four in place of a fiber's fields. */
  name?: string;
  props?: Props;
  owner?: Fiber | null;
  stack?: ServerStack | null;
  memoizedProps?: Props;
  return?: Fiber | null;
  alternate?: Fiber | null;
  child?: Fiber | null;
  sibling?: Fiber | null;
  stateNode?: { current?: Fiber } | null;
  _debugOwner?: Fiber | null;
  _debugSource?: { fileName: string; lineNumber: number; columnNumber: number } | null;
  _debugStack?: Error | null;
}

interface VueInstance {
  type: { name?: string; __name?: string; __file?: string };
  parent: VueInstance | null;
  vnode: { ctx?: VueInstance | null };
}

interface SvelteMeta {
  loc?: { file: string; line: number; char?: number };
}

interface Annotated extends Element {
  __svelte_meta?: SvelteMeta;
  __vnode?: { ctx?: VueInstance | null };
  __vueParentComponent?: VueInstance;
}

/** Lists clues from the element outwards: where it was written, then where each component around it was used. */
export function cluesAbout(element: Element): Clue[] {
  for (let at: Annotated | null = element; at; at = at.parentElement) {
    const clues = react(at) ?? svelte(at) ?? vue(at);
    if (clues) return at === element ? clues : clues.map((clue) => ({ ...clue, ancestor: true }));
  }
  return [];
}

function react(element: Element): Clue[] | undefined {
  const fields = element as unknown as Record<string, unknown>;
  const key = Object.keys(element).find((name) => name.startsWith("__reactFiber$"));
  if (!key) return undefined;
  let fiber = fields[key] as Fiber | null | undefined;
  if (!fiber || !("_debugOwner" in fiber)) return undefined;

  const clues: Clue[] = [];
  while (fiber && clues.length < maxOwners) {
    fiber = current(fiber);
    const owner: Fiber | null | undefined = fiber._debugOwner ?? fiber.owner;
    clues.push({
      component: owner ? fiberName(owner) : "",
      tag: fiberName(fiber) || "Anonymous",
      props: attributes(fiber.memoizedProps ?? fiber.props ?? {}),
      frame: creatingFrame(latestStack(fiber)?.stack),
      file: fiber._debugSource?.fileName,
      line: fiber._debugSource?.lineNumber,
      column: fiber._debugSource?.columnNumber,
      ...serverPlace(fiber.stack ?? fiber.memoizedProps),
    });
    fiber = owner;
  }
  return clues;
}

/** React keeps two fibers for each node and links to either. Only the way down from the root tells which is in use. */
function current(fiber: Fiber): Fiber {
  if (!fiber.return) return fiber.stateNode?.current ?? fiber;
  for (let child = current(fiber.return).child; child; child = child.sibling) {
    if (child === fiber || child === fiber.alternate) return child;
  }
  return fiber;
}

function fiberName(fiber: Fiber): string {
  const nameOf = (type?: ReactType): string =>
    type ? type.displayName || type.name || nameOf(type.render ?? type.type) : "";
  return typeof fiber.type === "string" ? fiber.type : nameOf(fiber.type ?? undefined) || (fiber.name ?? "");
}

function attributes(props: Props): Record<string, string | null> {
  const found: Record<string, string | null> = {};
  for (const [name, value] of Object.entries(props)) {
    if (name === "children" || name === "ref") continue;
    found[name] = typeof value === "string" && value.length < 300 && !/value$/i.test(name) ? value : null;
  }
  return found;
}

/** A fiber keeps the stack of its first render. The element in its parent's children is as new as the last hot reload. */
function latestStack(fiber: Fiber): Error | null | undefined {
  for (const parent of [fiber.return, fiber.return?.alternate]) {
    const props: unknown = parent?.memoizedProps;
    const children: unknown = Array.isArray(props) ? props : parent?.memoizedProps?.children;
    for (const child of [children].flat(4) as ({ props?: Props; _debugStack?: Error } | null)[]) {
      if (child?.props && child.props === fiber.memoizedProps) return child._debugStack;
    }
  }
  return fiber._debugStack;
}

/** The first frame is React's own jsxDEV. */
function creatingFrame(stack: string | undefined): string | undefined {
  // V8 puts the message before the frames.
  return stack?.replace(/^Error.*\n(?= +at )/, "").split("\n", 2)[1];
}

function svelte(element: Annotated): Clue[] | undefined {
  const at = element.__svelte_meta?.loc;
  if (!at) return undefined;
  // Before version 5, Svelte counted lines from 0 and also gave an offset.
  return [{ component: baseName(at.file), file: at.file, line: at.char === undefined ? at.line : at.line + 1 }];
}

function vue(element: Annotated): Clue[] | undefined {
  // Slot content belongs to the component that wrote it, not to the one that shows it.
  let instance: VueInstance | null | undefined = element.__vnode?.ctx ?? element.__vueParentComponent;
  if (!instance) return undefined;
  const clues: Clue[] = [];
  for (; instance && clues.length < maxOwners; instance = instance.vnode.ctx ?? instance.parent) {
    const { name, __name, __file: file } = instance.type;
    clues.push({ component: name ?? __name ?? baseName(file ?? ""), file });
  }
  return clues;
}

function baseName(file: string): string {
  return file.replace(/^.*\/|\.\w+$/g, "");
}
