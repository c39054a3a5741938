// Loads the tests' document builders, which are TypeScript with `.js` import paths.
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const [bundle] = buildSync({
  stdin: {
    contents: 'export * from "./pdf.js"; export * from "./office.js";',
    resolveDir: fileURLToPath(new URL("../../support", import.meta.url)),
  },
  bundle: true,
  format: "esm",
  platform: "node",
  minify: true,
  // fflate's Node build calls createRequire with the module's URL, which here is a data: URL.
  alias: { fflate: "fflate/browser" },
  write: false,
  // Only the builders are used, so the converter that office.ts imports is left out.
  external: ["../../packages/*"],
}).outputFiles;
const source = bundle.text.replace(/import\{[^}]*\}from"\.\.[^"]*";/g, "");

export const builders = await import(`data:text/javascript,${encodeURIComponent(source)}`);
