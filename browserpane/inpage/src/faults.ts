// Signs that a page is broken which are neither an exception nor a request.

import { emit } from "./bridge";
import { isShown } from "./layout";
import { listenAlways } from "./listeners";
import { onNews } from "./pagelink";
import { masked } from "./passwords";
import { textOf, tidy } from "./text";

/** The error overlays of Vite (and so of Astro, Remix and SvelteKit), Next.js, webpack, Rsbuild and Nuxt. */
const OVERLAYS =
  "vite-error-overlay, nextjs-portal, rsbuild-error-overlay, nuxt-error-overlay, " +
  "#webpack-dev-server-client-overlay, #rspack-dev-server-client-overlay";

/** Undefined for an overlay that is closed. */
function messageOf(overlay: Element): string | undefined {
  const part = (selector: string) => overlay.shadowRoot?.querySelector(selector);
  if (overlay.localName === "nextjs-portal") {
    // It is always there, and also holds the developer's tools.
    const label = part("#nextjs__container_errors_label");
    const message = part("#nextjs__container_errors_desc") ?? part("[data-nextjs-dialog]");
    // Next.js also opens it for console.error, which fails nothing.
    if (!label || !isShown(label) || /^Console/.test(textOf(label))) return undefined;
    return `${textOf(label)}: ${message ? textOf(message) : ""}`;
  }
  if (overlay instanceof HTMLIFrameElement) return tidy(overlay.contentDocument?.body?.textContent ?? "");
  return `${textOf(part(".message") ?? overlay)} ${part(".file")?.textContent ?? ""}`.trim();
}

const told = new WeakMap<Element, string>();

export function reportOverlays(): void {
  for (const overlay of document.querySelectorAll(OVERLAYS)) {
    const message = messageOf(overlay);
    if (message === undefined) told.delete(overlay);
    if (message === undefined || told.get(overlay) === message) continue;
    told.set(overlay, message);
    emit("overlay", masked(message));
  }
}

export function watchFaults(): void {
  const failed = ({ target, isTrusted }: Event) => {
    if (isTrusted && target instanceof HTMLScriptElement) emit("scriptFailed", target.src || location.href);
  };
  listenAlways("error", failed);
  onNews("devReload", () => emit("devReload"));
}
