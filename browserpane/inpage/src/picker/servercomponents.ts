// Keeps the place where a Next.js server component wrote each element. Runs in the page's world.
//
// The server sends that place as data, and React turns it into an Error by running eval'd code named after the file.
// WebKit's stacks give no place for eval'd code, so the data is kept as it goes by.

/** A frame as the server sends it: function, script, line and column. */
export type ServerStack = [string, string, number, number][];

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
  document.addEventListener("load", look, true);
}

// React defines an element's _debugStack as the data, or as null until that arrives, and later assigns the Error.
function keepSentStacks(): void {
  const define = Object.defineProperty;
  Object.defineProperty = function defineProperty(object, name, descriptor) {
    if (name !== "_debugStack" || !descriptor.writable || descriptor.value instanceof Error) {
      return define(object, name, descriptor);
    }
    let stack: unknown = descriptor.value;
    const set = (next: unknown) => {
      // Elements that no component owns share one Error.
      if (Array.isArray(stack) && next instanceof Error && (object as { _owner?: unknown })._owner) {
        sent.set(next, stack as ServerStack);
      }
      stack = next;
    };
    return define(object, name, { get: () => stack, set });
  };
}

/** Gives the map, line and column of the server's code that made an element, from its Error or from the data. */
export function serverPlace(stack: Error | ServerStack | null | undefined) {
  const [, script, line, column] = (Array.isArray(stack) ? stack : stack && sent.get(stack))?.[0] ?? [];
  if (base === undefined || !script) return undefined;
  return { map: `${base}/__nextjs_source-map?filename=${encodeURIComponent(script)}`, line, column };
}
