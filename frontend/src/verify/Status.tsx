import { Eye } from "lucide-react";
import { api, attempt } from "../bridge";
import type { ThreadProps } from "../shell/features";
import { Button, Spinner } from "../ui";
import { useVerify } from "./state";

export function BaselineStatus({ thread }: ThreadProps) {
  if (!useVerify(thread.id)?.takingBaseline) return null;
  return (
    <span
      className="baseline-status muted small"
      title="Porthole is recording how the app works now. A message, or a click in the page, stops that."
    >
      Taking a baseline
    </span>
  );
}

export function ShowingBar({ thread }: ThreadProps) {
  const state = useVerify(thread.id);
  if (!state?.showing) return null;
  return (
    <section className="showing-bar" aria-label="Showing a finding">
      {state.reached ? <Eye className="tone-accent" role="img" aria-label="Shown" /> : <Spinner />}
      <span className="grow truncate" title={state.showing}>
        {state.showing}
      </span>
      <Button size="small" onClick={() => attempt(api.verify.endShowing(thread.id))}>
        Back to my page
      </Button>
    </section>
  );
}
