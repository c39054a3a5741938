import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { createLocalClient } from "./client.js";
import { type Route, serveRoutes } from "./server.js";

/** `CASES_DIRECTORY` runs another set of cases. */
const casesDirectory = process.env.CASES_DIRECTORY ?? join(import.meta.dirname, "../cases");
const readCase = (name: string, origin = "{{origin}}", otherOrigin = "{{otherOrigin}}") =>
  JSON.parse(
    readFileSync(join(casesDirectory, `${name}.json`), "utf8")
      .replaceAll("{{origin}}", origin)
      .replaceAll("{{otherOrigin}}", otherOrigin),
  );

/** Names of the cases for one operation. */
export const listCaseNames = (tool: string) =>
  readdirSync(casesDirectory)
    .filter((file) => file.endsWith(".json"))
    .map((file) => file.slice(0, -".json".length))
    .filter((name) => readCase(name).tool === tool);

/** Loads a case with its URLs rewritten to `origin` and `otherOrigin`, and each route's body as bytes. */
export function loadCase(name: string, origin: string, otherOrigin?: string) {
  const site = readCase(name, origin, otherOrigin);
  for (const route of Object.values<Record<string, unknown>>(site.routes)) {
    const bytes = route.bodyBase64 ? Buffer.from(`${route.bodyBase64}`, "base64") : Buffer.from(`${route.body ?? ""}`);
    route.body = route.gzip ? gzipSync(bytes) : bytes;
  }
  return { ...site, origin, otherOrigin, url: origin + site.start };
}

export async function serveCase(name: string) {
  const routes: Record<string, Route> = {};
  // Unlike `serveRoutes`, a case answers 404 for a query string that it does not list.
  const exactRoutes = new Proxy(routes, {
    get: (_, path: string) => routes[path] ?? { status: 404, body: "Not found" },
  });
  const [server, otherServer] = [await serveRoutes(exactRoutes), await serveRoutes(exactRoutes)];
  const site = loadCase(name, server.origin, otherServer.origin);
  Object.assign(routes, site.routes);
  return { ...site, requests: server.requests };
}

function convertKeysToCamelCase(value) {
  if (Array.isArray(value)) return value.map(convertKeysToCamelCase);
  if (Object(value) !== value) return value;
  const toCamelCase = (key: string) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [toCamelCase(key), convertKeysToCamelCase(item)]),
  );
}

/** Serves a `transcode` or `crawl` case, runs it and checks the result. */
export async function runCase(name: string, browser) {
  const site = await serveCase(name);
  const occam = createLocalClient({
    allowUrl: ({ origin }) => origin === site.origin || origin === site.otherOrigin,
    ...(site.backend === "browser" && { browser }),
  });
  const options = { backendPolicy: site.backend ?? "http", ...convertKeysToCamelCase(site.args) };
  if (site.tool === "transcode") return expectCase(site, await occam.transcode(site.url, options));
  const crawl = occam.crawl(site.url, options);
  const pages = await Array.fromAsync(crawl);
  const markdown = pages.flatMap((page) => (page.ok ? page.markdown : [])).join("\n\n");
  expectCase(site, { ...(await crawl.summary), ok: pages.every((page) => page.ok), markdown });
}

export function expectCase(site, result) {
  const { ok, failureCode } = site.expect;
  expect(result.ok, result.failure?.message).toBe(ok);
  if (failureCode) expect(result.failure.code).toBe(failureCode);
  expectFields(site, result, site.expect);
}

function expectText(text: string, { includes = [], excludes = [], matches = [], counts = {} }) {
  for (const part of includes) expect(text).toContain(part);
  for (const part of excludes) expect(text).not.toContain(part);
  for (const pattern of matches) expect(text).toMatch(new RegExp(pattern, "mu"));
  for (const [part, count] of Object.entries(counts))
    expect(text.split(part).length - 1, `"${part}" in:\n${text}`).toBe(count);
}

function expectChunks(chunks, expected) {
  for (const { containing, headers, notHeaders = [], anchors, ...text } of expected.chunks ?? []) {
    const matching = chunks.filter((chunk) => chunk.text.includes(containing));
    expect(matching, `chunks containing "${containing}"`).not.toEqual([]);
    for (const chunk of matching) {
      expectText(chunk.text, text);
      if (headers) expect(chunk.headers).toEqual(headers);
      for (const heading of notHeaders) expect(chunk.headers).not.toContain(heading);
      if (anchors) expect(anchors).toContain(chunk.anchor ?? null);
    }
  }
  if (expected.chunkAnchors)
    for (const { anchor } of chunks) if (anchor) expect(expected.chunkAnchors).toContain(anchor);
  if (expected.maxChunkTokens)
    for (const { tokens } of chunks) expect(tokens).toBeLessThanOrEqual(expected.maxChunkTokens);
}

function expectFields(site, result, expected) {
  const { title, partial, partialUrls = [], complete, links = [], notLinks = [], notRequested = [], anyOf } = expected;
  expectText(result.markdown, expected);
  expectChunks(result.chunks, expected);
  if (title !== undefined) expect(result.title).toBe(title);
  if (complete !== undefined) expect(result.complete).toBe(complete);
  if (partial?.length === 0) expect(result.partial).toBeUndefined();
  else if (partial) expect(new Set(result.partial?.map(({ reason }) => reason))).toEqual(new Set(partial));
  for (const url of partialUrls) expect(result.partial?.map((entry) => entry.url)).toContain(url);
  const linkUrls = result.links?.map((link) => link.url);
  for (const path of links) expect(linkUrls).toContain(site.origin + path);
  for (const path of notLinks) expect(linkUrls).not.toContain(site.origin + path);
  for (const path of notRequested) expect(site.requests.map(({ url }) => url)).not.toContain(path);
  if (!anyOf) return;
  const errors = anyOf.flatMap((alternative) => {
    try {
      expectFields(site, result, alternative);
      return [];
    } catch (error) {
      return error.message;
    }
  });
  expect(errors.length, `no alternative of anyOf holds:\n${errors.join("\n")}`).toBeLessThan(anyOf.length);
}
