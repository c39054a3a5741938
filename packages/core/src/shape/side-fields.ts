import { estimateTokens } from "../block.js";
import { buildChunks } from "./chunks.js";
import { type Diff, findAddedBlocks, hashBlock, normalizeHashes } from "./diff.js";
import type { ShapeOptions } from "./options.js";
import type { HeadingOutline } from "./outline.js";
import type { BlockSlice } from "./page-renderer.js";
import type { ReadingPlan } from "./plan.js";
import type { Content, JsonBlock, JsonTable, MediaRef } from "./result.js";
import { classifyTrust } from "./trust.js";

export type SideFields = Omit<Content, "markdown">;

const MAX_MEDIA_REFS = 32;

/** The token count of the fields as JSON, including their names. */
export function estimateFieldTokens(fields: SideFields): number {
  const costs = Object.entries(fields).map(
    ([name, value]) => value && estimateTokens(JSON.stringify({ [name]: value })),
  );
  return costs.reduce((sum: number, cost) => sum + (cost ?? 0), 0);
}

export function isDeltaOnly({ deltaOnly, diffAgainst }: ShapeOptions): boolean {
  return deltaOnly === true && diffAgainst !== undefined;
}

/** Returns a function that builds the side fields of some block slices, and counts the omitted media references. */
export function createSideFieldBuilder(
  outline: HeadingOutline,
  plan: ReadingPlan,
  options: ShapeOptions,
): (parts: readonly BlockSlice[]) => { fields: SideFields; omittedMediaCount: number } {
  const previous = options.diffAgainst && normalizeHashes(options.diffAgainst);
  const hashes = previous ? outline.blocks.map(hashBlock) : [];
  const salience = options.rankBlocks ? computeSalience(plan) : undefined;
  return (parts) => {
    const diff = previous && { diff: diffSlices(parts, hashes, previous) };
    if (diff && isDeltaOnly(options)) return { fields: diff, omittedMediaCount: 0 };
    const includesBlocks = options.jsonBlocks || options.rankBlocks || options.tagTrust || options.compactBlockLinks;
    const includesChunks = options.semanticChunking || options.chunkTokens !== undefined;
    const media = options.includeMediaRefs ? collectMediaRefs(outline, parts) : undefined;
    const fields = {
      ...(includesBlocks && { blocks: parts.map((part) => toJsonBlock(part, options, salience)) }),
      ...(options.jsonTables && { tables: buildJsonTables(parts) }),
      ...(includesChunks && { chunks: buildChunks(outline, parts, options.chunkTokens) }),
      ...(media && { mediaRefs: media.slice(0, MAX_MEDIA_REFS) }),
      ...diff,
    };
    return { fields, omittedMediaCount: Math.max(0, (media?.length ?? 0) - MAX_MEDIA_REFS) };
  };
}

function toJsonBlock({ index, block }: BlockSlice, options: ShapeOptions, salience?: Map<number, number>): JsonBlock {
  const trust = options.tagTrust ? classifyTrust(block) : undefined;
  return {
    type: block.type,
    text: block.text,
    links: options.compactBlockLinks ? [] : block.links.map(({ text, href }) => ({ text, href })),
    source_selector: block.selector,
    ...(block.level && { level: block.level }),
    ...(block.page && { page: block.page }),
    ...(block.endPage && { endPage: block.endPage }),
    ...(block.ocr && { ocr: true, ocrConfidence: block.ocrConfidence }),
    ...(block.url && { url: block.url }),
    ...(salience && { salience: salience.get(index) ?? 0 }),
    ...(trust && { trust }),
  };
}

function computeSalience({ passages = [] }: ReadingPlan): Map<number, number> {
  const ascending = passages.toSorted((a, b) => a.score - b.score);
  const best = ascending.at(-1)?.score || 1;
  return new Map(ascending.map(({ index, score }) => [index, Math.round((score / best) * 1000) / 1000]));
}

function buildJsonTables(parts: readonly BlockSlice[]): JsonTable[] {
  const tables: JsonTable[] = [];
  for (const [i, { index, block }] of parts.entries()) {
    if (!block.table) continue;
    // Copied, because the page may stay cached for a cursor while the caller mutates the result.
    const table = { ...structuredClone(block.table), source_selector: block.selector };
    const continued = block.continuesTable && parts[i - 1]?.index === index - 1 ? tables.at(-1) : undefined;
    if (continued?.headers.join("|") === table.headers.join("|")) continued.rows = continued.rows.concat(table.rows);
    else tables.push(table);
  }
  return tables;
}

function collectMediaRefs({ sectionByBlock: sectionOf }: HeadingOutline, parts: readonly BlockSlice[]): MediaRef[] {
  const refs = new Map<string, MediaRef>();
  for (const { index, block } of parts) {
    const location = { contextHeading: sectionOf[index]?.heading ?? "", selectorHint: block.selector };
    for (const media of block.media ?? []) if (!refs.has(media.url)) refs.set(media.url, { ...media, ...location });
  }
  return [...refs.values()];
}

/** A piece uses the hash of its full block, so hashes do not depend on page boundaries. */
function diffSlices(parts: readonly BlockSlice[], hashes: readonly string[], previous: ReadonlySet<string>): Diff {
  const getHash = ({ index }: BlockSlice) => hashes[index] ?? "";
  const blocks = parts.map(({ block }) => block);
  return {
    addedBlocks: findAddedBlocks(blocks, parts.map(getHash), previous),
    removedHashes: [],
    blockHashes: parts.filter(({ from }) => from === 0).map(getHash),
  };
}
