// Scripts that are written into a reopened document run at once, so their errors need a listener before that.
import { keepListening, listenAgain } from "../listeners";
import { apply, wrap } from "./natives";

const { write } = Document.prototype;

export function outlastReopening(): void {
  keepListening();
  for (const name of ["write", "writeln"] as const) {
    wrap(Document.prototype, name, (original, _, self) => {
      // Writing nothing reopens the document if writing something would.
      if (self === document) apply(write, self, []);
      listenAgain();
      return original();
    });
  }
}
