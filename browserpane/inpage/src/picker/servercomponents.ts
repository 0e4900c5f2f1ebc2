// Keeps the place where a Next.js server component wrote each element. Runs in the page's world.
//
// The server sends that place as data, and React turns it into an Error by running eval'd code named after the file.
// WebKit's stacks give no place for eval'd code, so the data is kept as it goes by.
import { listenAlways } from "../listeners";

/** A frame as the server sends it: function, script, line and column. */
export type ServerStack = [string, string, number, number][];

interface ReactElement {
  props?: object;
  _owner?: unknown;
}

/** By an element's props, which its fiber renews at each render, and by its Error, which copies of it share. */
const sent = new WeakMap<object, ServerStack>();
/** Where the dev server answers, once the page has turned out to be its own. */
let base: string | undefined;

/** Only `next dev` serves these, with Turbopack and with webpack. */
const devScript = 'script[src*="/_next/"]:is([src*="hmr-client"], [src*="/main-app.js"])';

// React starts once several scripts have run, so the first of them has loaded by then.
export function watchForServerComponents(): void {
  const look = ({ target }: Event) => {
    if (base !== undefined || !(target instanceof HTMLScriptElement) || !target.src.includes("/_next/")) return;
    base = document.querySelector<HTMLScriptElement>(devScript)?.src.split("/_next/")[0];
    if (base !== undefined) keepSentStacks();
  };
  listenAlways("load", look, true, "document");
}

// React defines an element's _debugStack as the data, or as null until that arrives, and later assigns the Error.
function keepSentStacks(): void {
  const define = Object.defineProperty;
  Object.defineProperty = function defineProperty(object, name, descriptor) {
    if (name !== "_debugStack" || !descriptor.writable) return define(object, name, descriptor);
    const element = object as ReactElement;
    let stack: unknown = descriptor.value;
    if (stack instanceof Error) {
      keep(element, sent.get(stack));
      return define(object, name, descriptor);
    }
    const set = (next: unknown) => {
      // Elements that no component owns share one Error.
      if (Array.isArray(stack) && next instanceof Error && element._owner) {
        sent.set(next, stack as ServerStack);
        keep(element, stack as ServerStack);
      }
      stack = next;
    };
    return define(object, name, { get: () => stack, set });
  };
}

function keep({ props }: ReactElement, stack: ServerStack | undefined): void {
  if (stack && props instanceof Object) sent.set(props, stack);
}

/**
 * Gives the map, line and column of the server's code that made an element, from its props or from the data.
 * A fiber's own Error would not do: it dates from the first render, and the server keeps the old map that confirms it.
 */
export function serverPlace(from: Record<string, unknown> | ServerStack | undefined) {
  const [, script, line, column] = (Array.isArray(from) ? from : from && sent.get(from))?.[0] ?? [];
  if (base === undefined || !script) return undefined;
  return { map: `${base}/__nextjs_source-map?filename=${encodeURIComponent(script)}`, line, column };
}
