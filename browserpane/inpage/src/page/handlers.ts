// Which elements the page listens to. Handlers belong to a world, so the isolated one cannot see them.
import { send } from "../channel";
import { ownKeys, parentNodeOf, wrap } from "./natives";

const PRESSES = /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup)$/;
const EDITS = /^(input|change|beforeinput|keydown|keyup|submit)$/;

const pressable = new WeakSet<EventTarget>();
const listening = new WeakSet<EventTarget>();

export function trackHandlers(): void {
  wrap(EventTarget.prototype, "addEventListener", (add, args, self) => {
    const type = args[0];
    if (typeof type === "string") {
      if (PRESSES.test(type)) pressable.add(self ?? window);
      else if (EDITS.test(type)) listening.add(self ?? window);
    }
    return add();
  });
}

function hasKey(element: object, prefix: RegExp): boolean {
  const keys = ownKeys(element);
  for (let i = 0; i < keys.length; i++) if (prefix.test(String(keys[i]))) return true;
  return false;
}

function isPressable(element: HTMLElement): boolean {
  return !!(
    pressable.has(element) ||
    element.onclick ||
    element.onmousedown ||
    element.onpointerdown ||
    element.ondblclick
  );
}

export function markClickables(root: ParentNode = document): void {
  const elements = root.querySelectorAll<HTMLElement>(":not(a, button, input, select, textarea)");
  for (let i = 0; i < elements.length; i++) {
    const element = elements[i] as HTMLElement;
    // A framework's root listens for everything below it.
    if (isPressable(element) && !hasKey(element, /^(_reactListening|__svelte|__vue_app__)/))
      send("clickable", null, element);
    if (element.shadowRoot instanceof ShadowRoot) markClickables(element.shadowRoot);
  }
}

/** True for a control that nothing would hear yet, as on a server-rendered page before it hydrates. */
export function awaitsScript(element: Element): boolean {
  if (element.closest("a[href], summary, label, [popovertarget], [commandfor]")) return false;
  if (!element.closest("button, input, select, textarea, [role]")) return false;
  let heard = pressable.has(window) || listening.has(window);
  for (let at: Node | null = element; at; at = at instanceof ShadowRoot ? at.host : parentNodeOf(at)) {
    if (hasKey(at, /^__reactContainer/)) return !hasKey(element, /^__reactFiber/);
    const node = at as HTMLElement;
    heard ||= isPressable(node) || listening.has(at) || !!(node.onsubmit || node.oninput || node.onchange);
  }
  return !heard && !element.closest("form[action], form[method]");
}
