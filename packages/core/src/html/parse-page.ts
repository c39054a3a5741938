import { resolveHttpUrl } from "../url.js";
import { indexElements } from "./element-index.js";
import { stripInvisible } from "./invisible.js";
import { readJsonLd } from "./json-ld.js";
import type { Page } from "./page.js";
import { parseHtml } from "./parse/parse.js";
import { recoverContent } from "./recover/recover.js";
import { repairTree } from "./repair/repair.js";
import { computeTextRegions } from "./text-regions.js";
import { collapseWhitespace, createElement, type Element, getAttribute, getText } from "./tree.js";

/** Parses and repairs a page. Throws an `OccamError` if `html` exceeds a parser limit. */
export function parsePage(html: string, url?: string, { rendered }: { rendered?: boolean } = {}): Page {
  const page = buildPage(html, url);
  // `<noscript>` content is irrelevant once a browser has run the scripts.
  if (rendered) page.noscripts = [];
  return recoverContent(page, (markup, scriptless) => buildPage(markup, url, scriptless)) ?? page;
}

function buildPage(html: string, url: string | undefined, scriptless = false): Page {
  const document = parseHtml(html, !scriptless);
  const elementIndex = indexElements(document);
  const { tags } = elementIndex;
  // A frameset has no body.
  const body = tags.body[0] ?? createElement("body");
  repairTree(body, elementIndex, { html, scriptless });

  const baseHref = tags.base.map((base) => getAttribute(base, "href")).find(Boolean);
  const canonicalTag = tags.link.find((link) => getAttribute(link, "rel")?.toLowerCase() === "canonical");
  const canonical = resolveHttpUrl(
    canonicalTag && getAttribute(canonicalTag, "href"),
    resolveHttpUrl(baseHref, url) ?? url,
  );
  return {
    url,
    baseUrl: resolveHttpUrl(baseHref, url ?? canonical) ?? url ?? canonical,
    canonical,
    html,
    document,
    body,
    documentTitle: tags.title[0] ? collapseWhitespace(stripInvisible(getText(tags.title[0]))) : "",
    metaTags: readMetaTags(tags.meta),
    jsonLd: readJsonLd(tags.script),
    anchors: tags.a,
    linkTags: tags.link,
    scripts: tags.script,
    noscripts: tags.noscript,
    elementIndex,
    payloads: elementIndex.payloads,
    textRegions: computeTextRegions(body),
    warnings: [],
  };
}

function readMetaTags(metas: readonly Element[]): Map<string, string> {
  const tags = new Map<string, string>();
  for (const meta of metas) {
    const content = getAttribute(meta, "content")?.trim();
    for (const key of content ? ["name", "property", "itemprop", "http-equiv"] : []) {
      const name = getAttribute(meta, key)?.toLowerCase();
      if (content && name && !tags.has(name)) tags.set(name, stripInvisible(content));
    }
  }
  return tags;
}
