import { Code } from "./surfaces";

const lineKinds: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

/** A unified diff. */
export function Patch({ path, text }: { path?: string; text: string }) {
  const lines = text.trimEnd().split("\n");
  return (
    <figure className="patch">
      {path && <figcaption className="mono muted truncate">{path}</figcaption>}
      <Code>
        {lines.map((line, index) => (
          <span key={index} data-line={lineKinds[line.charAt(0)]}>
            {line}
          </span>
        ))}
      </Code>
    </figure>
  );
}
