// While a step drives the page, its copies go to the driver's clipboard, and its reads never see the person's.
import { send } from "../channel";
import { wrap } from "./natives";

let driven = false;
let held = "";

export function setDriven(now: boolean): void {
  driven = now;
}

export function holdText(text: string): void {
  held = text;
}

async function copyItems(items: ClipboardItem[]): Promise<void> {
  const content: Record<string, string> = {};
  for (const item of items) {
    for (const type of item.types) if (type.includes("text/")) content[type] = await (await item.getType(type)).text();
  }
  send("copied", content);
}

export function wrapClipboard(): void {
  wrap(Document.prototype, "execCommand", (original, [command]) => {
    if (!driven || !/^(copy|cut)$/i.test(`${command}`)) return original();
    send("copy", `${command}`.toLowerCase());
    return true;
  });
  if (!("Clipboard" in window)) return; // the page is not a secure context
  const { prototype } = Clipboard;
  wrap(prototype, "writeText", (original, [text]) => {
    send("copied", { "text/plain": `${text}` });
    return driven ? Promise.resolve() : original();
  });
  wrap(prototype, "write", (original, [items]) => (driven ? copyItems(items as ClipboardItem[]) : original()));
  wrap(prototype, "readText", (original) => (driven ? Promise.resolve(held) : original()));
  wrap(prototype, "read", (original) => {
    if (!driven) return original();
    return Promise.resolve([new ClipboardItem({ "text/plain": new Blob([held], { type: "text/plain" }) })]);
  });
}
