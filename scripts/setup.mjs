// Installs and builds when needed; --tests also installs test/package.json. Prints on stderr only, since stdout
// belongs to the command that follows.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { getModifiedTime, isBuilt, root } from "./workspace.mjs";

function runNpm(command, cwd) {
  const { status } = spawnSync(`npm --prefix . ${command}`, { cwd, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function installIfStale(directory) {
  const installedAt = getModifiedTime(join(directory, "node_modules/.package-lock.json"));
  if (installedAt < getModifiedTime(join(directory, "package-lock.json"))) runNpm("ci --ignore-scripts", directory);
}

installIfStale(root);
if (process.argv.includes("--tests")) installIfStale(join(root, "test"));
if (!isBuilt({ types: false })) runNpm("run --silent build -- --no-types", root);
