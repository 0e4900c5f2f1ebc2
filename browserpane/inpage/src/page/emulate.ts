// The emulate step. WebKitGTK has these settings for a whole process or profile at best, so the page is told by script.
import { emulateClock } from "./emulate/clock";
import { emulateMedia } from "./emulate/media";
import { apply, construct, defineProperty } from "./natives";

/** inpage.Emulation, which the host declares around this script. */
declare const emulation: {
  colorScheme?: string;
  reducedMotion?: string;
  locale?: string;
  timezone?: string;
  clockAhead?: number;
  location?: string;
  touch?: boolean;
};

function report(name: string, value: unknown): void {
  defineProperty(Navigator.prototype, name, { get: () => value, configurable: true, enumerable: true });
}

type Callable = (...args: unknown[]) => unknown;

/** Gives a function or a constructor the locale wherever its argument at that index names none. */
function supplyLocale(owner: object, name: string, index: number, locale: string): void {
  const functions = owner as Record<string, Callable | undefined>;
  const original = functions[name];
  const filled = (args: unknown[]) => {
    const given = args[index];
    if (given === undefined || given === "default" || (Array.isArray(given) && !given.length)) args[index] = locale;
    return args;
  };
  if (!original) return;
  functions[name] = new Proxy(original, {
    apply: (target, self, args) => apply(target, self, filled(args)),
    construct: (target, args, made) => construct(target, filled(args), made),
  });
}

function emulateLocale(locale: string): void {
  report("language", locale);
  report("languages", Object.freeze([locale]));
  for (const name of Object.getOwnPropertyNames(Intl)) {
    if (/^[A-Z]/.test(name) && name !== "Locale") supplyLocale(Intl, name, 0, locale);
  }
  for (const { prototype } of [Date, Number, BigInt, Array, String]) {
    for (const name of Object.getOwnPropertyNames(prototype)) {
      if (name.startsWith("toLocale")) supplyLocale(prototype, name, 0, locale);
    }
  }
  supplyLocale(String.prototype, "localeCompare", 1, locale);
}

function emulateLocation(location: string): void {
  const [latitude, longitude] = location.split(",").map(Number);
  const coords = {
    latitude,
    longitude,
    accuracy: 10,
    altitude: null,
    altitudeAccuracy: null,
    heading: null,
    speed: null,
  };
  // The wrapped timer, so that a step waits for the position.
  const locate = (found: (position: unknown) => void) => setTimeout(() => found({ coords, timestamp: Date.now() }));
  report("geolocation", {
    getCurrentPosition: (found: (position: unknown) => void) => void locate(found),
    watchPosition: locate,
    clearWatch: (id: number) => clearTimeout(id),
  });
  if (!navigator.permissions) return;
  const { query } = Permissions.prototype;
  const granted = Object.assign(new EventTarget(), { name: "geolocation", state: "granted", onchange: null });
  Permissions.prototype.query = async function (descriptor) {
    return descriptor?.name === "geolocation" ? (granted as PermissionStatus) : apply(query, this, [descriptor]);
  };
}

function emulateTouch(): void {
  report("maxTouchPoints", 1);
  for (const owner of [window, Document.prototype, HTMLElement.prototype]) {
    for (const name of ["ontouchstart", "ontouchmove", "ontouchend", "ontouchcancel"]) {
      if (!(name in owner)) defineProperty(owner, name, { value: null, writable: true, configurable: true });
    }
  }
}

export function emulate(): void {
  const { colorScheme, reducedMotion, locale, timezone, clockAhead, location, touch } = emulation;
  const features: Record<string, string> = {};
  if (colorScheme) features["prefers-color-scheme"] = colorScheme;
  if (reducedMotion) features["prefers-reduced-motion"] = reducedMotion;
  if (touch)
    Object.assign(features, { hover: "none", "any-hover": "none", pointer: "coarse", "any-pointer": "coarse" });
  if (Object.keys(features).length) emulateMedia(features);
  if (locale) emulateLocale(locale);
  if (timezone || clockAhead) emulateClock(timezone, clockAhead ?? 0);
  if (location) emulateLocation(location);
  if (touch) emulateTouch();
}
