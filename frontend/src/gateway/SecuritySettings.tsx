import { useState } from "react";
import { api, attempt, useEvent, useQuery } from "../bridge";
import { useSubmit } from "../shell/useSubmit";
import { Button, Chip, FormError, Section, Switch, TextField } from "../ui";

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
  const { submit, error } = useSubmit(() => api.browser.allowHost(typed).then(() => setTyped("")));
  return (
    <Section
      title="Hosts that count as local"
      description="Agents and journeys can use localhost, and .test or .local names that lead to this machine. Add another host only if you would let an agent read and click there."
    >
      {!!security?.hosts.length && (
        <div className="chips">
          {security.hosts.map((host) => (
            <Chip key={host} label={host} onRemove={() => attempt(api.gateway.removeHost(host))} />
          ))}
        </div>
      )}
      <form className="hstack" onSubmit={submit}>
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
      <FormError text={error} />
    </Section>
  );
}
