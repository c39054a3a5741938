import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

export const tscPath = join(root, "node_modules/typescript/bin/tsc");

export const readManifest = (directory) => JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));

/** The packages in build order. `dist/x.js` in a manifest is built from `src/x.ts`. */
export const packages = readManifest(root)
  .workspaces.map((path) => {
    const directory = join(root, path);
    const manifest = readManifest(directory);
    const hasSource = (name) => existsSync(join(directory, "src", `${name}.ts`));
    const listEntryNames = (files) => files.map((file) => basename(file, ".js")).filter(hasSource);
    const modules = listEntryNames(Object.values(manifest.exports ?? {}).flatMap((target) => target.default ?? []));
    const programs = listEntryNames([...Object.values(manifest.bin ?? {}), "worker.js"]);
    return { path, directory, manifest, modules, programs };
  })
  .filter(({ modules, programs }) => modules.length + programs.length > 0);

/** When a file, or the newest file under a directory, last changed; 0 if there is none. Tests do not count. */
export function getModifiedTime(path) {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return stat?.mtimeMs ?? 0;
  const names = readdirSync(path).filter((name) => !name.endsWith(".test.ts"));
  return Math.max(stat.mtimeMs, ...names.map((name) => getModifiedTime(join(path, name))));
}

const STAMP = join(root, ".cache/built");

export function markBuilt({ types }) {
  mkdirSync(dirname(STAMP), { recursive: true });
  writeFileSync(STAMP, types ? "with types" : "");
}

/** Whether the last build is newer than all that it was made from, and has declarations if `types` is set. */
export function isBuilt({ types }) {
  const listPackagePaths = (name) => packages.map(({ directory }) => join(directory, name));
  const shared = ["playbooks", "scripts", "package-lock.json"].map((name) => join(root, name));
  const builtAt = Math.min(...[STAMP, ...listPackagePaths("dist")].map(getModifiedTime));
  const editedAt = Math.max(
    ...[...shared, ...listPackagePaths("src"), ...listPackagePaths("package.json")].map(getModifiedTime),
  );
  return builtAt >= editedAt && (!types || readFileSync(STAMP, "utf8") !== "");
}
