// Measures event loop delay while converting 5 MB pages, with and without the worker pool.

import { once } from "node:events";
import { createServer } from "node:http";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { createOccam } from "@occam/core";

const PAGE_BYTES = 5_000_000;
const READS = 4;

function createLargePage() {
  let html = "<!doctype html><title>Harbour rules</title><main><h1>Harbour rules</h1>";
  for (let n = 1; html.length < PAGE_BYTES; n++) {
    const rule = `Berth ${n} is kept clear for the ferry from dawn until the last crossing, and a vessel that lies there without leave may be moved at its owner's cost.`;
    html += `<h2 id="r${n}">Rule ${n}</h2><p>${rule} See <a href="#r${n + 1}">the next rule</a>. ${rule}</p>`;
    html += `<p>${rule} <em>${rule}</em></p><ul><li>${rule}</li><li>Call <code>berth(${n})</code> first.</li></ul>`;
  }
  return Buffer.from(html);
}

const page = createLargePage();
const server = createServer((_request, response) => response.setHeader("content-type", "text/html").end(page));
await once(server.listen(0, "127.0.0.1"), "listening");
const host = `127.0.0.1:${server.address().port}`;

async function measureEventLoopDelay(workers) {
  const occam = createOccam({ workers, allowPrivateUrls: [host], receipts: false });
  const transcodePage = async () => {
    const result = await occam.transcode(`http://${host}/`, { backendPolicy: "http" });
    if (!result.ok) throw new Error(result.failure.message);
  };
  await transcodePage();
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const start = performance.now();
  await Promise.all(Array.from({ length: READS }, transcodePage));
  const elapsed = performance.now() - start;
  // The last delay is recorded only in the next event loop iteration.
  await setTimeout(5);
  delay.disable();
  await occam.close();
  return {
    "ms per page": Math.round(elapsed / READS),
    "delay p99 (ms)": Math.round(delay.percentile(99) / 1e6),
    "longest delay (ms)": Math.round(delay.max / 1e6),
  };
}

console.table({ pool: await measureEventLoopDelay(undefined), "workers: 0": await measureEventLoopDelay(0) });
server.close();
