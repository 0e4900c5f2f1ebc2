// Listeners that last as long as the window. Both bundles include this file.
//
// document.open removes every listener, and so does a late document.write. And the first page of a popup or a frame can
// inherit the window of the blank one before it, in which case our scripts are not run again.

// Taken now, before the page can replace them.
const { apply } = Reflect;
const { addEventListener: add } = EventTarget.prototype;
const { observe } = MutationObserver.prototype;

const lasting: { on: "window" | "document"; args: unknown[] }[] = [];

/** By default the listener captures. */
export function listenAlways<E extends Event>(
  type: string,
  listener: (event: E) => unknown,
  options: boolean | AddEventListenerOptions = true,
  on: "window" | "document" = "window",
): void {
  const args = [type, listener, options];
  lasting[lasting.length] = { on, args };
  apply(add, window[on], args);
}

/** Adding a listener that is still there does nothing. */
export function listenAgain(): void {
  for (let i = 0; i < lasting.length; i++) {
    const { on, args } = lasting[i] as (typeof lasting)[number];
    apply(add, window[on], args);
  }
}

/** Opening a document also empties it, which either world can see once the script has ended. */
const emptying = new MutationObserver((records) => {
  for (let i = 0; i < records.length; i++) if (records[i]?.removedNodes.length) return listenAgain();
});

let followed: Document | undefined;
let inherited = () => {};

/** Sets what to do when a new document has inherited the window. */
export function onNewDocument(then: () => void): void {
  inherited = then;
}

/** Takes up the window's document, if it is a new one. */
export function followDocument(): void {
  if (followed === document) return;
  followed = document;
  apply(observe, emptying, [document, { childList: true }]);
  // Chromium skips the capture phase in a document until such a listener is added there.
  apply(add, document, ["porthole", () => {}, true]);
  listenAgain();
  inherited();
}

export function keepListening(): void {
  followDocument();
  if (location.href !== "about:blank") return;
  listenAlways("pagehide", () => setTimeout(followDocument));
  listenAlways("load", followDocument);
}
