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
  wraps?: boolean;
  template?: boolean;
  text?: string;
}

const maxClues = 12;
/** A library may put dozens of its own components between an element and the project's code. */
const maxOwners = 150;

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

interface VueNode {
  ctx?: VueInstance | null;
  props?: Props | null;
  el?: Node | null;
}

interface VueInstance {
  type: { name?: string; __name?: string; __file?: string };
  parent: VueInstance | null;
  vnode: VueNode;
  subTree?: VueNode;
  slots?: Props;
  attrs?: Props;
}

/** A block or a component that Svelte was rendering, and where that is written. */
interface SvelteFrame {
  type: string;
  file: string;
  line: number;
  componentTag?: string;
  parent?: SvelteFrame | null;
}

interface SvelteMeta {
  loc?: { file: string; line: number; char?: number };
  parent?: SvelteFrame | null;
}

interface Annotated extends Element {
  __svelte_meta?: SvelteMeta;
  __vnode?: VueNode;
  __vueParentComponent?: VueInstance;
}

/** Lists clues from the element outwards: where it was written, then where each component around it was used. */
export function cluesAbout(element: Element): Clue[] {
  for (let at: Annotated | null = element; at; at = Reflect.get(Node.prototype, "parentElement", at)) {
    const clues = react(at) ?? svelte(at) ?? vue(at);
    if (clues) return clues.map((clue, index) => ({ ...clue, ancestor: index === 0 && at !== element }));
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
  const start = fiber;
  let searched = false;
  for (let owners = 0; fiber && owners < maxOwners && clues.length < maxClues; owners++) {
    fiber = current(fiber);
    const owner: Fiber | null | undefined = fiber._debugOwner ?? fiber.owner;
    const clue: Clue = {
      component: owner ? fiberName(owner) : "",
      tag: fiberName(fiber) || "Anonymous",
      frame: creatingFrame(latestStack(fiber)?.stack),
      file: fiber._debugSource?.fileName,
      line: fiber._debugSource?.lineNumber,
      column: fiber._debugSource?.columnNumber,
      ...serverPlace(fiber.stack ?? fiber.memoizedProps),
    };
    const place = clue.map ?? clue.frame ?? clue.file;
    if (owners === 0 || (place && !place.includes("node_modules"))) {
      clues.push({
        ...clue,
        props: attributes(propsOf(fiber)),
        wraps: !!owner && wraps(fiber, current(owner), element),
      });
    }
    // An element that a library made outside any render has no owner, but is still shown inside the project's own.
    const lost: boolean = !owner && !searched && clues.length === 1 && !isOwn(start);
    searched ||= lost;
    fiber = lost ? ownAround(start) : owner;
  }
  return clues;
}

function isOwn(fiber: Fiber): boolean {
  const place = creatingFrame(fiber._debugStack?.stack) ?? fiber._debugSource?.fileName;
  return !!place && !place.includes("node_modules");
}

function ownAround(fiber: Fiber): Fiber | undefined {
  let at = fiber.return;
  while (at && !isOwn(at)) at = at.return;
  return at ?? undefined;
}

const propsOf = (fiber: Fiber): Props => fiber.memoizedProps ?? fiber.props ?? {};

/** The first element that a fiber renders. */
function hostOf(fiber: Fiber): Element | undefined {
  if (fiber.stateNode instanceof Element) return fiber.stateNode;
  for (let child = fiber.child; child; child = child.sibling) {
    const host = hostOf(child);
    if (host) return host;
  }
  return undefined;
}

/** Whether an element shows its owner's children or, being empty and the outermost, takes its owner's props. */
function wraps(fiber: Fiber, owner: Fiber, picked: Element): boolean {
  const [own, given] = [propsOf(fiber), propsOf(owner)];
  const holds = (node: unknown, depth: number): boolean => {
    if (node === given.children) return true;
    if (Array.isArray(node)) return node.slice(0, 20).some((each) => holds(each, depth));
    const inner = (node as { props?: Props } | null | undefined)?.props;
    return depth > 0 && inner !== undefined && holds(inner.children, depth - 1);
  };
  if (own.children != null) {
    // A library's layout shows the children too, beside a menu of its own that they do not explain.
    const whole = hostOf(fiber)?.textContent === picked.textContent;
    return whole && given.children != null && holds(own.children, 1);
  }
  for (let at = fiber.return; at && at !== owner && at !== owner.alternate; at = at.return) {
    if (typeof at.type === "string") return false;
  }
  return Object.keys(own).some((name) => own[name] != null && own[name] === given[name]);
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
  const { loc, parent } = element.__svelte_meta ?? {};
  if (!loc) return undefined;
  const clue = (file: string, line: number, tag?: string) => ({
    component: baseName(file),
    file,
    line,
    tag,
    template: true,
  });
  // Before version 5, Svelte counted lines from 0 and also gave an offset.
  const clues = [clue(loc.file, loc.char === undefined ? loc.line : loc.line + 1, element.localName)];
  let [owner, inner] = [loc.file, loc.file];
  for (let at = parent; at && clues.length < maxClues; at = at.parent) {
    // The components that only show a snippet did not write it.
    if (at.type === "component" && inner === owner && at.file !== owner) {
      clues.push(clue(at.file, at.line, at.componentTag));
      owner = at.file;
    }
    inner = at.file;
  }
  return clues;
}

function vue(element: Annotated): Clue[] | undefined {
  // Slot content belongs to the component that wrote it, not to the one that shows it.
  let instance: VueInstance | null | undefined = element.__vnode?.ctx ?? element.__vueParentComponent;
  if (!instance) return undefined;
  const clues: Clue[] = [];
  let [node, tag] = [element.__vnode, element.localName];
  for (let owners = 0; instance && owners < maxOwners && clues.length < maxClues; owners++) {
    const { name, __name, __file: file } = instance.type;
    const component = name ?? __name ?? baseName(file ?? "");
    const text = (node?.el?.textContent ?? "").slice(0, 300).replace(/\s+/g, " ").trim();
    const given = instance.slots?.default ?? (!text && Object.keys(instance.attrs ?? {}).length > 0);
    const wraps = Boolean(given) && instance.subTree?.el === node?.el;
    const props = attributes(node?.props ?? {});
    if (owners === 0 || file) clues.push({ component, file, tag, text, props, wraps, template: true });
    [node, tag] = [instance.vnode, component];
    instance = instance.vnode.ctx ?? instance.parent;
  }
  return clues;
}

function baseName(file: string): string {
  return file.replace(/^.*\/|\.\w+$/g, "");
}
