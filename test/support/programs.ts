import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, it } from "vitest";
import { findBrowser } from "../../packages/browser/src/chromium/find.js";

/** The path of a program on `PATH`. `chromium` stands for any browser that Occam would use. */
async function findProgram(program: string): Promise<string | undefined> {
  if (program === "chromium") return (await findBrowser().catch(() => undefined))?.path;
  const directories = (process.env.PATH ?? "").split(delimiter);
  return directories.map((directory) => join(directory, program)).find(existsSync);
}

/**
 * A `describe` for tests that drive real programs: `const suite = await describeWith("redis-server")`. If one is
 * missing, the suite is skipped and says so; under CI it fails.
 */
export async function describeWithPrograms(...programs: string[]) {
  const paths = await Promise.all(programs.map(findProgram));
  const missing = programs.filter((_, i) => !paths[i]).join(" and ");
  return (name: string, tests: () => void): void => {
    if (!missing) return void describe(name, tests);
    const message = `"${name}" was not tested: install ${missing}.`;
    // Vitest holds back `console` output of a file whose tests are all skipped.
    process.stderr.write(`\n*** SKIPPED *** ${message}\n`);
    it.runIf(process.env.CI)(name, () => Promise.reject(new Error(message)));
  };
}
