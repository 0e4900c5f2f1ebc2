import { BellOff, CircleAlert } from "lucide-react";
import { api, attempt, useEvent, useQuery } from "../bridge";
import type { ThreadProps } from "../shell/features";
import { focusComposer } from "../shell/state";
import { Button, Chip, count, Menu, toast } from "../ui";

const mostListed = 8;

export function ErrorChip({ thread: { id } }: ThreadProps) {
  const { data: errors = [], reload } = useQuery(() => api.pageErrors.pending(id), [id]);
  useEvent("pageerrors.changed", (threadId) => threadId === id && reload());
  if (errors.length === 0) return null;
  const list = errors.slice(0, mostListed).map(({ label, count: times }) => (times > 1 ? `${label} ×${times}` : label));
  const add = () => {
    focusComposer();
    void attempt(api.pageErrors.attach(id));
  };
  const mute = (label: string) =>
    attempt(api.pageErrors.mute(id, label, true).then(() => toast("Muted. The Context tab can undo that.")));
  return (
    <div role="status" title={list.join("\n")}>
      <Chip
        icon={CircleAlert}
        tone="error"
        label={`${count(errors.length, "new error")} in the browser`}
        removeLabel="Dismiss the errors"
        onRemove={() => attempt(api.pageErrors.dismiss(id))}
      >
        <Button variant="link" onClick={add}>
          Add to message
        </Button>
        <Menu
          trigger={
            <button type="button" className="chip-remove" aria-label="Mute an error" title="Mute an error">
              <BellOff aria-hidden />
            </button>
          }
          items={[
            { heading: "Mute in this project" },
            ...errors.map(({ label }) => ({ label, onSelect: () => mute(label) })),
          ]}
        />
      </Chip>
    </div>
  );
}
