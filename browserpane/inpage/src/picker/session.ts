import { emit } from "../bridge";
import type { Box } from "../commands.gen";
import { idOfFrame } from "../frames";
import { boxOf } from "../layout";
import { isFrame } from "../tree";
import { elementsOf } from "./area";
import { detailsOf, originOf } from "./details";
import { boxedAfter, boxedBefore, boxedChildren, boxedParent, boxedSibling, elementUnder, scrollFrom } from "./hit";
import { freezeHover } from "./hover";
import { Overlay } from "./overlay";

/** A press that slips by less than this, in either direction, is still a click. */
const smallestArea = 12;

/** One frame's part in a round of picking. */
export class Session {
  private readonly thaw = freezeHover();
  private readonly overlay = new Overlay();
  private readonly chosen: Element[] = [];
  private current: Element | undefined;
  private label = "";
  /** Counts the elements that have been current, so that a label that comes late is not put on the next one. */
  private serial = 0;
  /** The way back down, after walking to parents. */
  private descent: Element[] = [];
  private pointer = { x: -1, y: -1 };
  /** How many picks wait for their picture, which must not show the outline. */
  private posing = 0;
  private frame = 0;
  /** Where the button went down, and the area from there to the pointer. */
  private corner: { x: number; y: number } | undefined;
  private area: Box | undefined;
  private readonly areas: boolean;

  constructor(areas: boolean) {
    this.areas = areas;
    this.paint();
  }

  end(): void {
    cancelAnimationFrame(this.frame);
    this.overlay.remove();
    this.thaw();
  }

  // Each frame, since the element may scroll or move.
  private paint = () => {
    this.draw();
    this.frame = requestAnimationFrame(this.paint);
  };

  private draw(): void {
    const box = this.area ?? (this.current?.isConnected ? boxOf(this.current) : undefined);
    this.overlay.draw(this.posing === 0 ? box : undefined, this.area ? "area" : this.label);
  }

  private select(element: Element | undefined): void {
    if (element === this.current) return;
    this.current = element;
    this.label = element?.localName ?? "";
    this.serial++;
    this.draw();
    if (element) emit("pick.hover", { serial: this.serial, ...originOf(element) });
  }

  name(serial: number, label: string): void {
    if (serial === this.serial) this.label = label;
  }

  press(x: number, y: number): void {
    if (this.areas) this.corner = { x, y };
  }

  release(more: boolean): void {
    const { area } = this;
    this.corner = this.area = undefined;
    if (!area) {
      this.choose(more);
      return;
    }
    this.posing++;
    this.draw();
    emit("pick.area", area);
  }

  elementsIn(area: Box) {
    return elementsOf(area, this.overlay.host);
  }

  point(x: number, y: number): void {
    if (this.corner) {
      const [toX, toY] = [Math.max(0, Math.min(x, innerWidth)), Math.max(0, Math.min(y, innerHeight))];
      const [width, height] = [Math.abs(toX - this.corner.x), Math.abs(toY - this.corner.y)];
      const area = { x: Math.min(toX, this.corner.x), y: Math.min(toY, this.corner.y), width, height };
      this.area = Math.min(width, height) >= smallestArea ? area : undefined;
      if (this.area) return;
    }
    // A hand at rest trembles, which must not undo a walk with the keys.
    const slack = this.descent.length > 0 ? 4 : 0;
    if (this.current && Math.hypot(x - this.pointer.x, y - this.pointer.y) <= slack) return;
    this.pointer = { x, y };
    this.descent = [];
    const element = elementUnder(x, y, this.overlay.host);
    const inner = element && isFrame(element) && idOfFrame(element) ? element : undefined;
    this.overlay.openFor(inner);
    this.select(element);
  }

  /** Another frame has the pointer. */
  leave(): void {
    this.select(undefined);
  }

  wheel({ clientX, clientY, deltaX, deltaY }: WheelEvent): void {
    scrollFrom(elementUnder(clientX, clientY, this.overlay.host) ?? document.documentElement, deltaX, deltaY);
    this.pointer.x = -1;
    this.point(clientX, clientY);
  }

  key(key: string, shift: boolean): void {
    if (key === "Enter") this.choose(shift);
    else this.walk(key, shift);
  }

  private walk(key: string, shift: boolean): void {
    const from = this.current;
    const { host } = this.overlay;
    let next: Element | null | undefined;
    if (!from) {
      next = document.activeElement;
    } else if (key === "Tab") {
      next = shift ? boxedBefore(from, host) : boxedAfter(from, host);
      this.descent = [];
    } else if (key === "ArrowUp") {
      next = boxedParent(from);
      if (next) this.descent.push(from);
    } else if (key === "ArrowDown") {
      next = this.descent.pop() ?? boxedChildren(from, host)[0];
    } else {
      next = boxedSibling(from, key === "ArrowLeft" ? -1 : 1, host);
      this.descent = [];
    }
    if (!next) return;
    const { top, bottom } = next.getBoundingClientRect();
    if (bottom <= 0 || top >= innerHeight) next.scrollIntoView({ block: "nearest", behavior: "instant" });
    this.select(next);
  }

  choose(more: boolean): void {
    if (!this.current?.isConnected) return;
    if (this.chosen.includes(this.current)) {
      if (!more) emit("pick.stop");
      return;
    }
    this.posing++;
    this.draw();
    emit("pick.chosen", { index: this.chosen.push(this.current) - 1, more });
  }

  details(index: number) {
    const element = this.chosen[index];
    return element ? detailsOf(element) : null;
  }

  pictured(): void {
    this.posing--;
  }
}
