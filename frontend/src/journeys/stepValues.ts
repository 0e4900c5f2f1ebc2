/** A step, a target or the settings under "with", as a file holds them. */
export type Written = Record<string, unknown>;

export interface FieldSpec {
  label: string;
  /** Text, by default. A list has an item on each line, and pairs a `name: value`. */
  kind?: "number" | "flag" | "list" | "pairs" | "long";
  /** The first stands for leaving the field out. */
  choices?: [label: string, value: unknown][];
  placeholder?: string;
}

const named = (absent: string, ...values: string[]): FieldSpec["choices"] => [
  [absent, undefined],
  ...values.map((value): [string, string] => [value, value]),
];

export const targetFields: Record<string, FieldSpec> = {
  testid: { label: "Test id" },
  role: { label: "Role", placeholder: "button" },
  name: { label: "Name" },
  label: { label: "Label" },
  placeholder: { label: "Placeholder" },
  text: { label: "Text" },
  selector: { label: "CSS selector" },
  nth: { label: "Which match, from 0", kind: "number" },
  match: { label: "Compare texts", choices: named("as usual", "exact", "substring", "regex", "loose") },
};

const fields: Record<string, FieldSpec> = {
  url: { label: "Address", placeholder: "/cart" },
  value: { label: "Value" },
  values: { label: "Or several options, one a line", kind: "list" },
  keys: { label: "Keys", placeholder: "Enter" },
  x: { label: "X", kind: "number" },
  y: { label: "Y", kind: "number" },
  button: { label: "Button", choices: named("left", "middle", "right") },
  clicks: { label: "Clicks", kind: "number", placeholder: "1" },
  modifiers: { label: "Keys to hold, one a line", kind: "list" },
  files: { label: "Files in the project, one a line", kind: "list" },
  accept: {
    label: "Answer",
    choices: [
      ["accept", undefined],
      ["dismiss", false],
    ],
  },
  state: {
    label: "State",
    choices: named("visible", "hidden", "absent", "enabled", "disabled", "checked", "unchecked"),
  },
  count: { label: "Number of matches", kind: "number" },
  title: { label: "Page title" },
  request: { label: "Request", placeholder: "POST /orders 201" },
  file: { label: "Downloaded file" },
  attribute: { label: "Attribute" },
  urlPattern: { label: "Or a pattern in the address", placeholder: "/orders/(\\d+)" },
  as: { label: "Name of the result" },
  params: { label: "Parameters, as name: value", kind: "pairs" },
  timeout: { label: "Timeout in ms", kind: "number", placeholder: "5000" },
  note: { label: "Note" },
  background: { label: "Requests not to wait for, one a line", kind: "list" },
  gate: { label: "Ask me before this step", kind: "flag" },
  skipIfEmpty: { label: "Skip it if its value is empty", kind: "flag" },
  skipIfMissing: { label: "Skip it if its element is missing", kind: "flag" },
  allowFailure: { label: "Carry on if it fails", kind: "flag" },
  colorScheme: { label: "Colour scheme", choices: named("as it is", "light", "dark", "system") },
  reducedMotion: { label: "Reduced motion", choices: named("as it is", "reduce", "no-preference", "system") },
  locale: { label: "Locale", placeholder: "de-DE" },
  timezone: { label: "Time zone", placeholder: "Asia/Tokyo" },
  time: { label: "Time", placeholder: "2030-01-31T09:00:00Z" },
  location: { label: "Location", placeholder: "59.9,10.7" },
  touch: {
    label: "Touch screen",
    choices: [
      ["as it is", undefined],
      ["on", true],
      ["off", false],
    ],
  },
  status: { label: "Status", kind: "number", placeholder: "200" },
  body: { label: "Body", kind: "long" },
  headers: { label: "Headers, as name: value", kind: "pairs" },
  delay: { label: "Delay in ms", kind: "number" },
  fail: { label: "End with a network error", kind: "flag" },
};

/** The fields that mean something of their own in one action. */
const byAction: Record<string, FieldSpec> = {
  "open value": { label: "HTTP sign-in", placeholder: "user:password" },
  "dialog value": { label: "Text for a prompt" },
  "tab value": { label: "Tab", placeholder: "new, close or a number" },
  "viewport value": { label: "Size", placeholder: "390x844" },
  "use value": { label: "Journey" },
  "login value": { label: "Login" },
  "mock request": { label: "Request", placeholder: "GET /api/items" },
};

export function specOf(action: string, name: string): FieldSpec {
  return byAction[`${action} ${name}`] ?? fields[name] ?? { label: name };
}

/** The fields that every action takes. */
export const common = ["timeout", "note", "background", "gate", "skipIfEmpty", "skipIfMissing", "allowFailure"];

/** Whether a field is folded away while it is empty. */
export function isRare(action: string, name: string): boolean {
  if (name === "x" || name === "y") return action !== "scroll";
  if (name === "request") return action !== "mock";
  if (name === "value") return action === "open";
  return [...common, "values", "button", "clicks", "modifiers", "count", "title", "file"].includes(name);
}

export function toText(value: unknown, { kind }: FieldSpec): string {
  if (value == null) return "";
  if (Array.isArray(value) && kind === "list") return value.join("\n");
  if (typeof value !== "object") return String(value);
  if (kind !== "pairs") return JSON.stringify(value);
  return Object.entries(value)
    .map(([name, text]) => `${name}: ${text}`)
    .join("\n");
}

/** An empty field is left out of the step. */
export function fromText(text: string, { kind }: FieldSpec): unknown {
  if (text === "") return undefined;
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const pair = (line: string) => [line.split(":", 1)[0]?.trim(), line.split(":").slice(1).join(":").trim()];
  if (kind === "pairs") return Object.fromEntries(lines.map(pair));
  if (kind === "list") return lines;
  return kind === "number" ? Number(text) : text;
}
