// document.open removes every listener from the window and the document, and so does a late document.write. Listeners that
// are added here come back. Both bundles include this file.

// Taken now, before the page can replace them.
const { apply } = Reflect;
const { addEventListener: add } = EventTarget.prototype;

const lasting: { target: EventTarget; args: unknown[] }[] = [];

/** Adds a listener for as long as the window lives. By default it captures. */
export function listenAlways<E extends Event>(
  type: string,
  listener: (event: E) => unknown,
  options: boolean | AddEventListenerOptions = true,
  target: EventTarget = window,
): void {
  const args = [type, listener, options];
  lasting[lasting.length] = { target, args };
  apply(add, target, args);
}

/** Adding a listener that is still there does nothing. */
export function listenAgain(): void {
  for (let i = 0; i < lasting.length; i++) {
    const { target, args } = lasting[i] as (typeof lasting)[number];
    apply(add, target, args);
  }
}

/** Opening a document also empties it, which either world can see once the script has ended. */
export function watchReopening(): void {
  const emptied = (records: MutationRecord[]) => {
    for (let i = 0; i < records.length; i++) if (records[i]?.removedNodes.length) return listenAgain();
  };
  new MutationObserver(emptied).observe(document, { childList: true });
}
