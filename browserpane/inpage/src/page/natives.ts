// This code shares its world with the page, which may replace any built-in later. It keeps its own copies, and loops
// by index rather than through Array.prototype.
import { type Questions, receive, send } from "../channel";

export const { apply, construct, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
export const { stringify } = JSON;
export const microtask = queueMicrotask.bind(window);
export const timeout = setTimeout.bind(window);
export const frame = requestAnimationFrame.bind(window);
export const now = performance.now.bind(performance);

const { addEventListener } = EventTarget.prototype;
const { then } = Promise.prototype;

const { get } = Reflect;

/** On a form, `parentNode` may be a field of that name. */
export const parentNodeOf = (node: Node): Node | null => get(Node.prototype, "parentNode", node);

export function listen(target: EventTarget, type: string, listener: (event: Event) => void, capture = true): void {
  apply(addEventListener, target, [type, listener, capture]);
}

export function after<T, R>(promise: Promise<T>, done: (value: T) => R, failed: (error: unknown) => R): Promise<R> {
  return apply(then, promise, [done, failed]) as Promise<R>;
}

/** Replaces a method with a proxy, which keeps its name, length and native look. */
export function wrap<Owner extends object, Self = Owner>(
  owner: Owner,
  name: keyof Owner,
  around: (original: () => unknown, args: unknown[], self: Self) => unknown,
): void {
  const method = owner[name];
  if (typeof method !== "function") return;
  owner[name] = new Proxy(method, {
    apply: (target, self, args) => around(() => apply(target as () => unknown, self, args), args, self),
  });
}

export function answer<Name extends keyof Questions>(
  name: Name,
  reply: (argument: Questions[Name][0], about: Element) => Questions[Name][1] extends null ? void : Questions[Name][1],
): void {
  receive<Questions[Name][0]>(name, (argument, about) => {
    const value = reply(argument, about);
    if (value !== undefined) send("answer", value);
  });
}
