import { mkdtempDisposable, readdir, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { withLock } from "./file-lock.js";

// Staggered removals reproduce a waiter that acts late on a lock that it saw stale.
vi.mock("node:fs/promises", async (importOriginal) => {
  const original = await importOriginal();
  let callCount = 0;
  return { ...original, rm: (...args) => sleep((callCount++ % 4) * 8).then(() => original.rm(...args)) };
});

test("admits one waiter at a time after stale locks, and leaves no file", async () => {
  await using directory = await mkdtempDisposable(join(tmpdir(), "occam-lock-"));
  const path = join(directory.path, "store");
  for (const suffix of [".lock", ".gate.lock", ".lock.lock"]) {
    await writeFile(path + suffix, "");
    await utimes(path + suffix, 1, 1);
  }
  let counter = 0;
  const incrementCounter = async () => {
    const value = counter;
    await sleep(30);
    counter = value + 1;
  };
  await Promise.all(Array.from({ length: 6 }, () => withLock(path, incrementCounter)));
  expect(counter).toBe(6);
  expect(await readdir(directory.path)).toEqual([]);
});

test("assertHeld throws once another process has taken the lock", async () => {
  await using directory = await mkdtempDisposable(join(tmpdir(), "occam-lock-"));
  const path = join(directory.path, "store");
  await withLock(path, async (assertHeld) => {
    await assertHeld();
    await writeFile(`${path}.lock`, "another token");
    await expect(assertHeld()).rejects.toMatchObject({ details: { reason: "lock_expired" } });
  });
});
