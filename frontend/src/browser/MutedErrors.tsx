import { BellOff } from "lucide-react";
import { api, attempt, useEvent, useQuery } from "../bridge";
import type { ThreadProps } from "../shell/features";
import { Button, Row, Section } from "../ui";

export function MutedErrors({ thread: { id } }: ThreadProps) {
  const { data: muted = [], reload } = useQuery(() => api.pageErrors.muted(id), [id]);
  useEvent("pageerrors.changed", (threadId) => threadId === id && reload());
  if (muted.length === 0) return null;
  return (
    <Section
      title="Muted errors"
      description="They are not offered for your message. Agents and journeys still see them."
    >
      <div>
        {muted.map((label) => (
          <Row key={label} icon={BellOff} title={label}>
            <Button
              size="small"
              aria-label={`Unmute ${label}`}
              onClick={() => attempt(api.pageErrors.mute(id, label, false))}
            >
              Unmute
            </Button>
          </Row>
        ))}
      </div>
    </Section>
  );
}
