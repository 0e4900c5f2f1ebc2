import { type FormEvent, useState } from "react";
import { api, attempt, messageOf, useEvent, useQuery } from "../bridge";
import { Button, Chip, Section, Switch, TextField } from "../ui";

function useSecurity() {
  const { data, reload } = useQuery(() => api.gateway.security(), []);
  useEvent("settings.changed", reload);
  return data;
}

export function GatewaySettings() {
  const security = useSecurity();
  if (!security) return null;
  return (
    <Section title="Gateway">
      <Switch
        label="Let agents use the browser"
        hint="When this is off, every tool call is refused: in chat threads, from terminals and in windowless browsers."
        checked={security.gatewayOn}
        onChange={(on) => attempt(api.gateway.switchOn(on))}
      />
    </Section>
  );
}

export function HostSettings() {
  const security = useSecurity();
  const [typed, setTyped] = useState("");
  const [problem, setProblem] = useState("");
  const add = (event: FormEvent) => {
    event.preventDefault();
    setProblem("");
    api.gateway.addHost(typed).then(
      () => setTyped(""),
      (error) => setProblem(messageOf(error)),
    );
  };
  return (
    <Section
      title="Hosts that count as local"
      description="Agents and journeys can use localhost, and .test or .local names that lead to this machine. Add another host only if you would let an agent read and click there."
    >
      {!!security?.hosts.length && (
        <div className="host-chips">
          {security.hosts.map((host) => (
            <Chip key={host} label={host} onRemove={() => attempt(api.gateway.removeHost(host))} />
          ))}
        </div>
      )}
      <form className="hstack" onSubmit={add}>
        <TextField
          className="grow"
          label="Host"
          hideLabel
          placeholder="shop.vm.internal"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={!typed.trim()}>
          Add host
        </Button>
      </form>
      {problem && (
        <p role="alert" className="small tone-error">
          {problem}
        </p>
      )}
    </Section>
  );
}
