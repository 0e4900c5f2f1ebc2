import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  // xterm.js writes its own style sheets. A style can load nothing from elsewhere.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

// Only in builds: hot reload needs inline scripts and a socket.
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: policy }, injectTo: "head-prepend" },
  ],
};

export default defineConfig({
  plugins: [react(), contentSecurityPolicy],
  build: { target: "safari17", assetsInlineLimit: 0, chunkSizeWarningLimit: 1000, reportCompressedSize: false },
});
