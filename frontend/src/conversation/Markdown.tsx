import "./markdown.css";
import { Copy } from "lucide-react";
import { type ComponentProps, createContext, memo, use, useDeferredValue, useRef } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import rehypeHighlight from "rehype-highlight";
import remarkGfm from "remark-gfm";
import { api, attempt } from "../bridge";
import { FileLink, isPath } from "../editor/FileLink";
import { copy } from "../shell/clipboard";
import { selectedThread, showTool } from "../shell/state";
import { IconButton } from "../ui";

const loopback = /^https?:\/\/(([\w-]+\.)*localhost|127\.0\.0\.1|\[::1\])(:\d+)?([/?#]|$)/i;

/** The app under development opens beside the conversation, and any other site in the person's own browser. */
function follow(href: string) {
  const thread = selectedThread();
  if (!thread || !loopback.test(href)) return attempt(api.window.openLink(href));
  showTool("browser");
  return attempt(api.browser.navigate(thread.id, href));
}

// No href: following one would take the window itself to that address.
function Link({ href = "", children }: ComponentProps<"a">) {
  const place = href.replace(/#L(\d+).*$/, ":$1");
  if (isPath(place))
    return (
      <FileLink place={place}>
        <InLink value>{children}</InLink>
      </FileLink>
    );
  if (!/^https?:/i.test(href)) return <span title={href}>{children}</span>;
  return (
    <button type="button" className="link" title={href} onClick={() => follow(href)}>
      <InLink value>{children}</InLink>
    </button>
  );
}

const InLink = createContext(false);

/** A path in backticks opens in the editor. */
function CodeSpan({ className, children }: ComponentProps<"code">) {
  const opens = !use(InLink) && typeof children === "string" && isPath(children);
  return <code className={className}>{opens ? <FileLink place={children} /> : children}</code>;
}

function CodeBlock({ children }: ComponentProps<"pre">) {
  const code = useRef<HTMLPreElement>(null);
  return (
    <div className="fenced">
      <pre ref={code}>{children}</pre>
      <IconButton icon={Copy} label="Copy the code" onClick={() => copy(code.current?.textContent ?? "")} />
    </div>
  );
}

const components: Components = {
  a: Link,
  code: CodeSpan,
  pre: CodeBlock,
  // Loading an image would let a reply send data to any address.
  img: ({ src, alt }) => <Link href={String(src)}>{alt || "image"}</Link>,
  input: ({ checked }) => <span>{checked ? "☑" : "☐"}</span>,
};

// Setting up the highlighter is slow, and the plugin does it for each document.
let highlighter: ReturnType<typeof rehypeHighlight> | undefined;
const highlight = () => (highlighter ??= rehypeHighlight());

const Block = memo(function Block({ text }: { text: string }) {
  const hasCode = /```|~~~/.test(text);
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} rehypePlugins={hasCode ? [highlight] : []} components={components}>
      {text}
    </ReactMarkdown>
  );
});

/** Cuts text where the pieces mean the same apart, so that streaming parses only the last of them again. */
function blocksOf(text: string): string[] {
  if (/^\[.+\]:/m.test(text)) return [text];
  const blocks: string[][] = [];
  let fence = "";
  let afterBlank = true;
  for (const line of text.split("\n")) {
    if (!blocks.length || (afterBlank && !fence && /^(?![-*+] |\d+[.)] )\S/.test(line))) blocks.push([]);
    blocks.at(-1)?.push(line);
    const mark = /^\s*(`{3,}|~{3,})/.exec(line)?.[1];
    if (mark && !fence) fence = mark;
    else if (mark?.startsWith(fence) && mark === line.trim()) fence = "";
    afterBlank = line.trim() === "";
  }
  return blocks.map((lines) => lines.join("\n"));
}

/** An agent's words. HTML in them stays text. */
export function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown">
      {blocksOf(useDeferredValue(text)).map((block, index) => (
        <Block key={index} text={block} />
      ))}
    </div>
  );
}
