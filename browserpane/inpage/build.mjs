import { readFileSync } from "node:fs";
import { build } from "esbuild";

const options = { bundle: true, minify: true, format: "iife", target: "safari16", outdir: "dist", logLevel: "warning" };

// See src/unshadow.ts.
const shadowed = JSON.parse(readFileSync("src/shadowed.json", "utf8"));
await build({
  ...options,
  entryPoints: ["src/isolated.ts"],
  mangleProps: new RegExp(`^(${shadowed.join("|")})$`),
  mangleCache: Object.fromEntries(shadowed.map((name) => [name, `$$${name}`])),
});
await build({ ...options, entryPoints: ["src/pageworld.ts", "src/axe.ts"] });
