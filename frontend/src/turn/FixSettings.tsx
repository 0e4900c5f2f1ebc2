import { api, attempt, useEvent, useQuery } from "../bridge";
import { Section, SelectField } from "../ui";

function wordsFor(fixes: number): string {
  return ["None: only report failures", "One"][fixes] ?? `Up to ${fixes}`;
}

export function FixSettings() {
  const { data: fixes, reload } = useQuery(() => api.turns.fixes(), []);
  useEvent("settings.changed", reload);
  if (!fixes) return null;
  return (
    <Section title="After each turn" description="A failed check or journey goes back to the agent to be fixed.">
      <SelectField
        label="Automatic fixes"
        value={fixes.attempts}
        options={Array.from({ length: fixes.most + 1 }, (_, n) => ({ value: String(n), label: wordsFor(n) }))}
        onChange={(event) => attempt(api.turns.setFixes(Number(event.target.value)))}
      />
    </Section>
  );
}
