import { ChevronDown, Settings } from "lucide-react";
import { type ComponentProps, useEffect, useState } from "react";
import { api, attempt, useEvent } from "../bridge";
import type { agent, store } from "../bridge/api.gen";
import type { ThreadProps } from "../shell/features";
import { openSettings } from "../shell/state";
import { Button, Menu, type MenuItem } from "../ui";

export function useControls(threadId: string): agent.Controls {
  const [controls, setControls] = useState<agent.Controls>();
  useEvent("agent.controls", (changed) => changed.threadId === threadId && setControls(changed));
  useEffect(() => {
    void attempt(api.agents.controls(threadId)).then((known) => setControls((now) => now ?? known));
  }, [threadId]);
  return controls ?? { commands: [], settings: [] };
}

/** Starts the agent early. If that fails, the first message says why. */
export function prepare(threadId: string) {
  api.agents.prepare(threadId).catch(() => {});
}

function Picker({ what, value, ...rest }: { what: string; value: string } & ComponentProps<"button">) {
  return (
    <Button {...rest} className="picker" variant="quiet" aria-label={`${what}: ${value}`} title={what}>
      <span className="truncate">{value}</span>
      <ChevronDown aria-hidden />
    </Button>
  );
}

interface AgentMenusProps extends ThreadProps {
  programs: agent.Program[];
  controls: agent.Controls;
}

export function AgentMenus({ thread, programs, controls }: AgentMenusProps) {
  const current = programs.find((each) => each.id === thread.agent) ?? programs.find((each) => each.installed);
  const settings = controls.settings.filter((setting) => setting.choices.length > 1);
  const use = (id: string) => attempt(api.agents.use(thread.id, id).then(() => prepare(thread.id)));
  const agents: MenuItem[] = programs.map(({ id, name, installed }) => ({
    label: name,
    hint: installed ? undefined : "Not installed",
    checked: id === current?.id,
    onSelect: () => (installed ? use(id) : openSettings("Agents")),
  }));
  const choices = settings.flatMap((setting): MenuItem[] => [
    { heading: setting.name },
    ...setting.choices.map(({ value, name, description }) => ({
      label: name,
      hint: description,
      checked: value === setting.current,
      onSelect: () => attempt(api.agents.choose(thread.id, setting.id, value)),
    })),
  ]);
  return (
    <>
      <Menu
        onOpen={() => prepare(thread.id)}
        trigger={<Picker what="Agent" value={current?.name ?? "No agent"} />}
        items={[
          ...agents,
          "separator",
          { label: "Add an agent…", icon: Settings, onSelect: () => openSettings("Agents") },
        ]}
      />
      {settings.length > 0 && (
        <Menu trigger={<Picker what="Model and mode" value={summarise(settings)} />} items={choices} />
      )}
    </>
  );
}

/** The model, and the mode too unless it is the agent's first. */
function summarise(settings: agent.Setting[]): string {
  const nameOf = ({ choices, current }: agent.Setting) =>
    choices.find(({ value }) => value === current)?.name ?? current;
  const worthSaying = settings.filter(
    ({ category, choices, current }) => category === "model" || (category === "mode" && current !== choices[0]?.value),
  );
  return (worthSaying.length ? worthSaying : settings.slice(0, 1)).map(nameOf).join(" · ");
}

const accessLevels: Record<store.Access, { label: string; hint: string }> = {
  ask: { label: "Ask for approval", hint: "Asks before edits, commands and clicks" },
  edits: { label: "Accept edits", hint: "Edits this folder freely; asks before commands and clicks" },
  full: { label: "Full access", hint: "Edits, runs commands and clicks without asking" },
};

export function AccessMenu({ thread }: ThreadProps) {
  return (
    <Menu
      trigger={<Picker what="Access" value={accessLevels[thread.access].label} data-access={thread.access} />}
      items={(Object.keys(accessLevels) as store.Access[]).map((access) => ({
        ...accessLevels[access],
        checked: access === thread.access,
        onSelect: () => attempt(api.threads.setAccess(thread.id, access)),
      }))}
    />
  );
}
