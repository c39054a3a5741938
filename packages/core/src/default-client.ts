import { createOccam } from "./client.js";
import type { Occam } from "./client-types.js";

let client: Occam | undefined;

/** Binds a method of the shared client, which is created, and reads the environment, at the first call. */
function bindDefaultClient<Name extends Exclude<keyof Occam, "batches">>(name: Name): Occam[Name] {
  return ((...args: unknown[]) => {
    client ??= createOccam();
    return Reflect.apply(client[name], client, args);
  }) as Occam[Name];
}

/** Fetches a page, PDF, office file or feed as Markdown, with a signed receipt. If `ok` is false, the content is unknown. */
export const transcode: Occam["transcode"] = bindDefaultClient("transcode");
/** Converts and shapes a document in memory. Sends no request and signs nothing. */
export const convert: Occam["convert"] = bindDefaultClient("convert");
/** Extracts data in the shape of a schema, with evidence for each value and a signed receipt. */
export const extract: Occam["extract"] = bindDefaultClient("extract");
/** Explains why each element of a page was kept or dropped, as an HTML report. */
export const inspect: Occam["inspect"] = bindDefaultClient("inspect");
/** Classifies a URL from the first 256 KiB of its response. */
export const probe: Occam["probe"] = bindDefaultClient("probe");
/** Lists a site's pages, from its home page, sitemaps or robots.txt. */
export const map: Occam["map"] = bindDefaultClient("map");
/** Fetches up to 8 pages in one call. */
export const digest: Occam["digest"] = bindDefaultClient("digest");
/** Searches the web through the configured provider. */
export const search: Occam["search"] = bindDefaultClient("search");
/** Finds the passages of a site, or of a crawl's output directory, that answer a query. */
export const searchSite: Occam["searchSite"] = bindDefaultClient("searchSite");
/** Verifies a signed record. An invalid signature still returns `ok: true`: check `verdict`. */
export const verify: Occam["verify"] = bindDefaultClient("verify");
/** Finds the passages of a page that are relevant to a claim. Does not assess the claim. */
export const claimCheck: Occam["claimCheck"] = bindDefaultClient("claimCheck");
/** Fetches up to 20 pages and signs a list of their hashes. */
export const datasetExport: Occam["datasetExport"] = bindDefaultClient("datasetExport");
/** Returns the public key that verifies your receipts. */
export const publicKey: Occam["publicKey"] = bindDefaultClient("publicKey");
/** Returns the Web Bot Auth key directory to publish. */
export const keyDirectory: Occam["keyDirectory"] = bindDefaultClient("keyDirectory");
/** Reports whether a page changed since the last call. */
export const watch: Occam["watch"] = bindDefaultClient("watch");
/** Extracts named fields from a page, by a schema, a playbook or its structured data. */
export const extractKnowledge: Occam["extractKnowledge"] = bindDefaultClient("extractKnowledge");
/** Returns the playbook that applies to a URL. */
export const resolvePlaybook: Occam["resolvePlaybook"] = bindDefaultClient("resolvePlaybook");
/** Validates a playbook offline. */
export const lintPlaybook: Occam["lintPlaybook"] = bindDefaultClient("lintPlaybook");
/** Verifies a playbook against the live page, signs it and stores it. */
export const savePlaybook: Occam["savePlaybook"] = bindDefaultClient("savePlaybook");
/** Outlines a page and drafts a playbook for it. */
export const healPlaybook: Occam["healPlaybook"] = bindDefaultClient("healPlaybook");
/** Transcodes URLs concurrently, and yields results in completion order. */
export const transcodeMany: Occam["transcodeMany"] = bindDefaultClient("transcodeMany");
/** Crawls a site, and yields pages in completion order. */
export const crawl: Occam["crawl"] = bindDefaultClient("crawl");
