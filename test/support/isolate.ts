// No test may read the developer's settings or write into their home directory.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

for (const name of Object.keys(process.env)) {
  if (/^(OCCAM|WT)_/.test(name) && name !== "OCCAM_BROWSER_EXECUTABLE_PATH") delete process.env[name];
}
process.env.npm_config_cache ??= join(process.env.HOME ?? tmpdir(), ".npm");

const home = mkdtempSync(join(tmpdir(), "occam-test-"));
process.env.HOME = home;
process.env.USERPROFILE = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));
