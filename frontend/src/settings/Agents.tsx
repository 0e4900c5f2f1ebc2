import { Check, CircleDashed, Copy, Trash2 } from "lucide-react";
import { type FormEvent, useState } from "react";
import { api, attempt, messageOf } from "../bridge";
import { lookForAgents, usePrograms } from "../composer/agents";
import { copy } from "../conversation/Markdown";
import { Button, IconButton, Row, Section, TextField } from "../ui";

export function Agents() {
  const programs = usePrograms();
  return (
    <Section
      title="Coding agents"
      description="Found on your login shell's PATH. Each uses its own sign-in."
      actions={
        <Button size="small" onClick={lookForAgents}>
          Look again
        </Button>
      }
    >
      {programs?.map(({ id, name, installed, install, command, args }) => (
        <Row
          key={id}
          icon={installed ? Check : CircleDashed}
          tone={installed ? "ok" : undefined}
          title={installed ? name : `${name} (not found)`}
          detail={<code>{installed || !install ? [command, ...args].join(" ") : install}</code>}
          actions={
            install ? (
              !installed && (
                <IconButton
                  icon={Copy}
                  label={`Copy the command that installs ${name}`}
                  onClick={() => copy(install)}
                />
              )
            ) : (
              <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => attempt(api.agents.remove(name))} />
            )
          }
        />
      ))}
    </Section>
  );
}

export function AddAgent() {
  const [name, setName] = useState("");
  const [command, setCommand] = useState("");
  const [error, setError] = useState("");
  async function add(event: FormEvent) {
    event.preventDefault();
    try {
      await api.agents.add(name, command);
      for (const clear of [setName, setCommand, setError]) clear("");
    } catch (failure) {
      setError(messageOf(failure));
    }
  }
  return (
    <Section
      title="Another agent"
      description="Any program that speaks the Agent Client Protocol on its standard input."
    >
      <form className="add-agent" onSubmit={add}>
        <TextField label="Name" placeholder="Goose" value={name} onChange={(event) => setName(event.target.value)} />
        <TextField
          label="Command"
          placeholder="goose acp"
          value={command}
          onChange={(event) => setCommand(event.target.value)}
        />
        <Button type="submit" disabled={!name.trim() || !command.trim()}>
          Add agent
        </Button>
      </form>
      {error && (
        <p role="alert" className="tone-error">
          {error}
        </p>
      )}
    </Section>
  );
}
