import { Hand, MousePointerClick, Plug, PowerOff, Unplug } from "lucide-react";
import { api, attempt } from "../bridge";
import type { workspace } from "../bridge/api.gen";
import { FormDialog, openDialog } from "../shell/dialogs";
import type { ThreadProps } from "../shell/features";
import { openSettings } from "../shell/state";
import { Button, Row, Section, Switch } from "../ui";
import { useGatewayStatus } from "./status";

function permission({ mayAct, fullAccess, takenOver }: workspace.Access): string {
  if (mayAct) return fullAccess && !takenOver ? "Full access: it clicks and types freely" : "It may click and type";
  return takenOver ? "You took over: it asks before it acts again" : "It reads freely, and asks before it acts";
}

export function AccessSection({ thread }: ThreadProps) {
  const status = useGatewayStatus(thread.id);
  if (!status) return null;
  const warning = (
    <FormDialog
      title="Allow scripts in this thread?"
      description="A script can read passwords, tokens and anything else in the page, and send them anywhere. Porthole cannot hide secrets from it. This lasts until you switch it off or quit."
      submit="Allow scripts"
      danger
      onSubmit={() => api.gateway.allowScripts(thread.id, true)}
    />
  );

  if (status.off) {
    const settings = (
      <Button size="small" onClick={() => openSettings("Security")}>
        Open Settings
      </Button>
    );
    return (
      <Section title="Agent in the browser">
        <Row icon={PowerOff} title="The gateway is off, so no agent can use the browser" actions={settings} />
      </Section>
    );
  }
  const takeOver = status.mayAct && (
    <Button size="small" onClick={() => attempt(api.gateway.takeOver(thread.id))}>
      Take over
    </Button>
  );
  return (
    <Section title="Agent in the browser">
      <div>
        <Row
          icon={status.connected ? Plug : Unplug}
          tone={status.connected ? "ok" : undefined}
          title={status.connected ? "The agent has the browser tools" : "No agent has connected yet"}
        />
        <Row
          icon={status.mayAct ? MousePointerClick : Hand}
          tone={status.mayAct ? "accent" : undefined}
          title={permission(status)}
          actions={takeOver}
        />
      </div>
      <Switch
        label="Allow scripts"
        hint="Lets the agent run its own JavaScript in this thread's pages. A script can read passwords."
        checked={status.scripts}
        onChange={(on) => (on ? openDialog(warning) : attempt(api.gateway.allowScripts(thread.id, false)))}
      />
    </Section>
  );
}
