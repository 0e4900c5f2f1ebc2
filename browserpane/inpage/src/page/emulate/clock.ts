// The page's Date and Intl.DateTimeFormat, in another time zone or at another time.
import { apply, construct, defineProperty, getOwnPropertyDescriptor, wrap } from "../natives";

const RealDate = Date;
const realNow = Date.now;
const { getTime, setTime, getTimezoneOffset } = Date.prototype;
const MINUTE = 60_000;
const DAY = 86_400_000;

type Method = (this: Date, ...args: unknown[]) => unknown;
const methods = Date.prototype as unknown as Record<string, Method>;
const timeOf = (date: Date): number => apply(getTime, date, []);

/** A "wall time" is the instant whose UTC fields read as the zone's clock does. */
interface Zone {
  toWall(time: number): number;
  fromWall(wall: number): number;
  /** Such as "GMT+0900 (Japan Standard Time)". */
  label(time: number): string;
}

function zoneNamed(timeZone: string): Zone {
  const namer = (timeZoneName: "long" | "longOffset") => {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName });
    return (time: number) => format.formatToParts(time).find((part) => part.type === "timeZoneName")?.value ?? "";
  };
  const [offsetName, longName] = [namer("longOffset"), namer("long")];
  const offset = (time: number) => {
    if (Number.isNaN(new RealDate(time).valueOf())) return Number.NaN;
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /([+-])(\d+):(\d+)(?::(\d+))?/.exec(offsetName(time)) ?? [];
    return (sign === "-" ? -1000 : 1000) * (+hours * 3600 + +minutes * 60 + +seconds);
  };
  return {
    toWall: (time) => time + offset(time),
    // Where the clocks change, a time that comes twice or never is read with the offset from before.
    fromWall(wall) {
      const [before, after] = [offset(wall - DAY), offset(wall + DAY)];
      return wall - (offset(wall - before) !== before && offset(wall - after) === after ? after : before);
    },
    label: (time) => `${`${offsetName(time).replace(":", "")}+0000`.slice(0, 8)} (${longName(time)})`,
  };
}

const DATE_ONLY = /^([+-]\d\d)?\d{4}(-\d\d){0,2}$/;
const HAS_ZONE = /\dZ\b|\b(Z|UTC?|GMT|[ECMP][SD]T)(\b|[+-])|:\d\d(\.\d+)?\s*([AP]M\s*)?[+-]\d/i;
const realParse = Date.parse;

function parseIn(zone: Zone, text: string): number {
  const time = realParse(text);
  if (Number.isNaN(time) || DATE_ONLY.test(text) || HAS_ZONE.test(text)) return time;
  return zone.fromWall(time - MINUTE * apply(getTimezoneOffset, new RealDate(time), []));
}

function moveMethods(zone: Zone): void {
  const wallDate = (date: Date) => new RealDate(zone.toWall(timeOf(date)));
  for (const field of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
    const [get, set] = [methods[`getUTC${field}`] as Method, methods[`setUTC${field}`] as Method];
    wrap<typeof methods, Date>(methods, `get${field}`, (_, __, date) => apply(get, wallDate(date), []));
    wrap<typeof methods, Date>(methods, `set${field}`, (_, args, date) =>
      apply(setTime, date, [zone.fromWall(apply(set, wallDate(date), args) as number)]),
    );
  }
  wrap(Date.prototype, "getTimezoneOffset", (_, __, date) => (timeOf(date) - zone.toWall(timeOf(date))) / MINUTE);
  const day = (date: Date) =>
    wallDate(date)
      .toUTCString()
      .replace(/^(\w+), (\d+) (\w+) (\S+) .*/, "$1 $3 $2 $4");
  const hour = (date: Date) => `${wallDate(date).toUTCString().slice(-12, -4)} ${zone.label(timeOf(date))}`;
  const texts = { toDateString: day, toTimeString: hour, toString: (date: Date) => `${day(date)} ${hour(date)}` };
  for (const [name, text] of Object.entries(texts)) {
    wrap<typeof methods, Date>(methods, name, (real, _, date) => (Number.isNaN(timeOf(date)) ? real() : text(date)));
  }
}

function moveFormats(timeZone: string): void {
  const inZone = (args: unknown[]) => {
    const options = args[1] as Intl.DateTimeFormatOptions | undefined;
    if (options?.timeZone === undefined) args[1] = Object.create(options ?? null, { timeZone: { value: timeZone } });
    return args;
  };
  Intl.DateTimeFormat = new Proxy(Intl.DateTimeFormat, {
    apply: (target, self, args) => apply(target, self, inZone(args)),
    construct: (target, args, made) => construct(target, inZone(args), made),
  });
  for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"] as const) {
    wrap(Date.prototype, name, (format, args) => inZone(args) && format());
  }
}

function moveFormatsAhead(now: () => number): void {
  const { prototype } = Intl.DateTimeFormat;
  wrap(prototype, "formatToParts", (format, args) => {
    if (args[0] === undefined) args[0] = now();
    return format();
  });
  const format = getOwnPropertyDescriptor(prototype, "format")?.get as () => (date: unknown) => string;
  defineProperty(prototype, "format", {
    get() {
      const bound = apply(format, this, []);
      return (date: unknown = now()) => bound(date);
    },
  });
}

export function emulateClock(timezone: string | undefined, ahead: number): void {
  const zone = timezone ? zoneNamed(timezone) : undefined;
  const now = () => realNow() + ahead;
  const instant = (args: unknown[]): unknown[] => {
    if (!args.length) return [now()];
    if (zone && args.length > 1) return [zone.fromWall(apply(RealDate.UTC, RealDate, args))];
    return zone && typeof args[0] === "string" ? [parseIn(zone, args[0])] : args;
  };
  const Emulated = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, args, made) => construct(target, instant(args), made),
  });
  window.Date = Date.prototype.constructor = Emulated;
  wrap(RealDate, "now", now);
  if (ahead) moveFormatsAhead(now);
  if (!zone || !timezone) return;
  wrap(RealDate, "parse", (_, args) => parseIn(zone, `${args[0]}`));
  moveMethods(zone);
  moveFormats(timezone);
}
