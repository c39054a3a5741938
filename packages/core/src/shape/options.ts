import * as z from "zod";
import { OccamError } from "../failure.js";
import type { JsonFeed } from "../formats/format.js";

export const MIN_TOKENS = 128;

const createFlag = (description: string) => z.boolean().optional().describe(description);
const phrase = z.string().max(2000).regex(/\S/, "must not be blank");

/** None has a default, because a cursor supplies those that a call omits. */
export const shapeFields = {
  maxTokens: z.int().min(MIN_TOKENS).optional().meta({
    description: "Most tokens to return, Markdown and side fields together. A page that was cut has nextCursor.",
    toolDescription: "At least 128",
  }),
  cursor: z.string().optional().meta({
    description: "The nextCursor of an earlier result, to read on from there.",
    toolDescription: "A next_cursor, to read on",
  }),
  focusQuery: phrase.optional().meta({
    description: "What you want to know. Under a budget, passages that answer it come first.",
    toolDescription: "What you want to know",
  }),
  fitMarkdown: z.boolean().optional().meta({
    description: "Drop the passages that do not bear on the focus, even if there is room for them.",
    toolDescription: "Drop what is off the focus",
  }),
  toc: z
    .union([z.boolean(), z.literal("only")])
    .optional()
    .meta({
      description: 'List the headings with their anchors and sizes; "only" leaves the text out.',
      toolDescription: "Add the outline",
    }),
  section: phrase.optional().meta({
    description: "Return only the section with this heading or anchor.",
    toolDescription: "Only this heading or anchor",
  }),
  contentSelectors: z.array(phrase).max(64).optional().meta({
    description: 'Return only the sections with these headings, such as "## Usage". Not CSS.',
    toolDescription: "Only these headings; comma list",
  }),
  mustContain: phrase.optional().meta({
    description: "Report whether the page has this text, in any letter case, with excerpts.",
    toolDescription: "Check for this phrase",
  }),
  semanticChunking: createFlag("Also return the text as chunks for retrieval, cut at headings."),
  chunkTokens: z.int().min(16).optional().describe("Most tokens in one chunk (default 512). Turns chunking on."),
  jsonBlocks: z.boolean().optional().meta({
    description: "Also return each passage as data, with its links and CSS path.",
    toolDescription: "Passages as data, each provable",
  }),
  rankBlocks: createFlag("Return blocks, each with its salience for the focus query, from 0 to 1."),
  tagTrust: z.boolean().optional().meta({
    description: "Return blocks, marking those that look like prompt injection or boilerplate.",
    toolDescription: "Flag likely prompt injection",
  }),
  compactBlockLinks: createFlag("Return blocks with their lists of links left empty."),
  jsonTables: createFlag("Also return each table as headers and rows."),
  includeMediaRefs: createFlag("Also list the images, videos, audio and files in the content."),
  diffAgainst: z
    .array(z.string().regex(/^\s*[0-9a-f]{16}\s*$/i, "expected a block hash of 16 hex digits"))
    .optional()
    .meta({
      description:
        "The diff.blockHashes of an earlier read, to learn what changed. An empty list gets the first hashes.",
      toolDescription: "Earlier blockHashes, or []",
    }),
  deltaOnly: z.boolean().optional().meta({
    description: "With earlier block hashes, return the changes and no Markdown.",
    toolDescription: "Only the changes",
  }),
};

export type ShapeOptions = z.output<z.ZodObject<typeof shapeFields>> & {
  /** The URL's fragment, with or without its `#`, still percent-encoded. */
  fragment?: string;
  /** A feed's entries, which count against the budget like any side field. */
  feed?: JsonFeed;
  /** Returns no text. The hash and the receipt are those of the text that would have been returned. */
  omitsMarkdown?: boolean;
};

/** Throws `invalid_arguments` for options that cannot be combined. */
export function assertNoConflicts(options: ShapeOptions): void {
  if (options.rankBlocks && options.focusQuery === undefined) {
    throw new OccamError("invalid_arguments", "rankBlocks: requires focusQuery, received none.");
  }
  if (options.toc !== "only") return;
  const conflict = ([...SIDE_FLAGS, "chunkTokens", "diffAgainst", "cursor"] as const).find((name) => options[name]);
  if (conflict)
    throw new OccamError(
      "invalid_arguments",
      `${conflict}: cannot be combined with toc "only", which returns no text.`,
    );
}

/** The flags that add a side field. Cursors store them as bits, so the order must not change. */
export const SIDE_FLAGS = [
  "semanticChunking",
  "jsonBlocks",
  "rankBlocks",
  "tagTrust",
  "compactBlockLinks",
  "jsonTables",
  "includeMediaRefs",
] as const;
