// HTML drag and drop, by script: WebKit starts one for synthetic motion, but never drops it.
import { describe } from "./aria";
import type { Dropped, Point, Upload } from "./commands.gen";
import { boxOf, forgetLayout } from "./layout";
import { elementOfHandle } from "./refs";
import { closest, contains, elementAt, selectAll } from "./tree";
import { transferOf } from "./uploads";
import { begin, nextFrame } from "./waiting";

/** Libraries ignore a dragover that follows another too closely. A browser repeats it about this often. */
const DRAGOVER_MS = 50;

function pointOn(element: Element, offset?: Point | null): Point {
  forgetLayout();
  const { left, top, width, height } = boxOf(element);
  return { x: left + (offset?.x ?? width / 2), y: top + (offset?.y ?? height / 2) };
}

function fire(type: string, target: Element, at: Point, dataTransfer: DataTransfer): boolean {
  const place = { clientX: at.x, clientY: at.y, screenX: at.x, screenY: at.y, view: window };
  return target.dispatchEvent(
    new DragEvent(type, { ...place, bubbles: true, cancelable: true, composed: true, dataTransfer }),
  );
}

/** Holds a drag over a point, and drops it if the page accepts it. What is under the point may change meanwhile. */
async function dropAt(at: Point, destination: Element, transfer: DataTransfer, source?: Element): Promise<boolean> {
  let over: Element | undefined;
  let accepted = false;
  for (let round = 0; round < 3; round++) {
    if (round) await new Promise((resolve) => setTimeout(resolve, DRAGOVER_MS));
    const hit = elementAt(at.x, at.y);
    const next = hit && (round || contains(destination, hit)) ? hit : destination;
    if (source) fire("drag", source, at, transfer);
    if (next !== over) fire("dragenter", next, at, transfer);
    if (over && next !== over) fire("dragleave", over, at, transfer);
    over = next;
    accepted = !fire("dragover", over, at, transfer);
  }
  const taken = !fire(accepted ? "drop" : "dragleave", over ?? destination, at, transfer);
  return accepted && (taken || !!source);
}

/** Call it while the pointer is down: libraries make an element draggable only then. */
async function dragAndDrop(from: number, grip: Point | null, to: number, drop: Point | null): Promise<Dropped> {
  const source = closest(elementOfHandle(from), (at) => at instanceof HTMLElement && at.draggable);
  if (!source) return {};
  if (!to) return { started: true, problem: "HTML drag and drop works within one frame only" };
  const destination = elementOfHandle(to);
  const transfer = new DataTransfer();
  if (source instanceof HTMLAnchorElement) transfer.setData("text/uri-list", source.href);
  const start = pointOn(elementOfHandle(from), grip);
  // A page that drags a link or a picture by the pointer cancels this.
  if (!fire("dragstart", source, start, transfer)) return {};
  await nextFrame();
  if (!drop) destination.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const end = pointOn(destination, drop);
  // Lists put an item after a row only once the pointer has passed the row's middle.
  if (!drop) for (const axis of ["x", "y"] as const) end[axis] += 2 * Math.sign(Math.trunc(end[axis] - start[axis]));
  const name = describe(destination);
  const accepted = await dropAt(end, destination, transfer, source);
  fire("dragend", source, end, transfer);
  return { started: true, problem: accepted ? undefined : `${name} did not accept the drop` };
}

async function dropFiles(handle: number, files: Upload[]): Promise<boolean> {
  const zone = elementOfHandle(handle);
  begin();
  return dropAt(pointOn(zone), zone, transferOf(files));
}

let before = "";

/** Reports whether what a drag could change differs from the last call. A canvas always may. */
function dragChanged(from: number, to: number): boolean {
  const placeOf = (handle: number) => {
    try {
      const element = elementOfHandle(handle);
      const { left, top, width, height } = boxOf(element);
      const drawn = element.matches("canvas") || element.querySelector("canvas") ? Math.random() : element.outerHTML;
      return [left + scrollX, top + scrollY, width, height, element.scrollLeft, element.scrollTop, drawn];
    } catch {
      return "gone";
    }
  };
  const values = selectAll<HTMLInputElement>(document, "input").map((input) => input.value);
  const { textContent } = document.documentElement;
  const earlier = before;
  before = JSON.stringify([placeOf(from), placeOf(to), values, textContent, selectAll(document, "*").length]);
  return before !== earlier;
}

export const commands = { dragAndDrop, dropFiles, dragChanged };
