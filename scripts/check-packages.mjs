// Runs publint and Are the Types Wrong on each package's tarball.
import { execSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { packages, root } from "./workspace.mjs";

const tarballs = join(root, ".cache/tarballs");
const run = (command) => execSync(command, { cwd: tarballs, stdio: "inherit" });

mkdirSync(tarballs, { recursive: true });
run(`npm pack --loglevel=error ${packages.map(({ directory }) => JSON.stringify(directory)).join(" ")}`);

for (const { manifest, modules } of packages) {
  const tarball = `${manifest.name.slice(1).replace("/", "-")}-${manifest.version}.tgz`;
  run(`publint run --strict ${tarball}`);
  // A package that is only a program has no types.
  if (modules.length > 0)
    run(`attw --profile esm-only --format table-flipped --no-summary --no-definitely-typed ${tarball}`);
}
