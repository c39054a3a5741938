import type { Block } from "../block.js";
import type { MustContain } from "./result.js";

const MAX_EXCERPTS = 3;
const EXCERPT_MARGIN = 80;

/** Searches the plain text, so markup, line breaks and quotation mark style never prevent a match. */
export function findPhrase(blocks: readonly Block[], phrase: string): MustContain {
  const page = normalizeText(blocks.map(({ text }) => text).join(" "));
  const haystack = foldCase(page);
  const needle = foldCase(normalizeText(phrase));
  const excerpts: string[] = [];
  let hitCount = 0;
  for (
    let index = haystack.indexOf(needle);
    needle && index >= 0;
    index = haystack.indexOf(needle, index + needle.length)
  ) {
    if (++hitCount > MAX_EXCERPTS) continue;
    const excerpt = page.slice(Math.max(0, index - EXCERPT_MARGIN), index + needle.length + EXCERPT_MARGIN);
    excerpts.push(excerpt.replace(/\p{Cs}/gu, "").trim());
  }
  return { verdict: hitCount > 0 ? "MATCH" : "NO_MATCH", excerpts, hitCount };
}

function normalizeText(text: string): string {
  return text.normalize("NFC").replaceAll("\u00ad", "").replace(/\s+/g, " ").trim();
}

/** Preserves offsets: İ is the only letter whose lowercase form is longer. */
function foldCase(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ").replace(/[‘’]/g, "'").replace(/[“”„]/g, '"');
}
