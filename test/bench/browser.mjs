// Compares client-rendered pages, and five actions before a read, with a plain Playwright script, then measures memory over `--reads` requests.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { parseArgs } from "node:util";
import { checkBrowser, playwrightBackend } from "@occam/browser";
import { createOccam } from "@occam/core";
import { chromium } from "playwright-core";
import { convertWithReadability } from "./support/peers.mjs";
import { computeMedian } from "./support/statistics.mjs";

const ROUNDS = 3;
const { values: flags } = parseArgs({ options: { reads: { type: "string", default: "300" } } });
const browserInfo = await checkBrowser().catch((error) => console.log(`Skipped: ${error.message}`));
if (!browserInfo) process.exit();

const SENTENCES = [..."ABCDEFGH"].map(
  (pier) =>
    `Boats from pier ${pier} leave on the hour, and take about twenty minutes when the river is calm and clear.`,
);
const CONTENT = `<article><h1>Crossing the river</h1>${SENTENCES.map((text) => `<p>${text}</p>`).join("")}</article>`;
const FORM = `<p>${"Search the timetable by pier and by name, then open a result. ".repeat(5)}</p>
  <button id="filters">Filters</button><form id="fields" hidden><select id="pier"><option>A<option>B</select>
  <input id="query"></form><button id="more" hidden>Open</button>`;
const load = 'fetch("/content").then((response) => response.text())';
const PAGES = {
  "at once": `show(${JSON.stringify(CONTENT)})`,
  "after a request": `${load}.then(show)`,
  "after two requests": `${load}.then(() => ${load}).then(show)`,
  "after a timer": `setTimeout(() => show(${JSON.stringify(CONTENT)}), 300)`,
  "with slow images": `${load}.then((html) => show(html + '<img src="/image?1"><img src="/image?2">'))`,
  "five actions": `show(${JSON.stringify(FORM)}); filters.onclick = () => { fields.hidden = false; };
    fields.onsubmit = () => { ${load}.then(() => { more.hidden = false; }); return false; };
    more.onclick = () => ${load}.then((html) => { if (query.value + pier.value === "ferryB") show(html); })`,
};
const ACTIONS = [
  { type: "click", selector: "#filters" },
  { type: "select", selector: "#pier", value: "B" },
  { type: "fill", selector: "#query", text: "ferry" },
  { type: "press", key: "Enter" },
  { type: "click", selector: "#more" },
];
const getActions = (url) => (url.endsWith("five actions") ? ACTIONS : []);
const DELAYS = { "/content": 100, "/image": 400 };

const server = createServer((request, response) => {
  const { pathname } = new URL(request.url, "http://localhost");
  const script = PAGES[decodeURIComponent(pathname.slice(1))];
  const page = `<!doctype html><title>Ferry</title><nav><a href="/">Home</a></nav><main id="app">Loading…</main>
    <script>const show = (html) => { app.innerHTML = html; }; ${script}</script>`;
  setTimeout(
    () => response.setHeader("content-type", "text/html; charset=utf-8").end(script ? page : CONTENT),
    DELAYS[pathname] ?? 0,
  );
});
await once(server.listen(0, "127.0.0.1"), "listening");
const host = `127.0.0.1:${server.address().port}`;

const occam = createOccam({ browser: playwrightBackend(), allowPrivateUrls: [host], receipts: false });
const renderWithOccam = async (url) =>
  (await occam.transcode(url, { backendPolicy: "browser", actions: getActions(url) })).markdown ?? "";

// The resolver rule restricts Chromium's background requests to loopback.
const launchBrowser = () =>
  chromium.launch({
    executablePath: browserInfo.path,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
async function renderInBrowser(browser, url) {
  const page = await browser.newPage();
  const actions = getActions(url);
  await page.goto(url, { waitUntil: actions.length > 0 ? "load" : "networkidle" });
  for (const { type, selector, text, value, key } of actions) {
    if (type === "press") await page.keyboard.press(key);
    else await page[type === "select" ? "selectOption" : type](selector, text ?? value);
  }
  if (actions.length > 0) {
    await page.waitForLoadState("networkidle");
    // networkidle fires once per document, so it may have passed before the last click.
    await page.waitForSelector("article");
  }
  const html = await page.content();
  await page.close();
  return convertWithReadability(html);
}
async function renderWithScript(url) {
  const browser = await launchBrowser();
  return renderInBrowser(browser, url).finally(() => browser.close());
}

const warmBrowser = await launchBrowser();
const readers = {
  Occam: renderWithOccam,
  script: renderWithScript,
  "script, kept warm": (url) => renderInBrowser(warmBrowser, url),
};
const isComplete = (markdown) => SENTENCES.every((sentence) => markdown.includes(sentence));

// Each reader runs all its pages consecutively, so that none can prewarm while another is being timed.
const table = Object.fromEntries(Object.keys(PAGES).map((name) => [name, {}]));
for (const [reader, read] of Object.entries(readers)) {
  for (let warmUp = 0; warmUp < 2; warmUp++) await read(`http://${host}/at once`);
  for (const [name, row] of Object.entries(table)) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      const startedAt = performance.now();
      if (!isComplete(await read(`http://${host}/${name}`))) row["lost content"] = reader;
      times.push(performance.now() - startedAt);
    }
    row[reader] = Math.round(computeMedian(times));
  }
}
for (const row of Object.values(table)) {
  row["script / Occam"] = Number((row.script / row.Occam).toFixed(1));
  row["lost content"] ??= "none";
}
await warmBrowser.close();
console.log(
  `Version ${browserInfo.version}; ms, median of ${ROUNDS}. The script launches, waits for networkidle and runs Readability.`,
);
console.table(table);

/** Measures the browsers that this process launched. Each is a process group leader. */
function measureFootprint() {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,pgid=,rss="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const leaders = rows.filter(([pid, parent, group]) => parent === process.pid && pid === group).map(([pid]) => pid);
  const browserRows = rows.filter(([, , group, rss]) => leaders.includes(group) && rss > 0);
  globalThis.gc?.();
  return {
    processes: browserRows.length,
    "browser RSS (MB)": Math.round(browserRows.reduce((sum, row) => sum + row[3], 0) / 1024),
    "Node heap (MB)": Math.round(process.memoryUsage().heapUsed / 2 ** 20),
  };
}

const reads = Number(flags.reads);
const samples = {};
let completeCount = 0;
for (let read = 1; read <= reads; read++) {
  if (isComplete(await renderWithOccam(`http://${host}/at once`))) completeCount++;
  if (read === 10 || read % 50 === 0) samples[`after ${read}`] = { whole: completeCount, ...measureFootprint() };
}
await occam.close();
samples.closed = { whole: completeCount, ...measureFootprint() };
console.table(samples);
server.close();
server.closeAllConnections();
