import type { Box } from "../commands.gen";
import { boxOf, zoomOf } from "../layout";

const accent = "#4cc2c4";
const gap = 3;

function box(style: string, ...children: Node[]): HTMLElement {
  const element = document.createElement("div");
  // A content security policy forbids style sheets and attributes, but not this.
  element.style.cssText = `all: initial; display: block; box-sizing: border-box; ${style}`;
  element.append(...children);
  return element;
}

/** Draws the outline, and shields the page from the pointer so that nothing in it turns :hover. */
export class Overlay {
  readonly host = box("display: contents");
  private readonly outline = box(
    `position: fixed; pointer-events: none; border: 2px solid ${accent}; border-radius: 6px; background: ${accent}14`,
  );
  private readonly name = box(
    "font: inherit; color: #e8eaed; overflow: hidden; text-overflow: ellipsis; white-space: pre",
  );
  private readonly size = box("font: inherit; color: #9aa1ad; white-space: pre");
  private readonly label = box(
    `position: fixed; pointer-events: none; gap: 8px; max-width: calc(100vw - 8px); padding: 3px 8px;
     border-radius: 6px; background: #171a21; box-shadow: 0 0 0 1px #ffffff26; font: 12px/16px monospace`,
    this.name,
    this.size,
  );
  private readonly drawing = box("", this.outline, this.label);
  private readonly shield = box(
    "position: fixed; inset: 0; z-index: 2147483647; cursor: crosshair; pointer-events: auto",
  );
  private readonly layer = box(
    "position: fixed; z-index: 2147483647",
    this.shield,
    box("position: fixed; z-index: 2147483647", this.drawing),
  );

  constructor() {
    this.layer.popover = "manual";
    this.host.attachShadow({ mode: "closed" }).append(this.layer);
    // A press outside an open popover dismisses it before any listener can object, so the shield goes inside.
    const popover = [...document.querySelectorAll(":popover-open:not([popover=manual])")].at(-1);
    (popover ?? document.documentElement).append(this.host);
    this.layer.style.zoom = String(1 / zoomOf(this.host));
    this.layer.showPopover();
    this.draw(undefined, "");
  }

  draw(around: Box | undefined, name: string): void {
    this.outline.style.display = around ? "block" : "none";
    this.label.style.display = around ? "flex" : "none";
    if (!around) return;
    const { x: left, y: top, width, height } = around;
    Object.assign(this.outline.style, {
      left: `${left - gap}px`,
      top: `${top - gap}px`,
      width: `${width + 2 * gap}px`,
      height: `${height + 2 * gap}px`,
    });
    const size = `${Math.round(width)} × ${Math.round(height)}`;
    if (this.name.textContent !== name) this.name.textContent = name;
    if (this.size.textContent !== size) this.size.textContent = size;
    const { offsetWidth, offsetHeight } = this.label;
    const below = top + height + 2 * gap;
    const y = below + offsetHeight < innerHeight ? below : Math.max(gap, top - 2 * gap - offsetHeight);
    this.label.style.top = `${y}px`;
    this.label.style.left = `${Math.max(gap, Math.min(left - gap, innerWidth - offsetWidth - gap))}px`;
  }

  /** Lets the pointer through to a frame, whose own picker takes over. */
  openFor(frame: Element | undefined): void {
    if (!frame) {
      this.shield.style.clipPath = "";
      return;
    }
    const { left, top, width, height } = boxOf(frame);
    const hole = `M${left} ${top}h${width}v${height}h${-width}z`;
    this.shield.style.clipPath = `path(evenodd, "M0 0H${innerWidth}V${innerHeight}H0z${hole}")`;
  }

  remove(): void {
    this.host.remove();
  }
}
