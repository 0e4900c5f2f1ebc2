import { receive, send } from "../channel";
import { cluesAbout } from "./frameworks";
import { watchForServerComponents } from "./servercomponents";

/** Answers the picker's questions about framework data, which only the page's world can see. */
export function installSourceLookup(): void {
  watchForServerComponents();
  receive("findClues", (_, element) => {
    try {
      send("clues", cluesAbout(element));
    } catch {
      // Data of an unknown shape gives no source; it must not show up as an error of the page's.
    }
  });
}
