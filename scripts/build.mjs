// Flags: --no-types builds JavaScript alone; --if-stale skips a build that is current; --check-api and --update-api
// compare or rewrite the API reports.
import { chmodSync, copyFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { collectLicences } from "./licences.mjs";
import { isBuilt, markBuilt, packages, root } from "./workspace.mjs";

const hasFlag = (name) => process.argv.includes(`--${name}`);
const types = !hasFlag("no-types");

// npm runs `prepare` twice in one git install, and `prepack` once for each package.
if (hasFlag("if-stale") && isBuilt({ types })) process.exit();

const BUILTIN_PREFIX = "\0builtin:";
const HAS_LAZY_GETTERS = /^node:(?:buffer|crypto|fs|process|stream|util)$/;

/**
 * Loads built-in modules through `process.getBuiltinModule`. An application's ESM bundle has no `require` for a CommonJS
 * library to call, and an `import` evaluates all of a module's lazy getters, which takes several milliseconds.
 */
const builtinModulePlugin = {
  name: "builtin-module",
  resolveId: (id, _, { kind }) =>
    isBuiltin(id) && (kind === "require-call" || (kind === "import-statement" && HAS_LAZY_GETTERS.test(id)))
      ? BUILTIN_PREFIX + id
      : null,
  load: (id) =>
    id.startsWith(BUILTIN_PREFIX)
      ? `module.exports = process.getBuiltinModule("${id.slice(BUILTIN_PREFIX.length)}");`
      : null,
};

/**
 * Each of these chunks has the modules that its root imports statically and that no earlier chunk has. Automatic
 * splitting would make a hundred chunks, and Node takes half a millisecond to resolve each.
 */
const CORE_CHUNK_ROOTS = {
  core: "index.ts",
  convert: "operations/convert.ts",
  transcode: "operations/transcode.ts",
  "all-operations": "operations.ts",
};

function createCoreChunkGroup(directory, entryIds) {
  let chunkNames;
  const assignChunks = (context) => {
    const names = new Map();
    for (const [name, file] of Object.entries(CORE_CHUNK_ROOTS)) {
      const ids = new Set([join(directory, "src", file)]);
      for (const id of ids) {
        if (!names.has(id) && !entryIds.includes(id)) names.set(id, name);
        for (const importedId of context.getModuleInfo(id)?.importedIds ?? []) ids.add(importedId);
      }
    }
    return names;
  };
  const getChunkName = (id, context) => {
    chunkNames ??= assignChunks(context);
    return chunkNames.get(id);
  };
  return { debugName: "core", name: getChunkName, includeDependenciesRecursively: false };
}

const { build } = await import("rolldown");
for (const workspace of packages) await bundlePackage(workspace);
copyFileSync(join(root, "playbooks/playbook.schema.json"), join(root, "packages/core/dist/playbook.schema.json"));
if (types) {
  const { rollUpDeclarations } = await import("./declarations.mjs");
  rollUpDeclarations({ check: hasFlag("check-api"), update: hasFlag("update-api") });
}
markBuilt({ types });

/**
 * Libraries under a package's `devDependencies` are bundled into it. Node takes longer to resolve their hundreds of
 * modules than to convert a page; CommonJS ones break an application's ESM bundle; and Bun replaces an imported
 * `undici` with a stub that has no connector, on which the SSRF guard depends.
 */
async function bundlePackage({ directory, manifest, modules, programs }) {
  const outdir = join(directory, "dist");
  rmSync(outdir, { recursive: true, force: true });
  const dependencies = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  // These are bundled too, and are still dependencies because published types name them.
  const externalNames = dependencies.filter((name) => !["parse5", "unified", "zod"].includes(name));
  const input = [...modules, ...programs].map((name) => join(directory, "src", `${name}.ts`));
  const { output } = await build({
    input,
    preserveEntrySignatures: "allow-extension",
    external: [/^@occam\//, ...externalNames.map((name) => new RegExp(`^${RegExp.escape(name)}(?:/|$)`))],
    plugins: [builtinModulePlugin],
    platform: "node",
    tsconfig: false,
    resolve: { extensionAlias: { ".js": [".ts", ".js"] } },
    // Compiling the source is half of the import time. Function names stay, for readable stack traces.
    output: {
      dir: outdir,
      format: "esm",
      comments: false,
      codeSplitting: { groups: manifest.name === "@occam/core" ? [createCoreChunkGroup(directory, input)] : [] },
      minify: { compress: false, mangle: { toplevel: false, keepNames: true }, codegen: { asciiOnly: true } },
    },
  });
  for (const name of programs) chmodSync(join(outdir, `${name}.js`), 0o755);
  copyFileSync(join(root, "LICENSE"), join(directory, "dist/LICENSE"));
  const licences = collectLicences(output.flatMap(({ moduleIds = [] }) => moduleIds));
  if (licences) writeFileSync(join(directory, "dist/THIRD-PARTY-LICENSES"), licences);
}
