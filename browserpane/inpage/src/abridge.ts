// Go keeps the lines that it was last sent, so of a large page only those that differ need to travel.
import type { Line, Outline } from "./commands.gen";

let last = { reading: 0, lines: [] as Line[] };

const alike = (a: Line, b: Line | undefined) =>
  a.n === b?.n &&
  a.e === b?.e &&
  a.r === b?.r &&
  a.d === b.d &&
  a.i === b.i &&
  a.s === b.s &&
  a.v === b.v &&
  a.f === b.f;

/** Replaces each run of lines that are as in the reading that Go holds with one line that points there. */
export function abridge(lines: Line[], held: number): Pick<Outline, "lines" | "reading"> {
  const before = held === last.reading ? last.lines : [];
  last = { reading: 1 + Math.floor(Math.random() * 2 ** 40), lines };
  // Lines above a change keep their place, and those below it all move alike.
  const shift = before.length - lines.length;
  const sent: Line[] = [];
  let run: { from: number; count: number } | undefined;
  lines.forEach((line, i) => {
    if (run && alike(line, before[run.from + run.count])) {
      run.count++;
      return;
    }
    const from = [i, i + shift].find((at) => alike(line, before[at]));
    run = from === undefined ? undefined : { from, count: 1 };
    sent.push(run ? { d: 0, r: "", same: run } : line);
  });
  return { lines: sent, reading: last.reading };
}
