// Gives files to a page: through a file input's chooser, or by script where no chooser can.

import type { Upload } from "./commands.gen";
import { listenAlways } from "./listeners";
import { ask } from "./pagelink";
import { elementOfHandle } from "./refs";
import { atMost, begin, nextFrame, nextTask } from "./waiting";

export function transferOf(files: Upload[]): DataTransfer {
  const transfer = new DataTransfer();
  for (const { name, type, data } of files) {
    transfer.items.add(new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name, { type }));
  }
  return transfer;
}

/** A page's process is sandboxed, and cannot list a folder itself. Each of these files is named by its path. */
let folder: Upload[] | null = null;

function offerFolder(files: Upload[] | null): boolean {
  const taken = folder === null;
  folder = files;
  return taken;
}

async function giveFolder(input: HTMLInputElement, files: Upload[]): Promise<void> {
  await nextTask();
  input.files = transferOf(files).files;
  ask("namedByPath", null, input);
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Opens the chooser of a file input that a person could not click. */
function chooseFiles(handle: number): void {
  begin();
  (elementOfHandle(handle) as HTMLElement).click();
}

let chooser: Promise<unknown> | undefined;

export function watchChoosers(): void {
  listenAlways("click", (event) => {
    const input = event.composedPath()[0];
    const isChooser = input instanceof HTMLInputElement && input.type === "file";
    if (isChooser && folder && input.hasAttribute("webkitdirectory")) {
      event.preventDefault();
      void giveFolder(input, folder);
      folder = null;
    }
    const answered = (done: EventListener) => {
      for (const type of ["change", "cancel"]) input?.addEventListener(type, done, { once: true });
    };
    chooser = isChooser ? new Promise(answered) : undefined;
  });
}

/** Waits for the page to get the files. An input that is not in the document cannot be heard, and gets two frames. */
async function filesChosen(limit: number): Promise<void> {
  await atMost(limit, chooser?.then(() => null) ?? nextFrame().then(nextFrame));
}

export const commands = { offerFolder, chooseFiles, filesChosen };
