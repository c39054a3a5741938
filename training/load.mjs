import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root } from "../scripts/workspace.mjs";

/**
 * Imports a TypeScript module from this directory. It is bundled, since it uses internals that core's build does not
 * export.
 */
export async function load(name) {
  process.chdir(root);
  const outfile = join(root, ".cache", `training-${name}.mjs`);
  const entryPoints = [`training/${name}.ts`];
  await build({ entryPoints, outfile, bundle: true, packages: "external", platform: "node", format: "esm" });
  return import(pathToFileURL(outfile).href);
}
