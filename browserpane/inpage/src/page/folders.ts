// A script cannot make a File that has a path, but it can make one say so.
import { defineProperty } from "./natives";

/** A form still sends each file under its path, as it does for a real folder. */
export function splitPaths({ files }: HTMLInputElement): void {
  for (let i = 0; files && i < files.length; i++) {
    const file = files[i] as File;
    defineProperty(file, "webkitRelativePath", { value: file.name });
    defineProperty(file, "name", { value: file.name.replace(/.*\//, "") });
  }
}
