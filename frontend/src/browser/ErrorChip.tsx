import { CircleAlert } from "lucide-react";
import { api, attempt, useEvent, useQuery } from "../bridge";
import type { ThreadProps } from "../shell/features";
import { focusComposer } from "../shell/state";
import { Button, Chip, count } from "../ui";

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
      </Chip>
    </div>
  );
}
