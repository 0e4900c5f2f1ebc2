import "./beforeafter.css";
import { Equal, ImageOff } from "lucide-react";
import { useState } from "react";
import { type CardProps, defineFeature } from "../shell/features";
import { Button, Card, count } from "../ui";
import { Thumbnail } from "./Picture";
import { type Mode, Viewer } from "./Viewer";

function BeforeAndAfter({ payload: comparison }: CardProps<"before-after">) {
  const [mode, setMode] = useState<Mode>();
  const changed = comparison.regions?.length ?? 0;
  if (changed === 0) {
    return (
      <p className="hstack muted">
        {comparison.problem ? <ImageOff aria-hidden /> : <Equal aria-hidden />}
        {comparison.problem
          ? `No picture after the turn: ${comparison.problem}`
          : ["No visible change", comparison.note].filter(Boolean).join(". ")}
      </p>
    );
  }
  return (
    <Card
      title="Before and after"
      detail={`${count(changed, "region")} changed`}
      actions={
        <span className="comparison-modes">
          <Button variant="link" onClick={() => setMode("Slider")}>
            Slider
          </Button>
          ·
          <Button variant="link" onClick={() => setMode("Difference")}>
            Difference
          </Button>
        </span>
      }
    >
      <button
        type="button"
        className="comparison-pair"
        aria-label="Open side by side"
        onClick={() => setMode("Side by side")}
      >
        <Thumbnail comparison={comparison} which="before" />
        <Thumbnail comparison={comparison} which="after" outlined />
      </button>
      {comparison.note && <p className="muted small">{comparison.note}</p>}
      {mode && <Viewer comparison={comparison} first={mode} onClose={() => setMode(undefined)} />}
    </Card>
  );
}

export default defineFeature({ cards: { "before-after": BeforeAndAfter } });
