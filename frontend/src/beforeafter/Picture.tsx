import { pictureUrl } from "../bridge";
import type { pictures } from "../bridge/api.gen";

interface PictureProps {
  comparison: pictures.Comparison;
  which: "before" | "after" | "difference";
  outlined?: boolean;
}

const names = { before: "Before", after: "After", difference: "Difference" };

export function Picture({ comparison, which, outlined }: PictureProps) {
  const { width = 1, height = 1, regions = [] } = comparison;
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  return (
    <span className="compared" style={{ aspectRatio: width / height }}>
      <img src={pictureUrl(comparison[which] ?? "")} alt={names[which]} draggable={false} />
      {outlined &&
        regions.map(({ x, y, width: w, height: h }) => (
          <span
            key={`${x},${y}`}
            className="changed-region"
            data-testid="changed-region"
            style={{ left: share(x, width), top: share(y, height), width: share(w, width), height: share(h, height) }}
          />
        ))}
    </span>
  );
}

const thumbnailShape = 16 / 10;

/** The band of a tall picture that holds its changes, or begins with the first if it cannot hold them all. */
export function Thumbnail(props: PictureProps) {
  const { width = 1, height = 1, regions = [] } = props.comparison;
  const band = Math.min(height, width / thumbnailShape);
  const first = Math.min(...regions.map(({ y }) => y));
  const last = Math.max(...regions.map(({ y, height }) => y + height));
  const margin = band / 12;
  const top = Math.max(0, Math.min(last + margin - band, first - margin, height - band));
  return (
    <span className="comparison-thumbnail" style={{ aspectRatio: width / band }}>
      <span style={{ translate: `0 ${(-100 * top) / height}%` }}>
        <Picture {...props} />
      </span>
    </span>
  );
}
