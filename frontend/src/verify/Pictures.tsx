import { useState } from "react";
import { pictureUrl } from "../bridge";
import type { afterturn } from "../bridge/api.gen";
import { closeDialog, openDialog } from "../shell/dialogs";
import { Dialog } from "../ui";

interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

const cropShape = 5 / 2;
const cropMargin = 24;
const narrowestCrop = 300;

/** The part of a page around a box, or its top if there is none. */
function cropAround(box: Area | undefined, page: Area): Area {
  const wanted = box
    ? Math.max(narrowestCrop, box.width + 2 * cropMargin, (box.height + 2 * cropMargin) * cropShape)
    : page.width;
  const width = Math.min(page.width, wanted);
  const height = width / cropShape;
  if (!box) return { x: 0, y: 0, width, height };
  const x = Math.min(box.x + (box.width - width) / 2, page.width - width);
  const y = box.y - Math.max(cropMargin, (height - box.height) / 2);
  return { x: Math.max(0, x), y: Math.max(0, y), width, height };
}

/** Where an area lies in a frame, as CSS. */
function placed(area: Area, frame: Area) {
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  return {
    left: share(area.x - frame.x, frame.width),
    top: share(area.y - frame.y, frame.height),
    width: share(area.width, frame.width),
    height: share(area.height, frame.height),
  };
}

function reveal(outline: HTMLElement | null) {
  // Both pictures must have their height by then.
  requestAnimationFrame(() => outline?.scrollIntoView({ block: "center" }));
}

function Shot({ finding, which, whole }: { finding: afterturn.Finding; which: "Before" | "After"; whole?: boolean }) {
  const [page, setPage] = useState<Area>();
  const name = which === "Before" ? finding.beforePicture : finding.afterPicture;
  if (!name) return null;
  const [x = 0, y = 0, width = 0, height = 0] = finding.box ?? [];
  const box = finding.box && { x, y, width, height };
  const frame = page && (whole ? page : cropAround(box, page));
  // A box is in CSS pixels, and a picture in the screen's.
  const measure = ({ naturalWidth, naturalHeight }: HTMLImageElement) =>
    setPage({ x: 0, y: 0, width: naturalWidth / devicePixelRatio, height: naturalHeight / devicePixelRatio });
  return (
    <span className="shot" data-caption={which}>
      <span className="shot-frame" style={{ aspectRatio: frame ? frame.width / frame.height : cropShape }}>
        <img
          src={pictureUrl(name)}
          alt={which}
          draggable={false}
          style={page && frame ? placed(page, frame) : { opacity: 0 }}
          onLoad={(event) => measure(event.currentTarget)}
        />
        {which === "After" && box && frame && (
          <span ref={whole ? reveal : undefined} className="changed-region" style={placed(box, frame)} />
        )}
      </span>
    </span>
  );
}

/** Before and after, cut to where the finding is. A click opens the whole page. */
export function Pictures({ finding }: { finding: afterturn.Finding }) {
  // Two pictures that are the same say nothing, unless a box points at something in them.
  if (!finding.afterPicture || (finding.afterPicture === finding.beforePicture && !finding.box)) return null;
  const pair = (whole: boolean) => (
    <>
      <Shot finding={finding} which="Before" whole={whole} />
      <Shot finding={finding} which="After" whole={whole} />
    </>
  );
  const wholePage = (
    <Dialog title="Before and after" description={finding.message} size="full" onClose={closeDialog}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit does not make a scrolling box focusable */}
      <section className="whole-pages" aria-label="The whole page" tabIndex={0}>
        {pair(true)}
      </section>
    </Dialog>
  );
  return (
    <button
      type="button"
      className="comparison-pair"
      aria-label="Open the whole page"
      title="Open the whole page"
      onClick={() => openDialog(wholePage)}
    >
      {pair(false)}
    </button>
  );
}
