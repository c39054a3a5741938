// A child process that serves the corpus on many loopback hosts. `/7` is the page at index 7, modulo the count.

import { once } from "node:events";
import { createServer } from "node:http";
import { loadCorpus } from "./corpus.mjs";

const HOSTS = 32;

const bodies = (await loadCorpus()).pages.map(({ bytes }) => bytes);
const bySize = bodies.toSorted((a, b) => a.length - b.length);
const small = bySize.slice(0, bodies.length / 50);

const origins = [];
for (let n = 1; n <= HOSTS; n++) {
  const server = createServer({ keepAliveTimeout: 120_000 }, ({ url }, response) => {
    const pages = url.endsWith("?small") ? small : bodies;
    response.setHeader("content-type", "text/html").end(pages[Number.parseInt(url.slice(1), 10) % pages.length]);
  });
  await once(server.listen(0, `127.0.0.${n}`), "listening");
  origins.push(`http://127.0.0.${n}:${server.address().port}`);
}
process.send({ origins, count: bodies.length });
process.on("disconnect", () => process.exit());
