// Compares scrapes through the server, in its own process, with transcodeMany on the same pages. Then measures memory.
// Usage: npm run bench -- server [pages per round] [requests for memory] [seconds to idle afterwards]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createOccam } from "@occam/core";
import { request } from "undici";
import { root } from "../../scripts/workspace.mjs";
import { startCorpusSite } from "./support/corpus-site.mjs";

const CONCURRENCY = 16;
const ROUND_COUNT = 3;
const HEALTH_INTERVAL_MS = 20;
const [pageCount = 400, memoryRequestCount = 5000, idleSeconds = 0] = process.argv.slice(2).map(Number);

const { allowedHosts, generateUrls, stop } = await startCorpusSite();
const home = mkdtempSync(join(tmpdir(), "occam-bench-"));
// Unlike the occam-server command, this has no browser, which would request the corpus pages' public subresources.
const PROGRAM = 'import { serveUntilSignal } from "@occam/server"; await serveUntilSignal({ port: 0 });';
const server = spawn(process.execPath, ["--input-type=module", "--eval", PROGRAM], {
  cwd: root,
  env: { OCCAM_HOME: home, OCCAM_ALLOW_PRIVATE_URLS: allowedHosts.join() },
  stdio: ["ignore", "ignore", "pipe"],
});
process.on("exit", () => server.kill());
const [serverUrl] = /http:\S+/.exec(await once(server.stderr, "data"));

async function readMetric(name) {
  const text = await (await request(`${serverUrl}/metrics`)).body.text();
  return Number(new RegExp(`^${name} (.*)`, "m").exec(text)[1]);
}
const readMegabytes = async (name) => Math.round((await readMetric(name)) / 1e6);
const readMemory = async (stage) => ({
  stage,
  "RSS (MB)": await readMegabytes("process_resident_memory_bytes"),
  "heap (MB)": await readMegabytes("nodejs_heap_size_used_bytes"),
});

/** Returns the number of successes. The workers share the `urls` generator. */
async function scrapeUrls(urls) {
  let successCount = 0;
  const runWorker = async () => {
    for (const url of urls) {
      const response = await request(`${serverUrl}/v2/scrape`, { method: "POST", body: JSON.stringify({ url }) });
      await response.body.arrayBuffer();
      if (response.statusCode === 200) successCount++;
    }
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, runWorker));
  return successCount;
}

async function scrapeWithHealthChecks(urls, latenciesMs) {
  let isDone = false;
  const scraped = scrapeUrls(urls).finally(() => {
    isDone = true;
  });
  while (!isDone) {
    const start = performance.now();
    await (await request(`${serverUrl}/health`)).body.dump();
    latenciesMs.push(performance.now() - start);
    await sleep(HEALTH_INTERVAL_MS);
  }
  return scraped;
}

/** The rounds alternate, so that other load on the machine affects both alike. */
async function measureThroughput() {
  await using occam = createOccam({ home, allowPrivateUrls: allowedHosts });
  const latenciesMs = [];
  const contenders = {
    transcodeMany: {
      readUrls: async (urls) =>
        (await Array.fromAsync(occam.transcodeMany(urls, { concurrency: CONCURRENCY }), ({ ok }) => ok)).filter(Boolean)
          .length,
      getCpuSeconds: () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6,
    },
    server: {
      readUrls: (urls) => scrapeWithHealthChecks(urls, latenciesMs),
      getCpuSeconds: () => readMetric("process_cpu_seconds_total"),
    },
  };
  const totals = {};
  for (const { readUrls } of Object.values(contenders)) await readUrls(generateUrls(pageCount, 1));
  latenciesMs.length = 0;
  for (let round = 0; round < ROUND_COUNT; round++) {
    for (const [name, { readUrls, getCpuSeconds }] of Object.entries(contenders)) {
      totals[name] ??= { read: 0, seconds: 0, cpuSeconds: 0 };
      const [cpuStart, start] = [await getCpuSeconds(), performance.now()];
      totals[name].read += await readUrls(generateUrls(pageCount, round));
      totals[name].seconds += (performance.now() - start) / 1000;
      totals[name].cpuSeconds += (await getCpuSeconds()) - cpuStart;
    }
  }
  const totalCount = ROUND_COUNT * pageCount;
  console.table(
    Object.entries(totals).map(([name, { read, seconds, cpuSeconds }]) => ({
      name,
      read,
      "pages/s": Math.round(totalCount / seconds),
      "% of transcodeMany": Math.round((100 * totals.transcodeMany.seconds) / seconds),
      "CPU ms/page": Number(((1000 * cpuSeconds) / totalCount).toFixed(1)),
    })),
  );
  latenciesMs.sort((a, b) => a - b);
  const getPercentile = (share) => latenciesMs[Math.floor(share * (latenciesMs.length - 1))].toFixed(1);
  console.log(
    `/health under load, ${latenciesMs.length} requests: median ${getPercentile(0.5)} ms, p99 ${getPercentile(0.99)} ms`,
  );
}

const memoryRows = [await readMemory("idle, at start")];
if (pageCount > 0) await measureThroughput();
// The smallest 2% of the corpus bounds the run time; a leak per request does not depend on the page's size.
const stepCount = Math.ceil(memoryRequestCount / 10);
for (let total = stepCount; stepCount > 0 && total <= memoryRequestCount; total += stepCount) {
  await scrapeUrls(generateUrls(stepCount, 0, "?small"));
  memoryRows.push(await readMemory(`${total} requests`));
}
if (idleSeconds > 0)
  memoryRows.push(await sleep(1000 * idleSeconds).then(() => readMemory(`idle for ${idleSeconds} s`)));
console.table(memoryRows);

server.kill();
await once(server, "exit");
stop();
rmSync(home, { recursive: true });
