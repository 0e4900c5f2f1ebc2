import { MousePointerClick } from "lucide-react";
import { api, attempt } from "../bridge";
import type { ThreadProps } from "../shell/features";
import { Button } from "../ui";
import { useGatewayStatus } from "./status";

export function AgentBar({ thread }: ThreadProps) {
  const status = useGatewayStatus(thread.id);
  if (!status?.mayAct) return null;
  return (
    <div className="agent-bar" role="status">
      <MousePointerClick className="tone-accent" aria-hidden />
      <span className="grow truncate">The agent may click and type on this page</span>
      <Button size="small" onClick={() => attempt(api.gateway.takeOver(thread.id))}>
        Take over
      </Button>
    </div>
  );
}
