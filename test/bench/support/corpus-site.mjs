import { fork } from "node:child_process";
import { once } from "node:events";
import { hasCorpus, loadCorpus } from "./corpus.mjs";

/** Starts `corpus-server.mjs` in a child process. */
export async function startCorpusSite() {
  if (!hasCorpus) await loadCorpus();
  const server = fork(new URL("./corpus-server.mjs", import.meta.url));
  const [{ origins, count }] = await once(server, "message");

  /** Yields `total` URLs, evenly distributed over the corpus. */
  function* generateUrls(total, offset = 0, query = "") {
    const step = Math.max(1, Math.floor(count / total));
    for (let i = 0; i < total; i++) yield `${origins[i % origins.length]}/${i * step + offset}${query}`;
  }

  return { generateUrls, allowedHosts: origins.map((url) => new URL(url).host), stop: () => server.disconnect() };
}
