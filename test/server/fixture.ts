import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import Firecrawl from "@mendable/firecrawl-js";
import { type ServerOptions, startServer } from "@occam/server";
import { onTestFinished, vi } from "vitest";
import { createLinkedPage } from "../support/linked-page.js";
import { waitForOutput } from "../support/redis.js";
import { serveRoutes } from "../support/server.js";
import { createTempDirectory } from "../support/temp-directory.js";

const PROGRAMS = { "occam-server": "server/dist/occam-server.js", occam: "cli/dist/occam.js" };

/** The official SDK, and raw requests, for the server at the loopback `url`. */
function connect(url: string, apiKey = "fc-test") {
  const sendRequest = async (method: string, path: string, body?: unknown, headers = {}) => {
    const response = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${apiKey}`, ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  };
  const getJson = async (path: string) => (await sendRequest("GET", path)).body;
  return {
    url,
    sdk: new Firecrawl({ apiKey, apiUrl: url }),
    sendRequest,
    getJson,
    postJson: (path: string, body: unknown, headers = {}) => sendRequest("POST", path, body, headers),
    /** Resolves to the first page of the job's status, once `isReady` accepts it. */
    waitForJob: (path: string, isReady = (job) => job.status !== "scraping") =>
      waitUntil(async () => {
        const job = await getJson(path);
        return isReady(job) && job;
      }),
  };
}

export const waitUntil = (check) => vi.waitUntil(check, { timeout: 40_000, interval: 25 });

/** A server in this process that may read loopback sites, and closes when the current test ends. */
export async function startTestServer({ config, ...options }: ServerOptions = {}) {
  const logs = [];
  const home = config?.home ?? createTempDirectory();
  const server = await startServer({
    port: 0,
    log: (entry) => logs.push(entry),
    config: { allowPrivateUrls: true, workers: 0, ...config, home },
    ...options,
  });
  onTestFinished(server.close);
  return { ...connect(server.url, options.token), close: server.close, home, logs };
}

export function spawnProgram([name, ...args]: string[], env = {}) {
  const file = fileURLToPath(new URL(`../../packages/${PROGRAMS[name]}`, import.meta.url));
  const child = spawn(process.execPath, [file, ...args], { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

/** The built command, in its own process. */
export async function spawnServer(home: string, env = {}, command = ["occam-server"]) {
  const variables = { OCCAM_HOME: home, OCCAM_ALLOW_PRIVATE_URLS: "1", OCCAM_WORKERS: "0", ...env };
  const child = spawnProgram([...command, "--port", "0"], variables);
  const exited = once(child, "close");
  const getOutput = await waitForOutput(child, /listening at \S+\n/);
  const kill = async (signal: string) => child.kill(signal) && (await exited)[0];
  return { ...connect(/listening at (\S+)/.exec(getOutput())[1]), kill, getOutput };
}

/** A site whose `/docs/` links to `pageCount` pages. A page whose index is at least `site.openCount` does not respond. */
export async function serveDocsSite(pageCount: number, openCount = pageCount) {
  const paths = Array.from(
    { length: pageCount },
    (_, index) => `/docs/page-${String.fromCharCode(97 + (index % 26))}${index}`,
  );
  const heldReplies = [];
  const routes = { "/docs/": createLinkedPage("Index", ...paths) };
  for (const [index, path] of paths.entries()) {
    routes[path] = (_request, response) => {
      const reply = () =>
        response.writeHead(200, { "content-type": "text/html" }).end(createLinkedPage(`Page ${index}`));
      if (index < openCount) reply();
      else heldReplies.push(reply);
    };
  }
  const site = await serveRoutes(routes);
  return {
    ...site,
    routes,
    urls: paths.map((path) => site.origin + path),
    countHeld: () => heldReplies.length,
    releasePages() {
      openCount = pageCount;
      for (const reply of heldReplies.splice(0)) reply();
    },
  };
}

export const listSourceUrls = (documents) => documents.map(({ metadata }) => metadata.sourceURL);
