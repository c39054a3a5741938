import type { Block, BlockType, Link, Media } from "../block.js";
import type { JsonFeed } from "../formats/format.js";
import type { Diff } from "./diff.js";

/** One block of the returned Markdown. */
export interface JsonBlock {
  type: BlockType;
  text: string;
  links: Link[];
  source_selector: string;
  level?: number;
  /** The 1-based page number in a PDF. */
  page?: number;
  /** The page on which the block ends, if that is a later one. */
  endPage?: number;
  /** The text was recognised from an image. */
  ocr?: boolean;
  /** With `ocr`: the engine's mean confidence in the text, from 0 to 1. */
  ocrConfidence?: number;
  /** The page or frame that it came from, in a document that joins several. */
  url?: string;
  /** From 0 to 1; the block that best answers `focusQuery` has 1. */
  salience?: number;
  trust?: "suspicious" | "boilerplate";
}

export interface JsonTable {
  caption: string;
  headers: string[];
  rows: string[][];
  source_selector: string;
}

/** A piece of the Markdown, sized for a retrieval index. */
export interface Chunk {
  /** A hash of `text`, stable while `text` is unchanged. */
  id: string;
  text: string;
  /** The headings above the text, outermost first. */
  headers: string[];
  /** The nearest id or name in the page that covers the start of the text. Absent if the page has none. */
  anchor?: string;
  tokens: number;
  /** The page of a PDF on which the chunk starts. */
  page?: number;
  /** The text was recognised from an image. */
  ocr?: boolean;
  /** The page or frame that it came from, in a document that joins several. */
  url?: string;
}

export interface MediaRef extends Media {
  contextHeading: string;
  selectorHint: string;
}

export interface TocEntry {
  level: number;
  heading: string;
  /** Unique in the page. Pass it as `section`. */
  anchor: string;
  /** The 0-based index among all the page's headings. */
  ordinal: number;
  /** The section's token count, including subsections. */
  tokens: number;
}

export interface MustContain {
  verdict: "MATCH" | "NO_MATCH";
  excerpts: string[];
  hitCount: number;
}

export interface Focus {
  status: "hit" | "weak" | "miss";
  /** The fraction of query terms found in and around the best passage. */
  confidence?: number;
  matchedAnchor?: string;
  nextStep?: string;
}

export interface Completeness {
  status: "complete" | "partial" | "incomplete";
  incompleteReason?: "focus_body_truncated" | "context_truncated";
  /** A `maxTokens` large enough for the truncated Markdown. */
  suggestedMinTokens?: number;
  nextStep?: string;
}

export type TruncationStrategy = "head_safe" | "focus_window" | "response_budget";

/** The number of omitted entries in each side field. */
export type OmittedEntries = Partial<
  Record<"blocks" | "tables" | "chunks" | "media" | "feedItems" | "toc" | "excerpts" | "diff", number>
>;

export interface Omitted {
  reason: TruncationStrategy | "focus_filtered" | "focus_filtered_and_budget";
  tokensDropped: number;
  regions: ("tail" | "unchosen" | "filtered" | "structured")[];
  /** The first few omitted headings. */
  sections?: string[];
  structured?: OmittedEntries;
}

/** The result's token counts and omissions. */
export interface Compile {
  tokensEstimated: number;
  tokenEstimator: string;
  truncated: boolean;
  truncationStrategy: TruncationStrategy | null;
  /** Tokens by field; `other` is `toc`, `mustContain` and `diff`. */
  budget?: { total: number; markdown: number } & Record<
    "blocks" | "tables" | "chunks" | "media" | "feed" | "other",
    number
  >;
  omitted?: Omitted;
}

/** The fields that count against `maxTokens`. */
export interface Content {
  markdown: string;
  blocks?: JsonBlock[];
  tables?: JsonTable[];
  chunks?: Chunk[];
  mediaRefs?: MediaRef[];
  feed?: JsonFeed;
  toc?: TocEntry[];
  mustContain?: MustContain;
  diff?: Diff;
}

/** The fields that shaping adds to a result. A field that was not requested is absent. */
export interface ShapedFields extends Content {
  deltaOnly?: true;
  compile?: Compile;
  focus?: Focus;
  completeness?: Completeness;
  /** Present when the budget truncated the text. Pass it as `cursor` to get the next page. */
  nextCursor?: string;
}

export interface ShapedDocument {
  /** To spread into the result. */
  fields: ShapedFields;
  /** Each is a stable token, then free text. */
  warnings: string[];
  /** The input of `contentHash`: the Markdown, including when `deltaOnly` or `toc: "only"` omits it. */
  hashedText: string;
  /** The blocks of that text, for Merkle leaves: one for each of `fields.blocks`, where there are any. */
  blocks: readonly Block[];
  /** The index of each of `blocks` that follows omitted text. */
  gaps: number[];
}
