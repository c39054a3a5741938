// `npm run bench` runs every benchmark sequentially; `npm run bench -- quality` runs one.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/workspace.mjs";

const directory = join(root, "test/bench");
const otherNames = readdirSync(directory).flatMap((file) => file.match(/^(?!run\.|quality\.)(.*)\.mjs$/)?.[1] ?? []);
const benchmarkNames = ["quality", ...otherNames];
const [name, ...flags] = process.argv.slice(2);
if (name && !benchmarkNames.includes(name)) {
  console.error(`benchmark: expected one of ${benchmarkNames.join(", ")}, received "${name}".`);
  process.exit(2);
}
for (const benchmark of name ? [name] : benchmarkNames) {
  console.log(`\n== ${benchmark} ==`);
  const args = ["--expose-gc", join(directory, `${benchmark}.mjs`), ...flags];
  if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
