/** Names this document. A page cannot guess another's. */
export const frameId = Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("");

// A srcdoc or blank frame belongs to whoever made it, and a sandboxed one is still known by its address.
const own = /^(about|data|blob|javascript):$/.test(location.protocol)
  ? window.origin
  : `${location.protocol}//${location.host}`;

/** This frame's origin, then its ancestors'. A frame is local only if all of them are. */
export const originChain: string[] = [...(own === "null" && window !== top ? [] : [own]), ...location.ancestorOrigins];
