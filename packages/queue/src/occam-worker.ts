#!/usr/bin/env node
import { createRequire } from "node:module";
import { parseArgs } from "node:util";
import { createOccam } from "@occam/core";
import { readEnvironment } from "@occam/core/operations";
import { findBrowserBackend, findOcrEngine } from "@occam/core/tools";
import { startWorker } from "./worker/start-worker.js";
import { suppressRepeats } from "./worker/suppress-repeats.js";

const HELP = `Usage: occam-worker [options]

Reads the pages of batches and crawls that were submitted to a Redis, until it is stopped.

  --redis-url <url>    Default: OCCAM_REDIS_URL; prefer it for a URL with a password.
  --name <name>        The queue's name. Default: default.
  --concurrency <n>    Maximum URLs in flight. Default: OCCAM_BATCH_PARALLEL, or 4.
  --max-jobs <n>       Maximum crawls, and batches of a server, to coordinate. Default: 32.
  --stall-ms <ms>      Time without a heartbeat before a worker's URLs are reassigned. Default: 30000.
  --grace-ms <ms>      How long SIGINT or SIGTERM waits for the URLs in flight. Default: 25000.
  -h, --help
  -v, --version

The OCCAM_* variables apply. OCCAM_HOST_THROTTLE_MS applies across all workers, and
OCCAM_KEYS_ROOT names the directory with the signing key that they should share.`;

const require = createRequire(import.meta.url);
const logLine = (line: string) => process.stderr.write(`occam-worker: ${line}\n`);

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    options: {
      "redis-url": text,
      name: text,
      concurrency: text,
      "max-jobs": text,
      "stall-ms": text,
      "grace-ms": text,
      help: { type: "boolean", short: "h" },
      version: { type: "boolean", short: "v" },
    },
  });
  if (values.help || values.version) {
    process.stdout.write(`${values.help ? HELP : require("../package.json").version}\n`);
    return;
  }
  const parseNumber = (value?: string) => (value === undefined ? undefined : Number(value));
  for (const notice of readEnvironment().notices) logLine(notice);
  const browser = findBrowserBackend(import.meta.url);
  const worker = await startWorker({
    redisUrl: values["redis-url"],
    name: values.name,
    concurrency: parseNumber(values.concurrency),
    maxJobs: parseNumber(values["max-jobs"]),
    stallMs: parseNumber(values["stall-ms"]),
    graceMs: parseNumber(values["grace-ms"]),
    config: { browser, ocr: findOcrEngine(import.meta.url) },
    onError: suppressRepeats(({ message }) => logLine(message)),
  });
  const stopped = waitForStopSignal();
  const key = await createOccam().publicKey();
  logLine(
    `ready, ${browser ? "with" : "without"} a browser; ${key.ok ? `signing as ${key.keyId}` : key.failure.message}`,
  );

  await stopped;
  logLine("finishing the URLs in flight. Signal again to stop at once.");
  await worker.close();
}

/** The first SIGINT or SIGTERM. A second one ends the process. */
function waitForStopSignal(): Promise<void> {
  let signalCount = 0;
  return new Promise((resolve) => {
    for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => (signalCount++ ? process.exit(1) : resolve()));
  });
}

await main().catch((error: Error) => {
  logLine(error.message);
  process.exitCode = 1;
});
