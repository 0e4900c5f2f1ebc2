import { api, attempt } from "../bridge";
import type { ThreadProps } from "../shell/features";
import { Button, Card, Switch } from "../ui";
import { useWorkbench } from "./state";

/** The replay under way, with the gates ahead of it. It stands beside the conversation, where gates ask. */
export function ReplayProgress({ thread }: ThreadProps) {
  const view = useWorkbench(thread.id);
  const progress = view?.replaying;
  if (!progress || (view.mending && progress.gates.length === 0)) return null;
  const stop = (
    <Button size="small" onClick={() => attempt(api.journeys.interrupt(thread.id))}>
      Stop replay
    </Button>
  );
  return (
    <Card className="journey-progress" title={`Replaying ${progress.name}`} actions={stop}>
      <p className="muted small truncate">
        {progress.step > 0 ? `Step ${progress.step} of ${progress.steps}, ${progress.text}` : "Starting"}
      </p>
      {progress.gates.map((gate) => (
        <Switch
          key={gate.at}
          label={`Pause before step ${gate.at}, ${gate.step}`}
          checked={!gate.waived}
          onChange={(pause) => attempt(api.journeys.waive(thread.id, gate.at, !pause))}
        />
      ))}
    </Card>
  );
}
