import { stripWww } from "../../url.js";
import { getEntityNames, hasType } from "../json-ld.js";
import type { Page } from "../page.js";

/** The letters outside ASCII, as ranges for a character class. `\p{L}` takes milliseconds to compile. */
export const NON_ASCII_LETTERS = String.raw`\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3040-\u30fa\u30fc-\ud7ff\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uffdc`;
const NOT_ALPHANUMERIC = new RegExp(`[^a-z0-9${NON_ASCII_LETTERS}]+`, "g");

export const toMatchKey = (text: string) => text.toLowerCase().replace(NOT_ALPHANUMERIC, "");

/** The match keys of the names of the site and its publisher: those that the page declares, and its host name. */
export function listSiteKeys({ metaTags, jsonLd, url, canonical }: Page): string[] {
  const labels = stripWww(URL.parse(url ?? canonical ?? "")?.hostname ?? "").split(".");
  const names = new Set([metaTags.get("og:site_name"), metaTags.get("application-name"), labels.join("")]);
  for (const label of labels.slice(0, -1)) names.add(label);
  for (const entity of jsonLd) {
    if (typeof entity.name === "string" && hasType(entity, /^WebSite$|Organization$/)) names.add(entity.name);
    if (entity.publisher) for (const name of getEntityNames(entity.publisher)) names.add(name);
  }
  return [...names].map((name) => toMatchKey(name ?? "")).filter(Boolean);
}
