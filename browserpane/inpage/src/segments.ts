// Fields that are drawn in parts: a date as day, month and year, or a code as one box for each character.
import { nameOf, rawValueOf } from "./aria";
import { Refusal } from "./bridge";
import type { Segment } from "./commands.gen";
import { elementOfHandle, handleOf } from "./refs";
import { fold } from "./text";
import { descendants } from "./tree";

const isBox = (element: Element) => element.matches("input:is([maxlength='1'], [size='1'])");

/** Empty unless the parts are all the fields that the element holds. */
export function segmentsOf(element: Element): Element[] {
  const fields = descendants(element).filter((at) =>
    at.matches("[role=spinbutton], input:not([type=hidden], [aria-hidden=true], [tabindex='-1']), select, textarea"),
  );
  const alike = fields.every(isBox) || fields.every((at) => at.matches("[role=spinbutton]:not(input)"));
  return alike && fields.length > 1 ? fields : [];
}

const UNITS = ["year", "month", "day", "hour", "minute", "second"];
const ISO = /^\d{4}-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d)?)?)?$/;

/** The value's parts, in the field's own order. An ISO date fits any order. */
function partsOf(value: string, segments: Element[]): string[] {
  if (segments.every(isBox)) return [...value.replace(/[\s-]/g, "")];
  const parts = value.replace(/(?<=\d)T(?=\d)/, " ").match(/\d+|\p{L}+/gu) ?? [];
  const units = segments.map((segment) => {
    const says = fold(`${segment.getAttribute("data-type")} ${segment.getAttribute("aria-label") ?? nameOf(segment)}`);
    return /dayperiod|meridiem/.test(says) ? -1 : UNITS.findIndex((unit) => says.includes(unit));
  });
  return ISO.test(value) && !units.includes(-1) ? units.flatMap((unit) => parts[unit] ?? []) : parts;
}

function segments(handle: number, value: string): Segment[] {
  const all = segmentsOf(elementOfHandle(handle));
  const parts = value ? partsOf(value, all) : all.map(() => "");
  if (parts.length !== all.length) {
    const names = all.every(isBox) ? "characters" : `parts (${all.map(nameOf).join(", ")})`;
    throw new Refusal("invalid", `it takes ${all.length} ${names}, and the value has ${parts.length}`);
  }
  return all.map((segment, at) => {
    const text = parts[at] ?? "";
    const held = [segment.getAttribute("aria-valuenow"), isBox(segment) ? rawValueOf(segment) : segment.textContent];
    const same = (has?: string | null) => !!has && (fold(has) === fold(text) || Number(has) === Number(text));
    return {
      handle: handleOf(segment),
      text,
      holds: text ? held.some(same) : !held.some((has) => /\d/.test(has ?? "")),
    };
  });
}

export const commands = { segments };
