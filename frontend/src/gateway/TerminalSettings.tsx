import { api, useQuery } from "../bridge";
import { CopyButton } from "../shell/clipboard";
import { Section } from "../ui";

export function TerminalSettings() {
  const { data: recipes, error } = useQuery(() => api.gateway.recipes(), []);
  return (
    <Section
      title="Use Porthole from a terminal or an editor"
      description={error ?? "An agent that you run elsewhere appears here as a thread, where you watch it and answer."}
    >
      {recipes?.map(({ title, place, text }) => (
        <div key={title} className="recipe">
          <div className="hstack">
            <h3>{title}</h3>
            <span className="grow truncate muted small">{place}</span>
            <CopyButton what={`the lines for ${title}`} text={text} />
          </div>
          <pre className="code-block">{text}</pre>
        </div>
      ))}
    </Section>
  );
}
