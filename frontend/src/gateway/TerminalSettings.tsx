import { api, useQuery } from "../bridge";
import { CopyButton } from "../shell/clipboard";
import { Code, Section } from "../ui";

export function TerminalSettings() {
  const { data: recipes, error } = useQuery(() => api.gateway.recipes(), []);
  return (
    <Section
      title="Use Porthole from a terminal or an editor"
      description={error ?? "An agent that you run elsewhere appears here as a thread, where you watch it and answer."}
    >
      {recipes?.map(({ client, purpose, file, text }) => (
        <div key={client + purpose} className="recipe">
          <div className="hstack">
            <h3>{`${client} ${purpose}`}</h3>
            <span className="grow truncate muted small">{file ? `Add to ${file}` : "Run in the project's folder"}</span>
            <CopyButton what={`the lines for ${client} ${purpose}`} text={text} />
          </div>
          <Code>{text}</Code>
        </div>
      ))}
    </Section>
  );
}
