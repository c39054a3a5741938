import type { DigestSuccess, MapSuccess, ProbeSuccess, SearchSuccess } from "@occam/core";
import { logMessage, printText } from "../io/output.js";

export function printProbe(probe: ProbeSuccess): void {
  const { classification, recommendation } = probe;
  const rows = {
    url: probe.redirectChain?.join(" -> ") ?? probe.url.requested,
    response: `${probe.statusCode} ${probe.contentType}`,
    page: classification.pageClass,
    risks: classification.riskFlags.join(", ") || "none",
    backend: recommendation.backend,
    extractability: recommendation.extractability,
    ...probe.socialMeta,
  };
  for (const [name, value] of Object.entries(rows)) printText(`${name.padEnd(15)} ${value}`);
}

/** One tab-separated line per link, so that `cut -f1` gives the URLs. */
export function printMap({ links, filtered }: MapSuccess): void {
  printText(links.map(({ url, title }) => (title ? `${url}\t${title}` : url)).join("\n"));
  logMessage(`links: ${links.length}, filtered out: ${filtered}`);
}

export function printDigest({ combined, items, unchanged }: DigestSuccess): void {
  printText(combined ?? items.flatMap((item) => (item.ok ? item.excerpt : [])).join("\n\n"));
  for (const item of items) {
    const outcome = item.ok ? `${item.tokensEstimated} tokens` : `${item.failure.code}: ${item.failure.message}`;
    logMessage(`${item.url}: ${outcome}${item.ok && item.focusMatched === false ? ", not on the focus" : ""}`);
  }
  if (unchanged) logMessage("unchanged: the digest still has that hash.");
}

/** Handles expire with the process, so they are not printed. */
export function printSearch({ results, provider }: SearchSuccess): void {
  const entries = results.map(({ title, url, snippet, extractability }, i) => {
    const score = extractability === undefined ? "" : ` (extractability ${extractability})`;
    return [`${i + 1}. ${title}${score}`, url, snippet].filter(Boolean).join("\n   ");
  });
  printText(entries.join("\n\n"));
  logMessage(`results from ${provider}: ${results.length}`);
}
