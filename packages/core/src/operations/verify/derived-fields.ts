// Receipt v1 alone does not sign chunks, tables or links, so these are compared with the signed Markdown instead.
import * as z from "zod";
import { computeShortHash } from "../../hash.js";
import { computeMerkleRoot, hashBlock } from "../../receipt/merkle.js";
import { stripMarkup } from "../../receipt/quote.js";
import { assertMatches, type RecordChecker } from "./record-checker.js";
import { parseWithSchema } from "./records.js";
import { metadata, type Parsed, type pageFields } from "./schemas.js";

const blockSchema = z.strictObject({
  text: z.string(),
  source_selector: z.string().optional(),
  links: z.array(z.strictObject({ text: z.string(), href: z.string() })).default([]),
  ...{ type: metadata, level: metadata, page: metadata, salience: metadata, trust: metadata },
});
const chunkSchema = z.strictObject({
  id: z.string(),
  text: z.string(),
  ...{ headers: metadata, anchor: metadata, tokens: metadata, page: metadata },
});
const tableSchema = z.strictObject({
  caption: z.string(),
  headers: z.array(z.string()),
  rows: z.array(z.array(z.string())),
  source_selector: metadata,
});

const OMISSION_MARKER = /^<!-- SNIP: \d+ tokens -->$/gm;
const DELIMITER_ROW = /^[ >]*\|[ :|-]+$/;
const INLINE_TARGET = /\]\((?=((?:\\.|[^()\s\\]|\([^()\s]*\))*))/g;
const LINK_LABEL = /(?<!!)\[([^[\]]{1,1000})\]\(/g;
const AUTOLINK = /<([^<>\s]+)>/g;
const FENCE_LINE = /^[ >]*(```|~~~)/;

/** The markup that splitting a block adds or removes at the ends of a line. */
const LEADING_MARKUP = /[\s\\*_`|~>]*/y;
const TRAILING_MARKUP = /(?<![\s\\*_`|~>])[\s\\*_`|~>]*$/;

/** Removes whitespace and delimiters, except between digits, where that would give another number. */
const toComparableText = (text: string) =>
  text.replace(/(?:[\s\\*_`|]|~~)+/g, (run, offset) =>
    /^\d\d$/.test(`${text[offset - 1]}${text[offset + run.length]}`) ? " " : "",
  );

function skipMarkup(text: string, offset: number): number {
  LEADING_MARKUP.lastIndex = offset;
  return offset + (LEADING_MARKUP.exec(text)?.[0].length ?? 0);
}

const trimMarkup = (line: string) => line.slice(skipMarkup(line, 0)).replace(TRAILING_MARKUP, "");

export function checkDerivedFields(page: Parsed<typeof pageFields>, markdown: string, checker: RecordChecker): void {
  const parseItems = <Shape extends z.ZodRawShape>(name: "blocks" | "chunks" | "tables", item: z.ZodObject<Shape>) => {
    if (page[name] === undefined) return undefined;
    checker.unchecked.delete(name);
    return parseWithSchema(z.array(z.unknown()), page[name], `a list of ${name}`).map((value) => {
      const parsed = parseWithSchema(item, value, `one of ${name}`);
      for (const key of Object.keys(parsed)) if (item.shape[key] === metadata) checker.unchecked.add(`${name}.${key}`);
      return parsed;
    });
  };
  const blocks = parseItems("blocks", blockSchema);
  if (blocks) {
    const leaves = blocks.map(({ text, source_selector }) => hashBlock(text, source_selector));
    assertMatches(computeMerkleRoot(leaves) === page.receipt.signed.blockMerkleRoot, "blocks");
    assertMatches(!hasPaddingBlocks(blocks, leaves, markdown), "blocks");
    const unconfirmedLinks = listUnconfirmedLinks(blocks, markdown);
    // The Markdown omits some links, as under `compactLinks`; only one that it has with another target is forged.
    assertMatches(!unconfirmedLinks.some(({ hasOtherTarget }) => hasOtherTarget), "blocks.links");
    if (unconfirmedLinks.length > 0) checker.unchecked.add("blocks.links");
  }
  const chunks = parseItems("chunks", chunkSchema);
  if (chunks) assertMatches(matchesChunks(chunks, markdown), "chunks");
  const tables = parseItems("tables", tableSchema);
  if (tables) assertMatches(matchesTables(tables, markdown), "tables");
}

/** Repeating the last blocks can leave the root unchanged, so a repeated last block must be in the Markdown twice. */
function hasPaddingBlocks(blocks: readonly { text: string }[], leaves: readonly string[], markdown: string): boolean {
  if (leaves.indexOf(leaves.at(-1) ?? "") === leaves.length - 1) return false;
  const lastWord =
    blocks
      .at(-1)
      ?.text.match(/[\p{L}\p{N}]+/gu)
      ?.reduce((a, b) => (b.length > a.length ? b : a)) ?? "";
  const countWord = (text: string) => text.split(lastWord).length;
  return lastWord !== "" && countWord(blocks.map(({ text }) => text).join(" ")) > countWord(markdown);
}

/** The links whose target is not in the Markdown, or whose label is not in their block's text. */
function listUnconfirmedLinks(blocks: readonly z.output<typeof blockSchema>[], markdown: string) {
  const matches = [...markdown.matchAll(INLINE_TARGET), ...markdown.matchAll(AUTOLINK)];
  const targets = new Set(matches.map(([, target = ""]) => normalizeTarget(target)));
  const labels = new Set(Array.from(markdown.matchAll(LINK_LABEL), ([, label = ""]) => toComparableText(label)));
  return blocks.flatMap(({ text, links }) => {
    const blockText = links.length > 0 ? toComparableText(text) : "";
    return links.flatMap((link) => {
      const label = toComparableText(link.text);
      const hasTarget = targets.has(normalizeTarget(link.href));
      return hasTarget && blockText.includes(label) ? [] : { hasOtherTarget: !hasTarget && labels.has(label) };
    });
  });
}

const normalizeTarget = (target: string) => target.replace(/[\\()]|%2[89]|^<|>$|^mailto:/g, "");

/** The chunks must be all of the Markdown, in order. A chunk may repeat the fence or table header of a split block. */
function matchesChunks(chunks: readonly z.output<typeof chunkSchema>[], markdown: string): boolean {
  const source = markdown.replace(OMISSION_MARKER, "");
  const sourceLines = markdown.split("\n");
  const isEnclosure = (line: string, next = "") =>
    FENCE_LINE.test(line) || /^[ >]*(\$\$)?$/.test(line) || DELIMITER_ROW.test(line) || DELIMITER_ROW.test(next);
  const enclosures = new Set(sourceLines.filter((line, i) => isEnclosure(line, sourceLines[i + 1])).map(trimMarkup));
  // A repeated line may also be the start of the text that follows it, so every possible offset is tracked.
  let offsets = [skipMarkup(source, 0)];
  for (const { id, text } of chunks) {
    if (id.replace(/-\d+$/, "") !== computeShortHash(text)) return false;
    const lines = text.split("\n");
    for (const [index, line] of lines.entries()) {
      const full = trimMarkup(line);
      const forms = [full];
      // A piece that starts like a list item is escaped.
      if (index <= 2) forms.push(full.replace(/^(\d+)\\/, "$1"));
      if ((index <= 1 || index === lines.length - 1) && enclosures.has(full)) forms.push("");
      const listNextOffsets = (offset: number) =>
        forms.flatMap((form) => (source.startsWith(form, offset) ? skipMarkup(source, offset + form.length) : []));
      offsets = [...new Set(offsets.flatMap(listNextOffsets))].slice(0, 16);
    }
  }
  return offsets.includes(source.length);
}

/** Each table must equal one of the Markdown, in order. */
function matchesTables(tables: readonly z.output<typeof tableSchema>[], markdown: string): boolean {
  const paragraphs = markdown.split("\n\n");
  let index = -1;
  return tables.every(({ caption, headers, rows }) => {
    const cells = [headers, ...rows];
    for (index++; index < paragraphs.length; index++) {
      const lines = (paragraphs[index] ?? "").split("\n");
      if (!DELIMITER_ROW.test(lines[1] ?? "") || lines.length !== cells.length + 1) continue;
      if (lines.toSpliced(1, 1).every((line, y) => matchesRow(cells[y] ?? [], line)))
        return matchesCaption(caption, paragraphs.slice(Math.max(0, index - 8), index));
    }
    return false;
  });
}

function matchesRow(cells: readonly string[], line: string): boolean {
  const sources = line.split(/(?<=(?<!\\)(?:\\\\)*)\|/).slice(1, -1);
  return sources.length === cells.length && sources.every((source, x) => matchesText(cells[x] ?? "", source));
}

const matchesCaption = (caption: string, preceding: readonly string[]) =>
  caption === "" || preceding.some((_, start) => matchesText(caption, preceding.slice(start).join("\n"), true));

function matchesText(text: string, source: string, isBlock = false): boolean {
  // In a cell, the prefix keeps a leading `-` or `1.` from being stripped as a list marker.
  const stripped = ["$1", ""].map((image) =>
    stripMarkup(isBlock ? source : `|x${source}`, image).slice(isBlock ? 0 : 2),
  );
  return [source, ...stripped].some((form) => toComparableText(form) === toComparableText(text));
}
