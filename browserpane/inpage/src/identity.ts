/** Names this document. A page cannot guess another's, since each document's world has a generator of its own. */
export const frameId = [Math.random(), Math.random()].map((n) => n.toString(36).slice(2)).join("");

// A srcdoc or blank frame belongs to whoever made it, and a sandboxed one is still known by its address.
const own = /^(about|data|blob|javascript):$/.test(location.protocol)
  ? window.origin
  : `${location.protocol}//${location.host}`;

/** This frame's origin, then its ancestors'. A frame is local only if all of them are. */
export const originChain: string[] = [...(own === "null" && window !== top ? [] : [own]), ...location.ancestorOrigins];
