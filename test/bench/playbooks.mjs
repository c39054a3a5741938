// Measures the CPU time that a playbook directory adds to transcode. Clients are interleaved to cancel out load.

import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createOccam } from "@occam/core";
import { computeMedian } from "./support/statistics.mjs";

const READS = 600;
const WARM_UP = 100;

const createParagraph = (n) =>
  `<p>Berth ${n} is kept clear for the ferry from dawn until the last crossing, and a vessel that lies there may be moved.</p>`;
const page = `<title>Harbour rules</title><nav><a href="/">Home</a></nav><article><h1>Harbour rules</h1>${Array.from({ length: 30 }, (_, n) => createParagraph(n)).join("")}</article>`;
const server = createServer((_request, response) => response.setHeader("content-type", "text/html").end(page));
await once(server.listen(0, "127.0.0.1"), "listening");
const host = `127.0.0.1:${server.address().port}`;

function createCase(count, { matches = false, playbookPolicy } = {}) {
  const directory = mkdtempSync(join(tmpdir(), "occam-playbooks-"));
  for (let n = 0; n < count; n++) {
    const hosts = [matches && n === 0 ? host : `site${n}.example`];
    const playbook = { schema_version: "1.0", id: `site${n}`, hosts, extract: { contentSelectors: ["article"] } };
    writeFileSync(join(directory, `${n}.json`), JSON.stringify(playbook));
  }
  const occam = createOccam({ playbooksLocalRoot: directory, allowPrivateUrls: [host], receipts: false });
  return { directory, occam, playbookPolicy, times: [] };
}

const cases = {
  "playbooks off": createCase(0, { playbookPolicy: "off" }),
  none: createCase(0),
  "16, for other sites": createCase(16),
  "1,000, for other sites": createCase(1000),
  "1,000, one for this site": createCase(1000, { matches: true }),
};

async function measureTranscode({ occam, playbookPolicy }) {
  const start = process.cpuUsage();
  const result = await occam.transcode(`http://${host}/`, { playbookPolicy });
  if (!result.ok) throw new Error(result.failure.message);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

for (let read = 0; read < WARM_UP + READS; read++) {
  for (const item of Object.values(cases)) item.times.push(await measureTranscode(item));
}

const getMedianMs = ({ times }) => computeMedian(times.slice(WARM_UP));
const rows = Object.entries(cases).map(([name, item]) => ({
  playbooks: name,
  "median read (ms)": Number(getMedianMs(item).toFixed(2)),
  "added (ms)": Number((getMedianMs(item) - getMedianMs(cases["playbooks off"])).toFixed(2)),
  // The first call in the process also loads the HTTP client and the model.
  "first read (ms)": Math.round(item.times[0]),
}));
console.table(rows);

for (const { occam, directory } of Object.values(cases)) {
  await occam.close();
  rmSync(directory, { recursive: true });
}
server.close();
