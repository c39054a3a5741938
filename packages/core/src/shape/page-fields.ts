import { estimateTokens } from "../block.js";
import { findMaxByBisection } from "./bisection.js";
import { diffBlocks } from "./diff.js";
import { findPhrase } from "./must-contain.js";
import type { ShapeOptions } from "./options.js";
import type { HeadingOutline } from "./outline.js";
import type { ReadingPlan } from "./plan.js";
import type { OmittedEntries } from "./result.js";
import { estimateFieldTokens, type SideFields } from "./side-fields.js";
import { buildToc, truncateToc } from "./toc.js";

/** The limit for a `toc` returned with text; `toc: "only"` has none. */
const MAX_TOC_ENTRIES = 64;
/** Tokens reserved for the names and brackets of fields that are truncated to no entries. */
const EMPTY_FIELD_TOKENS = 12;

/** The side fields that describe the full page, whichever part is returned. */
export interface PageFields {
  fields: SideFields;
  removedHashes: string[];
  tokens: number;
  omitted: OmittedEntries;
}

/** The fields use at most half of `maxTokens`, or all of it with `toc: "only"`. */
export function buildPageFields(outline: HeadingOutline, plan: ReadingPlan, options: ShapeOptions): PageFields {
  const isTocOnly = options.toc === "only";
  const capacity = (options.maxTokens ?? Number.POSITIVE_INFINITY) / (isTocOnly ? 1 : 2) - EMPTY_FIELD_TOKENS;
  const page: PageFields = { fields: {}, removedHashes: [], tokens: 0, omitted: {} };
  const truncateEntries = <Entry>(
    name: keyof OmittedEntries,
    all: Entry[],
    measureEntries: (entries: Entry[]) => number,
  ) => {
    const fitsBudget = (count: number) => page.tokens + measureEntries(all.slice(0, count)) <= capacity;
    const kept = all.slice(0, fitsBudget(all.length) ? all.length : findMaxByBisection(all.length, fitsBudget));
    page.tokens += measureEntries(kept);
    page.omitted[name] = all.length - kept.length;
    return kept;
  };
  if (options.mustContain !== undefined) {
    const found = findPhrase(outline.blocks, options.mustContain);
    const measureEntries = (excerpts: string[]) => estimateFieldTokens({ mustContain: { ...found, excerpts } });
    page.fields.mustContain = { ...found, excerpts: truncateEntries("excerpts", found.excerpts, measureEntries) };
  }
  if (options.diffAgainst && options.cursor === undefined) {
    const { removedHashes } = diffBlocks(outline.blocks, options.diffAgainst);
    page.removedHashes = truncateEntries("diff", removedHashes, (entries) => estimateTokens(JSON.stringify(entries)));
  }
  if (options.toc) {
    const scope = new Set(plan.scope);
    const all = buildToc(outline, (index) => !isTocOnly || scope.has(index));
    const toc = truncateToc(
      all,
      isTocOnly ? all.length : MAX_TOC_ENTRIES,
      (toc) => page.tokens + estimateFieldTokens({ toc }) <= capacity,
    );
    page.fields.toc = toc;
    page.tokens += estimateFieldTokens({ toc });
    page.omitted.toc = all.length - toc.length;
  }
  if (options.feed) {
    const { title, items } = options.feed;
    const feed = { title: page.tokens + estimateTokens(JSON.stringify(title)) <= capacity ? title : "", items };
    const measureEntries = (entries: typeof items) => estimateFieldTokens({ feed: { ...feed, items: entries } });
    page.fields.feed = { ...feed, items: truncateEntries("feedItems", items, measureEntries) };
  }
  return page;
}
