import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { describe, expect, it, onTestFinished } from "vitest";
import { createArticle } from "../../../../test/support/pages.js";
import { createColumn, makePdf } from "../../../../test/support/pdf.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { runTask } from "./run-task.js";
import { WorkerPool } from "./worker-pool.js";

const testDirectory = fileURLToPath(new URL(".", import.meta.url));

const FAULTY_WORKER = `export default (input) => {
  const kept = [];
  while (input.counter) Atomics.add(input.counter, 0, 1);
  while (input === "heap") kept.push(new Array(100_000).fill(1.5));
  while (input === "buffers" && kept.length < 200) kept.push(Buffer.alloc(1 << 20, 1));
  while (input === "buffers");
  if (input === "crash") return new Promise(() => setImmediate(() => { throw new Error("boom"); }));
  return { value: input };
};`;

function createPool(size: number, worker?: string) {
  const workerFile = worker && join(createTempDirectory(), "worker.mjs");
  if (workerFile) writeFileSync(workerFile, worker);
  const pool = new WorkerPool(size, worker ? { workerFile, maxHeapMb: 32 } : {});
  onTestFinished(() => pool.close());
  return pool;
}

const counter = () => new Int32Array(new SharedArrayBuffer(4));

describe("WorkerPool", () => {
  it("returns the same blocks and errors as inline execution", async () => {
    const execution = { pool: createPool(1), preferPool: true };
    const source = {
      body: Array.from({ length: 2500 }, (_, n) => `Stop ${n}`).join("\n\n"),
      contentType: "text/plain",
    };
    expect(await runTask("convert", source, {}, execution)).toEqual(await runTask("convert", source, {}));
    await expect(runTask("convert", { body: makePdf(["scan"]) }, {}, execution)).rejects.toMatchObject({
      code: "extraction_failed",
      details: { reason: "pdf_scanned" },
    });
  });

  it("runs large pages in a thread and small ones inline", async () => {
    const pool = createPool(1, "export default () => ({ value: { title: 'from a thread' } })");
    expect((await runTask("convert", { body: createArticle() }, {}, { pool })).title).toBe("Crossing the river");
    expect((await runTask("convert", { body: createArticle(" ".repeat(1 << 20)) }, {}, { pool })).title).toBe(
      "from a thread",
    );
  });

  it.each(["map", "inspect", "listLinks"])(
    "runs %s in a thread for a large page, with the inline result",
    async (name) => {
      const source = {
        body: createArticle(`<a href="/stops">Stops</a>${" ".repeat(1 << 20)}`),
        url: "https://ferry.example/",
      };
      const identityPool = createPool(1, "export default ({ name }) => ({ value: name })");
      expect(await runTask(name, source, {}, { pool: identityPool })).toBe(name);
      expect(await runTask(name, source, {}, { pool: createPool(1) })).toEqual(await runTask(name, source, {}));
    },
  );

  it("terminates a task on abort, and continues with queued tasks", async () => {
    const pool = createPool(1, FAULTY_WORKER);
    const [input, controller] = [{ counter: counter() }, new AbortController()];
    const spinning = pool.run(input, { signal: controller.signal });
    const waiting = pool.run("next");
    await expect(pool.run("late", { signal: AbortSignal.timeout(1) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
    await expect.poll(() => input.counter[0], { timeout: 30_000 }).not.toBe(0);
    controller.abort(new Error("enough"));
    await expect(spinning).rejects.toThrow("enough");
    expect(await waiting).toBe("next");
    const count = input.counter[0];
    await setTimeout(50);
    expect(input.counter[0]).toBe(count);
  });

  it.each([
    ["a deadline", { counter: counter() }, { timeoutMs: 300 }, "timeout", "convert_time"],
    ["a full heap", "heap", {}, "response_too_large", "worker_memory"],
    ["growing buffers", "buffers", { maxGrowthMb: 32 }, "response_too_large", "worker_memory"],
    ["a crash", "crash", {}, "extraction_failed", "worker_died"],
  ])("fails only the affected task on %s", async (_cause, input, limits, code, reason) => {
    const pool = createPool(1, FAULTY_WORKER);
    const results = await Promise.allSettled([pool.run(input, limits), pool.run("next")]);
    expect(results).toMatchObject([{ reason: { code, details: { reason } } }, { value: "next" }]);
  });

  it("fails each task when no thread can start", async () => {
    const pool = createPool(1, "throw new Error('cannot start')");
    const results = await Promise.allSettled([pool.run(1), pool.run(2)]);
    expect(results).toMatchObject(Array(2).fill({ reason: { details: { reason: "worker_died" } } }));
  });

  it("fails pending tasks on close, and can be reused", async () => {
    const pool = createPool(1, FAULTY_WORKER);
    await pool.run("warm");
    const results = Promise.allSettled([1, 2].map(() => pool.run({ counter: counter() })));
    await setTimeout(20);
    await pool.close();
    expect(await results).toMatchObject(Array(2).fill({ reason: { code: "extraction_failed" } }));
    expect(await pool.run("again")).toBe("again");
  });

  it("starts no thread when its size is 0", async () => {
    const pool = createPool(0, "throw new Error('cannot start')");
    expect((await runTask("convert", { body: createArticle() }, {}, { pool, preferPool: true })).title).toBe(
      "Crossing the river",
    );
  });
});

describe("an application", () => {
  async function bundleAndRun(contents: string, format: "esm" | "cjs") {
    const directory = createTempDirectory();
    const outfile = join(directory, format === "esm" ? "app.mjs" : "app.cjs");
    await build({
      stdin: { contents, resolveDir: testDirectory },
      bundle: true,
      platform: "node",
      format,
      outfile,
      logLevel: "silent",
    });
    writeFileSync(join(directory, "worker.js"), "throw new Error('a file of the application')");
    return promisify(execFile)(process.execPath, [outfile], { timeout: 25_000 });
  }

  it("exits without output when its pool was never closed", async () => {
    const site = await serveRoutes({ "/": { headers: {}, body: makePdf([createColumn(["A page of a PDF."])]) } });
    const program = `import { createOccam } from "@occam/core";
      const page = await createOccam({ allowPrivateUrls: ["${site.host}"], receipts: false }).transcode("${site.origin}/");
      console.log(page.markdown, typeof DOMMatrix);`;
    // Shorter than IDLE_TIMEOUT_MS.
    const execResult = promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], {
      cwd: testDirectory,
      timeout: 25_000,
    });
    expect(await execResult).toEqual({ stdout: "A page of a PDF. undefined\n", stderr: "" });
  });

  it.each(["esm", "cjs"] as const)("converts large pages and PDFs when it is bundled as %s", async (format) => {
    const pdf = makePdf([createColumn(["A page of a PDF."])]).toString("base64");
    const program = `import { runTask } from "./run-task.js"; import { WorkerPool } from "./worker-pool.js";
      const bodies = [${JSON.stringify(createArticle())} + " ".repeat(1 << 20), Buffer.from("${pdf}", "base64")];
      Promise.all(bodies.map((body) => runTask("convert", { body }, {}, { pool: new WorkerPool() })))
        .then(([page, pdf]) => console.log(page.title, "/", pdf.blocks[0].text));`;
    expect(await bundleAndRun(program, format)).toEqual({
      stdout: "Crossing the river / A page of a PDF.\n",
      stderr: "",
    });
  });
});
