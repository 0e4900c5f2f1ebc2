// Runs in each frame's isolated world, before ViewOptions.IsolatedScript. A frame's first document may inherit the world.
globalThis.portholeLink ??= (() => {
  const waiting = new Map();
  let lastId = 0;
  let title = "";
  return {
    send(text, needsNoReply) {
      return new Promise((resolve) => {
        if (needsNoReply === true) return resolve(portholeBinding(`0 ${text}`));
        waiting.set(++lastId, resolve);
        portholeBinding(`${lastId} ${text}`);
      });
    },
    reply(id, text) {
      waiting.get(id)?.(text);
      waiting.delete(id);
    },
    // The browser's own news of a title comes late.
    noteTitle() {
      if (window !== top) return;
      const now = Reflect.get(Document.prototype, "title", document);
      if (now !== title) portholeBinding(`title ${now}`);
      title = now;
    },
  };
})();

addEventListener("DOMContentLoaded", () => {
  portholeLink.noteTitle();
  if (window === top && document.head) {
    new MutationObserver(portholeLink.noteTitle).observe(document.head, {
      subtree: true,
      childList: true,
      characterData: true,
    });
  }
});

// The browser would hand such an address to another program, without a request that could be refused.
globalThis.navigation?.addEventListener("navigate", (event) => {
  if (/^(https?|about|blob|data|javascript):/.test(event.destination.url)) return;
  event.preventDefault();
  if (window === top) portholeBinding(`external ${event.destination.url}`);
});

// The colour picker would stay open, and take the keys that are meant for the page.
addEventListener(
  "click",
  (event) => {
    const [target] = event.composedPath();
    if (target instanceof HTMLInputElement && target.type === "color") event.preventDefault();
  },
  true,
);
