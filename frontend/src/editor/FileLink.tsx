import "./editor.css";
import type { ReactNode } from "react";
import { api, attempt } from "../bridge";
import { selectedThread } from "../shell/state";

/** Opens a place of the selected thread's folder, such as `src/Cart.tsx:12:5`, in the person's editor. */
export function openInEditor(place: string) {
  const thread = selectedThread();
  if (thread) void attempt(api.editor.open(thread.id, place));
}

export function FileLink({ place, children = place }: { place: string; children?: ReactNode }) {
  return (
    <button
      type="button"
      className="file-link"
      title={`Open ${place} in your editor`}
      onClick={() => openInEditor(place)}
    >
      {children}
    </button>
  );
}

export const configFile = ".porthole/config.json";

const endings =
  "[cm]?[jt]sx?|vue|svelte|astro|html?|s?css|less|jsonc?|ya?ml|toml|mdx?|sql|sh|go|py|rb|erb|php|twig|rs|java|kt|cs|exs?|heex|tmpl|templ";
// Brackets count only in pairs, as in app/(shop)/[id]/page.tsx, since a stack line puts its place in them.
const path = String.raw`(?:[\p{L}\p{N}_@$+~./-]|\([\w.-]+\)(?=/)|\[[\w.-]+\]){1,300}\.(?:${endings})`;
const wholePath = new RegExp(String.raw`^${path}(?::\d+){0,2}$`, "u");
// As most programs print a place, as tsc does, and as Python does. Never a part of an address.
const places = new RegExp(
  String.raw`(?<=^|[\s("'\x60=]|\w@|file://)(?![\w.$]*@[\w./]|//)(${path})(?::(\d+(?::\d+)?)|\((\d+,\d+)\)|(?=", line (\d+)))|\.porthole/[\w./-]+\.json`,
  "gu",
);

/** Whether these words are a file's path and nothing else. */
export function isPath(text: string): boolean {
  return wholePath.test(text) && !/^((Node|Next|Nuxt|Vue|Three)\.js|(res|response)\.json)$/.test(text);
}

/** Text such as a stack or a compiler's output, in which each file with a line opens in the editor. */
export function WithFileLinks({ text }: { text: string }) {
  const parts: ReactNode[] = [];
  let end = 0;
  for (const { 0: whole, 1: file, 2: common, 3: tsc, 4: python, index } of text.matchAll(places)) {
    const place = file ? `${file}:${common ?? python ?? tsc?.replace(",", ":")}` : whole;
    parts.push(
      text.slice(end, index),
      <FileLink key={index} place={place}>
        {whole}
      </FileLink>,
    );
    end = index + whole.length;
  }
  return [...parts, text.slice(end)];
}
