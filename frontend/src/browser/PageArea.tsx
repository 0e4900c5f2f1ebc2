import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import { api, attempt } from "../bridge";
import type { panes } from "../bridge/api.gen";
import { useOverlayOpen } from "../ui";
import { plainLens, useLens } from "./state";

let placements = Date.now();

/** Calls can overtake each other, so each carries its place in the order. */
function place(placement: Omit<panes.Placement, "order">) {
  void attempt(api.browser.place({ ...placement, order: ++placements }));
}

/** The room that the native view lies over. While a menu or dialog needs that room, a picture stands in for the view. */
export function PageArea({ view }: { view: panes.View }) {
  const { threadId } = view;
  const fixed = view.viewport.X > 0;
  const area = useRef<HTMLDivElement>(null);
  const lens = useLens(threadId);
  // A size that an agent has fixed outranks the person's width and zoom until they reset it.
  const { width, height, zoom } = fixed ? plainLens : lens;
  const standIn = useStandIn(view, useCovered(area));
  const parked = standIn !== undefined;

  useLayoutEffect(() => {
    const element = area.current;
    if (!element) return;
    const follow = () => {
      const box = element.getBoundingClientRect();
      const [left, top, right, bottom] = [box.left, box.top, box.right, box.bottom].map(Math.round) as Four;
      // A page wider than the panel is scaled to fit. It rounds its width down, and its breakpoints are widths.
      const scale = width && right - left !== width ? (right - left) / (width + 0.05) : zoom;
      place({ threadId, left, top, right, bottom, zoom: scale, hidden: parked });
    };
    // The area also moves without changing size: with the window, and when it is centred in a wider panel.
    const observer = new ResizeObserver(follow);
    for (const watched of [element, element.parentElement, document.body]) if (watched) observer.observe(watched);
    return () => observer.disconnect();
  }, [threadId, width, zoom, parked]);

  useLayoutEffect(() => () => place({ threadId: "", left: 0, top: 0, right: 0, bottom: 0, zoom: 1, hidden: true }), []);

  const size = height
    ? {
        flex: "none",
        alignSelf: "start",
        width: `min(${width}px, 100cqw, 100cqh * ${width / height})`,
        aspectRatio: width / height,
      }
    : { maxWidth: width || undefined };
  return (
    <div className="page-stage">
      <div ref={area} className="page-area" data-testid="page-area" style={size}>
        {/* The area grows when a bar above it closes under a dialog. The page's own colour fills what is new. */}
        {standIn && <img src={standIn.src} alt="The page" style={{ background: fixed ? undefined : standIn.colour }} />}
      </div>
    </div>
  );
}

type Four = [number, number, number, number];

function useCovered(area: RefObject<HTMLElement | null>): boolean {
  const open = useOverlayOpen();
  const [covered, setCovered] = useState(false);
  useLayoutEffect(() => {
    if (!open) return setCovered(false);
    const look = () => {
      const own = area.current?.getBoundingClientRect();
      const boxes = [...document.querySelectorAll(".menu, .scrim")].map((overlay) => overlay.getBoundingClientRect());
      const overlaps = (box: DOMRect) =>
        own && box.left < own.right && box.right > own.left && box.top < own.bottom && box.bottom > own.top;
      if (boxes.some(overlaps)) setCovered(true);
    };
    // A menu is positioned after it is mounted.
    const observer = new MutationObserver(look);
    observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ["style"] });
    look();
    return () => observer.disconnect();
  }, [open, area]);
  return covered;
}

interface StandIn {
  src: string;
  colour: string | undefined;
}

function bottomLeftColour(image: HTMLImageElement): string | undefined {
  const pixel = Object.assign(document.createElement("canvas"), { width: 1, height: 1 }).getContext("2d");
  pixel?.drawImage(image, 0, 1 - image.naturalHeight);
  return pixel ? `rgb(${pixel.getImageData(0, 0, 1, 1).data.slice(0, 3).join()})` : undefined;
}

/** Gives a decoded picture of the page while it is wanted, or null for a page that cannot be pictured. */
function useStandIn({ threadId, url, title, loading }: panes.View, wanted: boolean): StandIn | null | undefined {
  const [picture, setPicture] = useState<StandIn | null>();
  const covered = useRef(false);
  useEffect(() => {
    // The last frame comes at once, however busy the page is. One that moves on behind a dialog is pictured anew.
    const fresh = covered.current;
    covered.current = wanted;
    if (!wanted) return setPicture(undefined);
    let current = true;
    const take = async () => {
      const image = new Image();
      image.src = await api.browser.standIn(threadId, fresh);
      await image.decode();
      return { src: image.src, colour: bottomLeftColour(image) };
    };
    void take()
      .catch(() => null)
      .then(
        (taken) => covered.current && setPicture((shown) => (current ? (taken ?? shown ?? null) : (shown ?? taken))),
      );
    return () => {
      current = false;
    };
  }, [threadId, wanted, url, title, loading]);
  return picture;
}
