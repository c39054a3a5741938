// Measures the cost of 10x input, heap growth over many conversions, and import time. See docs/limits.md.
import { fileURLToPath } from "node:url";
import { getPeakMib, measureTime, runInChildProcess } from "./support/process.mjs";
import { computeMedian, roundTo } from "./support/statistics.mjs";
import { createPage, joinRepeated, PROSE } from "./support/text.mjs";

const CONVERSIONS = 10_000;
const createCells = (n, tag) => joinRepeated(n, (i) => `<${tag}>berth ${i}`);
const SHAPES = {
  "long prose": (n) => joinRepeated(n * 1000, (i) => `<p>Rule ${i}. ${PROSE} <em>${PROSE}</em></p>`),
  "one wide table": (n) =>
    `<table><tr>${createCells(n * 200, "th")}${joinRepeated(10, () => `<tr>${createCells(n * 200, "td")}`)}</table>`,
  "many links": (n) => `<p>${joinRepeated(n * 2000, (i) => `then see <a href="/berths/${i}">berth ${i}</a>, `)}</p>`,
  "deep lists": (n) =>
    joinRepeated(n * 100, (i) => `${`<ul><li>Berth ${i} is kept clear.`.repeat(20)}${"</ul>".repeat(20)}`),
};

async function loadConverter() {
  const { htmlToMarkdown } = await import("@occam/core");
  return (inner) => {
    const result = htmlToMarkdown(createPage(inner));
    if (!result.ok) throw new Error(result.failure.message);
  };
}

/** Each job runs in a child process. */
const JOBS = {
  async convert(shape, size) {
    const convert = await loadConverter();
    convert("");
    const idle = getPeakMib();
    const html = SHAPES[shape](Number(size));
    convert(html);
    const mib = getPeakMib() - idle;
    // Both sizes convert the same total input, so that JIT compilation and garbage collection are amortized equally.
    const runs = 30 / size;
    const { cpuMs } = await measureTime(() => joinRepeated(runs, () => convert(html)));
    return { cpuMs: cpuMs / runs, mib };
  },
  async heap() {
    const convert = await loadConverter();
    const heap = {};
    for (let n = 1; n <= CONVERSIONS; n++) {
      convert(`<h2 id="h${n}" class="c${n}">Berth ${n}</h2><ul><li><a href="/${n}">word${n}</a></ul><x-${n}>${PROSE}`);
      if (n % (CONVERSIONS / 5) > 0) continue;
      globalThis.gc();
      heap[`after ${n}`] = roundTo(process.memoryUsage().heapUsed / 2 ** 20, 2);
    }
    return heap;
  },
  async import(...names) {
    const { ms, cpuMs } = await measureTime(() => Promise.all(names.map((name) => import(name))));
    return { ms, cpuMs };
  },
};
const runJob = (...args) => runInChildProcess(["--expose-gc", fileURLToPath(import.meta.url), ...args], 300_000);

async function reportGrowth() {
  const rows = {};
  for (const shape of Object.keys(SHAPES)) {
    const [small, large] = [await runJob("convert", shape, "1"), await runJob("convert", shape, "10")];
    rows[shape] = {
      "CPU ms": roundTo(small.cpuMs),
      "CPU ms at 10×": roundTo(large.cpuMs),
      "time ratio": roundTo(large.cpuMs / small.cpuMs, 1),
      MiB: roundTo(small.mib),
      "MiB at 10×": roundTo(large.mib),
      "memory ratio": roundTo(large.mib / small.mib, 1),
    };
  }
  console.log("Ten times the input (target: ratios of at most 12)");
  console.table(rows);
}

async function reportImportTime() {
  const [occamRuns, peerRuns] = [[], []];
  for (let i = 0; i < 7; i++) {
    occamRuns.push(await runJob("import", "@occam/core"));
    peerRuns.push(await runJob("import", "@mozilla/readability", "linkedom", "turndown"));
  }
  const createRow = (field) => {
    const [occam, stack] = [occamRuns, peerRuns].map((runs) => computeMedian(runs.map((one) => one[field])));
    return {
      Occam: roundTo(occam),
      "Readability + linkedom + Turndown": roundTo(stack),
      ratio: roundTo(occam / stack, 2),
    };
  };
  console.log("Import, median of 7 (target: a ratio of at most 1.5)");
  console.table({ ms: createRow("ms"), "CPU ms": createRow("cpuMs") });
}

const [job, ...args] = process.argv.slice(2);
if (job) console.log(JSON.stringify(await JOBS[job](...args)));
else {
  await reportGrowth();
  console.table({ "heap (MiB)": await runJob("heap") });
  await reportImportTime();
}
