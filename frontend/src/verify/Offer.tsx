import { api, attempt, useEvent, useQuery } from "../bridge";
import type { ThreadProps } from "../shell/features";
import { focusComposer } from "../shell/state";
import { Button, Card, Switch } from "../ui";
import { useVerify } from "./state";

const remembered = "It remembers what you click and type in local pages, on this computer and without passwords.";

export function VerifySwitch({ thread }: ThreadProps) {
  const state = useVerify(thread.id);
  return (
    <Switch
      label="Verify each turn"
      hint={`Porthole walks the app out of sight, and says what a turn broke or changed. ${remembered}`}
      checked={state?.answer === "on"}
      onChange={(on) => attempt(api.verify.setEnabled(thread.id, on))}
    />
  );
}

export function VerifyOffer({ thread }: ThreadProps) {
  return useVerify(thread.id)?.answer === "" ? <Unanswered thread={thread} /> : null;
}

function Unanswered({ thread }: ThreadProps) {
  const { data: hasSite, reload } = useQuery(() => api.verify.hasSite(thread.id), [thread.id, Boolean(thread.url)]);
  useEvent("servers.changed", reload);
  if (!hasSite) return null;
  const answer = (on: boolean) => {
    focusComposer();
    void attempt(api.verify.setEnabled(thread.id, on));
  };
  const actions = (
    <>
      <Button size="small" variant="quiet" onClick={() => answer(false)}>
        No thanks
      </Button>
      <Button size="small" variant="primary" onClick={() => answer(true)}>
        Turn on
      </Button>
    </>
  );
  return (
    <Card title="Verify each turn?" className="verify-offer" actions={actions}>
      <p className="muted small">Porthole walks your app and says what a turn broke or changed. {remembered}</p>
    </Card>
  );
}
