import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tscPath } from "../../scripts/workspace.mjs";

/** Type-checks `files` under `config`, which is written to `directory` as its tsconfig.json. One line per error. */
export function listTypeErrors(directory: string, files: string[], config: object): string[] {
  writeFileSync(join(directory, "tsconfig.json"), JSON.stringify({ ...config, files, include: [] }));
  const flags = ["--noEmit", "--incremental", "false", "--pretty", "false"];
  const { stdout, stderr } = spawnSync(process.execPath, [tscPath, ...flags], { cwd: directory, encoding: "utf8" });
  return `${stdout}${stderr}`.split("\n").filter((line) => /^\S/.test(line));
}
