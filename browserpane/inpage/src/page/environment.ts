// The things that the proxy changes and that a page can also see for itself.
import { apply, defineProperty, getOwnPropertyDescriptor } from "./natives";

let offline = false;

const reportOnLine = () =>
  defineProperty(Navigator.prototype, "onLine", { get: () => !offline, configurable: true, enumerable: true });

// A local app can be reached also from a machine that has no network.
if (!navigator.onLine) reportOnLine();

export function setOffline(now: boolean): void {
  if (now === offline) return;
  offline = now;
  reportOnLine();
  dispatchEvent(new Event(offline ? "offline" : "online"));
}

/** The proxy takes the pane's tag out of the user agent, so the page must not see it either. */
export function hideUserAgentTag(): void {
  for (const name of ["userAgent", "appVersion"] as const) {
    const plain = navigator[name].replace(/ Porthole\/\d+.*$/, "");
    defineProperty(Navigator.prototype, name, { get: () => plain, configurable: true, enumerable: true });
  }
}

/** Mirrors proxy/cookies.go, which lets Secure cookies work over http://localhost by storing them as plain ones. */
export function mendSecureCookies(): void {
  const cookie = getOwnPropertyDescriptor(Document.prototype, "cookie");
  const loopback = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);
  if (location.protocol !== "http:" || !loopback || !cookie?.get || !cookie.set) return;
  const { get, set } = cookie;
  defineProperty(Document.prototype, "cookie", {
    ...cookie,
    get() {
      return (apply(get, this, []) as string).replace(/(^|; )porthole(__(?:Host|Secure)-)/gi, "$1$2");
    },
    set(text: string) {
      const honoursNone = !quirks.noneNeedsSecure && /;\s*secure\s*(;|$)/i.test(`${text}`);
      const plain = `${text}`
        .replace(/^\s*(__(?:Host|Secure)-)/i, "porthole$1")
        .replace(/;\s*(secure|partitioned)\s*(?=;|$)/gi, "")
        .replace(/(;\s*samesite\s*=\s*)none/i, honoursNone ? "$&" : "$1Lax");
      apply(set, this, [plain]);
    },
  });
}
