import { Check, CircleDashed, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, attempt } from "../bridge";
import { lookForAgents, usePrograms } from "../composer/programs";
import { CopyButton } from "../shell/clipboard";
import { useSubmit } from "../shell/useSubmit";
import { Button, FormError, IconButton, Row, Section, TextField } from "../ui";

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
              !installed && <CopyButton what={`the command that installs ${name}`} text={install} />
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
  const { submit, error } = useSubmit(async () => {
    await api.agents.add(name, command);
    setName("");
    setCommand("");
  });
  return (
    <Section
      title="Another agent"
      description="Any program that speaks the Agent Client Protocol on its standard input."
    >
      <form className="add-agent" onSubmit={submit}>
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
      <FormError text={error} />
    </Section>
  );
}
