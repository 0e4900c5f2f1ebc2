// Scrolling, and the drags that only a script can finish.

import { describe } from "./aria";
import { Refusal } from "./bridge";
import type { Point } from "./commands.gen";
import { boxOf, forgetLayout, isScroller, isShown } from "./layout";
import { elementOfHandle } from "./refs";
import { allElements, closest, elementAt } from "./tree";
import { begin, nextFrame } from "./waiting";

// An app that fills the window scrolls in a box of its own.
function mainScroller(): Element {
  const root = document.scrollingElement ?? document.documentElement;
  if (root.scrollHeight > innerHeight + 1 || root.scrollWidth > innerWidth + 1) return root;
  const area = (element: Element) => element.clientWidth * element.clientHeight;
  return (
    allElements()
      .filter(isScroller)
      .filter(isShown)
      .sort((a, b) => area(b) - area(a))[0] ?? root
  );
}

/** Returns whether anything moved. */
function scroll(handle: number, by: Point | null): boolean {
  const element = handle ? elementOfHandle(handle) : undefined;
  begin();
  if (element && !by) {
    const before = element.getBoundingClientRect();
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    const after = element.getBoundingClientRect();
    return after.top !== before.top || after.left !== before.left;
  }
  const scroller = element ? (closest(element, isScroller) ?? document.scrollingElement) : mainScroller();
  if (!scroller) throw new Refusal("invalid", `${element ? describe(element) : "the page"} does not scroll`);
  const [left, top] = [scroller.scrollLeft, scroller.scrollTop];
  scroller.scrollBy({ left: by?.x, top: by?.y, behavior: "instant" });
  return scroller.scrollLeft !== left || scroller.scrollTop !== top;
}

const draggableAt = (element: Element) => closest(element, (at) => at instanceof HTMLElement && at.draggable);

function isDraggable(handle: number): boolean {
  return draggableAt(elementOfHandle(handle)) !== null;
}

/** HTML drag and drop. WebKit starts one for synthetic motion but never drops it. Returns what went wrong. */
async function dragAndDrop(from: number, to: number): Promise<string> {
  const source = draggableAt(elementOfHandle(from));
  const destination = elementOfHandle(to);
  if (!source) return "it cannot be dragged";
  const dataTransfer = new DataTransfer();
  const centre = (element: Element) => {
    forgetLayout();
    const box = boxOf(element);
    return { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
  };
  const shared = (at: Element) => ({ bubbles: true, cancelable: true, composed: true, ...centre(at) });
  const fire = (type: string, target: Element, at = target) =>
    target.dispatchEvent(new DragEvent(type, { ...shared(at), dataTransfer }));

  begin();
  const grip = elementOfHandle(from);
  grip.dispatchEvent(
    new PointerEvent("pointerdown", { ...shared(grip), isPrimary: true, pointerType: "mouse", buttons: 1 }),
  );
  grip.dispatchEvent(new MouseEvent("mousedown", { ...shared(grip), buttons: 1 }));
  if (!fire("dragstart", source)) return "the page did not let the drag start";
  await nextFrame();
  destination.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { clientX, clientY } = centre(destination);
  const hit = elementAt(clientX, clientY);
  const over = closest(hit, (at) => at === destination) && hit ? hit : destination;
  fire("drag", source, destination);
  fire("dragenter", over, destination);
  fire("dragover", over, destination);
  await nextFrame();
  const accepted = !fire("dragover", over, destination);
  fire(accepted ? "drop" : "dragleave", over, destination);
  fire("dragend", source, destination);
  return accepted ? "" : `${describe(destination)} did not accept the drop`;
}

export const commands = { scroll, isDraggable, dragAndDrop, viewport: () => ({ x: innerWidth, y: innerHeight }) };
