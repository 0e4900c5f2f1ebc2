import { useEffect } from "react";
import { create } from "zustand";
import { api, attempt, on } from "../bridge";
import type { agent } from "../bridge/api.gen";
import { CopyButton } from "../shell/clipboard";
import { Button, Card } from "../ui";

const useProgramList = create<{ programs?: agent.Program[] }>(() => ({}));

export async function lookForAgents() {
  useProgramList.setState({ programs: await attempt(api.agents.list()) });
}

on("settings.changed", lookForAgents);
// The person may have installed one in a terminal.
window.addEventListener("focus", lookForAgents);

/** Every agent, installed or not; undefined until they have been looked for. */
export function usePrograms() {
  useEffect(() => void lookForAgents(), []);
  return useProgramList((state) => state.programs);
}

export function NoAgent({ programs }: { programs: agent.Program[] }) {
  return (
    <Card
      title="No coding agent was found"
      actions={
        <Button variant="link" onClick={lookForAgents}>
          Look again
        </Button>
      }
    >
      <p className="muted">Pointing and journeys work without one. To chat, install one in a terminal:</p>
      {programs
        .filter((program) => program.install)
        .map(({ id, name, install }) => (
          <div key={id} className="install-hint">
            <span>{name}</span>
            <code className="muted">{install}</code>
            <CopyButton what={`the command that installs ${name}`} text={install} />
          </div>
        ))}
    </Card>
  );
}
