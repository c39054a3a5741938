import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { loadMallocTrim } from "./trim-memory.js";

const hasGlibc = Boolean(process.report.getReport().header.glibcVersionRuntime);

it.runIf(hasGlibc)("returns freed blocks between live ones to the operating system", () => {
  const mallocTrim = loadMallocTrim();
  // 64 KiB is below glibc's mmap threshold. Every tenth block stays allocated, so the arena cannot shrink.
  const blocks = Array.from({ length: 2000 }, () => new Uint8Array(1 << 16).fill(1).buffer);
  for (const [index, block] of blocks.entries()) if (index % 10 < 9) block.transfer(0);
  const rssBefore = process.memoryUsage.rss();
  mallocTrim();
  expect(rssBefore - process.memoryUsage.rss()).toBeGreaterThan(50e6);
  expect(blocks.filter(({ detached }) => !detached)).toHaveLength(200);
});

it.runIf(hasGlibc)("prints no warning of its own, and leaves later warnings enabled", async () => {
  const program = `const { loadMallocTrim } = await import(${JSON.stringify(new URL("trim-memory.ts", import.meta.url))});
    loadMallocTrim()();
    process.emitWarning("later");`;
  const { stderr } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", program]);
  expect(stderr.match(/\w*Warning: .*/g)).toEqual(["Warning: later"]);
});
