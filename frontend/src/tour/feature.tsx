import "./tour.css";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { api, attempt, useEvent, useQuery } from "../bridge";
import { togglePicking } from "../browser/state";
import { showChanges, useTurns } from "../changes/state";
import { defineFeature, type ThreadProps } from "../shell/features";
import { showTool } from "../shell/state";
import { Button, Card, IconButton } from "../ui";

function Tour({ thread }: ThreadProps) {
  const { data: step, reload } = useQuery(() => api.tour.step(thread.id), [thread.id]);
  const go = (next: string) => attempt(api.tour.setStep(thread.id, next));
  useEvent("tour.changed", reload);
  return step ? <Step thread={thread} stored={step} go={go} /> : null;
}

interface Stop {
  title: string;
  text: string;
  action?: ReactNode;
}

function Step({ thread, stored, go }: ThreadProps & { stored: string; go(step: string): Promise<void> }) {
  const turn = useTurns(thread.id)?.findLast(({ files }) => files.some(({ path }) => path === "fees.json"));
  const step = stored === "break" && turn ? "evidence" : stored;
  useEvent("browser.picked", (picked) => picked === thread.id && step === "point" && go("break"));
  const busy = thread.status !== "idle";
  const button = (label: string, act: () => unknown, disabled = false) => (
    <Button size="small" variant="primary" disabled={disabled} onClick={act}>
      {label}
    </Button>
  );
  const point = () => {
    showTool("browser");
    togglePicking(thread.id);
  };
  const breakIt = () => attempt(api.tour.break(thread.id));
  const review = () => {
    if (turn) showChanges(thread.id, turn.number);
    return go("undo");
  };
  const stops: Record<string, Stop> = {
    point: {
      title: "Point",
      text: "Click anything in the shop, such as a price. It goes into your message, so you need not describe it.",
      action: button("Start pointing", point, !thread.url),
    },
    break: {
      title: "Break",
      text: "An agent would get that chip. For now Porthole plays the agent: it is asked for a 50-cent fee, and slips.",
      action: button("Make the edit", breakIt, busy),
    },
    evidence: {
      title: "Evidence",
      text: busy
        ? "Porthole is replaying the shop's journeys, as it can after every turn."
        : "The card above says which journeys still pass, and what a failed one saw. An agent would be sent that to fix.",
      action: button("Show the change", review, busy),
    },
    undo: { title: "Undo", text: "The fee is 500 cents, not 50. Press Undo, on the card or above the diff." },
  };
  const done = step === "undo" && turn?.undone;
  const { title, text, action } = done
    ? {
        title: "That is the loop",
        text: "The shop is as it was. Now ask an agent for a change of your own, and commit it from the Changes tab.",
        action: button("Finish", () => go("")),
      }
    : (stops[step] ?? { title: "", text: "" });
  const names = Object.keys(stops);
  const actions = (
    <>
      {action}
      {!done && <IconButton icon={X} label="End the tour" onClick={() => go("")} />}
    </>
  );
  return (
    <Card
      label="Tour"
      title={title}
      detail={!done && `${names.indexOf(step) + 1} of ${names.length}`}
      className="tour"
      actions={actions}
    >
      <p className="muted small">{text}</p>
    </Card>
  );
}

export default defineFeature({ aboveComposer: [{ order: -5, component: Tour }] });
