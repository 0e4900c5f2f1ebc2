import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

// Porthole sets PORT and PORT_API, so that each checkout can run on ports of its own.
const { PORT = 5173, PORT_API = 8787 } = process.env;

export default defineConfig({
  plugins: [react()],
  clearScreen: false,
  server: {
    host: "127.0.0.1",
    port: Number(PORT),
    strictPort: true,
    proxy: { "/api": `http://127.0.0.1:${PORT_API}` },
  },
  build: { outDir: "api/ui", emptyOutDir: false },
});
