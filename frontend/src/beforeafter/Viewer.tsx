import { type CSSProperties, useState } from "react";
import type { pictures } from "../bridge/api.gen";
import { Button, Dialog, Switch } from "../ui";
import { Picture } from "./Picture";

const modes = ["Side by side", "Slider", "Difference"] as const;
export type Mode = (typeof modes)[number];

export function Viewer(props: { comparison: pictures.Comparison; first: Mode; onClose(): void }) {
  const { comparison, first, onClose } = props;
  const { width = 1, height = 1, scale = 1 } = comparison;
  const [mode, setMode] = useState(first);
  const [outlined, setOutlined] = useState(true);
  const [split, setSplit] = useState(50);
  const sizes = { "--full-width": `${width / scale}px`, "--ratio": width / height, "--split": `${split}%` };
  return (
    <Dialog title="Before and after" size="full" onClose={onClose}>
      <div className="hstack">
        {modes.map((each) => (
          <Button
            key={each}
            variant={each === mode ? "default" : "quiet"}
            aria-pressed={each === mode}
            onClick={() => setMode(each)}
          >
            {each}
          </Button>
        ))}
        <span className="grow truncate muted mono">{comparison.url}</span>
        <Switch label="Outline changes" checked={outlined} onChange={setOutlined} />
      </div>
      <div className="comparison-stage" style={sizes as CSSProperties}>
        {mode === "Side by side" && (
          <>
            <figure>
              <figcaption>Before</figcaption>
              <Picture comparison={comparison} which="before" />
            </figure>
            <figure>
              <figcaption>After</figcaption>
              <Picture comparison={comparison} which="after" outlined={outlined} />
            </figure>
          </>
        )}
        {mode === "Slider" && (
          <figure>
            <figcaption>
              <span>Before</span>
              <span>After</span>
            </figcaption>
            <div className="comparison-slider">
              <Picture comparison={comparison} which="after" outlined={outlined} />
              <Picture comparison={comparison} which="before" />
              <input
                type="range"
                aria-label="Divider"
                value={split}
                step={0.5}
                onChange={(event) => setSplit(event.target.valueAsNumber)}
              />
              <span className="comparison-divider" />
            </div>
          </figure>
        )}
        {mode === "Difference" && (
          <figure>
            <figcaption>The pixels that changed</figcaption>
            <Picture comparison={comparison} which="difference" outlined={outlined} />
          </figure>
        )}
      </div>
    </Dialog>
  );
}
