import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { startSite } from "./support.js";

test.each(["read-page", "langchain-agent", "ai-sdk-agent", "mcp-client"])(
  "examples/%s.mjs reads a page",
  async (name) => {
    const { origin, env } = await startSite();
    const example = fileURLToPath(new URL(`../../examples/${name}.mjs`, import.meta.url));
    const { stdout } = await promisify(execFile)(process.execPath, [example, origin], {
      env: { ...process.env, ...env },
    });
    expect(stdout).toMatch(/The ferry leaves.*\nsha256:[0-9a-f]{64}\n$/s);
  },
);
