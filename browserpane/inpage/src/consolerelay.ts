// Passes the console on to Go. All panes share the thread that receives it, so a page that floods is held to a rate.
// This is done here because the page can forge what comes from its own world.
import { emit } from "./bridge";
import type { ConsoleLine } from "./channel";
import { reportCookies } from "./passwords";

// Sizes are in characters.
const BURST = 2_000_000;
const PER_SECOND = 200_000;
const LINE_COST = 100;
const MESSAGE_COST = 1000;
const PAUSE = 500;
const ERRORS_SPARED = 10;

let credit = BURST;
let creditedAt = performance.now();
let held: ConsoleLine[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;

const cost = (line: ConsoleLine) =>
  LINE_COST + line.text.length + (line.opened?.length ?? 0) + (line.stack?.length ?? 0);

/** Keeps the newest lines that fit, and the first errors before them, since an uncaught one fails a journey. */
function thin(lines: ConsoleLine[], room: number): ConsoleLine[] {
  let cut = lines.length;
  for (let left = room; cut > 0 && left > 0; ) left -= cost(lines[--cut] as ConsoleLine);
  if (cut === 0) return lines;
  const errors = lines.slice(0, cut).filter((line) => line.level === "error");
  const first = (uncaught: boolean) => errors.filter((line) => !!line.uncaught === uncaught).slice(0, ERRORS_SPARED);
  const spared = new Set([...first(true), ...first(false)]);
  return [...errors.filter((line) => spared.has(line)), ...lines.slice(cut)];
}

export function releaseConsole(): void {
  clearTimeout(timer);
  timer = undefined;
  if (!held.length) return;
  const lines = held;
  held = [];
  credit = Math.max(-PER_SECOND, credit - lines.reduce((sum, line) => sum + cost(line), MESSAGE_COST));
  reportCookies();
  emit("console", { lines, url: location.href });
}

export function relayConsole(lines: ConsoleLine[]): void {
  const now = performance.now();
  credit = Math.min(BURST, credit + ((now - creditedAt) * PER_SECOND) / 1000);
  creditedAt = now;
  held = thin(held.concat(lines), Math.max(credit, (PER_SECOND * PAUSE) / 1000));
  if (credit > 0 && timer === undefined) releaseConsole();
  else timer ??= setTimeout(releaseConsole, PAUSE);
}
