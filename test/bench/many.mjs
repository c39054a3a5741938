// Compares pages per second over loopback with undici + Readability + linkedom + Turndown, then measures memory.
// Usage: npm run bench -- many [page count for throughput] [page count for memory]

import { generateKeyPairSync } from "node:crypto";
import { createOccam } from "@occam/core";
import pLimit from "p-limit";
import { request } from "undici";
import { startCorpusSite } from "./support/corpus-site.mjs";
import { convertWithReadability } from "./support/peers.mjs";

const CONCURRENCY = 16;
const WARM_UP = 200;
const [speedPages = 500, memoryPages = 20_000] = process.argv.slice(2).map(Number);

const { allowedHosts, generateUrls, stop } = await startCorpusSite();
const signingKey = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
  type: "pkcs8",
  format: "pem",
});
const createClient = (workers) => createOccam({ workers, signingKey, allowPrivateUrls: allowedHosts });

async function convertWithOccam(occam, list) {
  let read = 0;
  for await (const page of occam.transcodeMany(list, { concurrency: CONCURRENCY }))
    if (page.ok && page.receipt.signed) read++;
  return read;
}

async function convertWithPeers(list) {
  const read = async (url) => convertWithReadability(await (await request(url)).body.text());
  return (await pLimit(CONCURRENCY).map(list, read)).filter(Boolean).length;
}

async function measureThroughput(readAll) {
  await readAll(generateUrls(WARM_UP, 1));
  const [cpu, start] = [process.cpuUsage(), performance.now()];
  const read = await readAll(generateUrls(speedPages));
  const seconds = (performance.now() - start) / 1000;
  const { user, system } = process.cpuUsage(cpu);
  return { read, "pages/s": speedPages / seconds, "CPU ms/page": (user + system) / 1000 / speedPages };
}

async function measureOccamThroughput(workers) {
  const occam = createClient(workers);
  return measureThroughput((list) => convertWithOccam(occam, list)).finally(() => occam.close());
}

/** Uses the smallest 2% of the corpus to bound the run time; a per-page leak does not depend on page size. */
async function measureMemory() {
  const occam = createClient();
  const rows = [];
  let pages = 0;
  for await (const _ of occam.transcodeMany(generateUrls(memoryPages, 0, "?small"), { concurrency: CONCURRENCY })) {
    if (++pages % Math.ceil(memoryPages / 10) !== 0) continue;
    globalThis.gc();
    const { heapUsed, rss } = process.memoryUsage();
    rows.push({ pages, "heap (MB)": round(heapUsed / 1e6), "with threads, RSS (MB)": Math.round(rss / 1e6) });
  }
  await occam.close();
  return rows;
}

const round = (value) => Number(value.toFixed(1));

if (speedPages > 0) {
  const rows = {
    Occam: await measureOccamThroughput(),
    "Occam, workers: 0": await measureOccamThroughput(0),
    Readability: await measureThroughput(convertWithPeers),
  };
  const peer = rows.Readability["pages/s"];
  for (const row of Object.values(rows)) {
    row.times = row["pages/s"] / peer;
    for (const name of Object.keys(row)) row[name] = round(row[name]);
  }
  console.table(rows);
}
if (memoryPages > 0) console.table(await measureMemory());
stop();
