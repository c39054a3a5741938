import * as z from "zod";
import { transcode } from "../../operations/transcode.js";
import {
  bindOperation,
  defineTool,
  FETCH_PARAMETERS,
  type ToolArguments,
  type ToolContext,
} from "../tool-definition.js";
import { formatPage } from "./format-page.js";

const { schema, run } = bindOperation(transcode);

export const transcodeTool = defineTool(
  {
    // A parameter has a single type, so `toc: "only"` gets its own boolean.
    schema: schema.extend({ tocOnly: z.boolean().optional().meta({ toolDescription: "The outline alone" }) }),
    run: ({ tocOnly, ...args }: ToolArguments, context: ToolContext) =>
      run(tocOnly ? { ...args, toc: "only" } : args, context),
  },
  {
    name: "occam_transcode",
    description: "Read one page, PDF, office file or feed as Markdown, with control over which part and in what form.",
    enabledBy: "reader",
    parameters: [
      "url",
      "max_tokens",
      "cursor",
      "focus_query",
      "fit_markdown",
      "toc",
      "toc_only",
      "section",
      "page_range",
      "content_selectors",
      "must_contain",
      "extractor",
      "images",
      "compact_links",
      "json_tables",
      "json_feed",
      "json_blocks",
      "rank_blocks",
      "tag_trust",
      "compact_block_links",
      "semantic_chunking",
      "include_media_refs",
      "capture_screenshot",
      "wait_for",
      "pagination_limit",
      "prefer_llms_txt",
      "if_none_match",
      "diff_against",
      "delta_only",
      "cache_ttl_s",
      "deadline_ms",
      "playbook_policy",
      ...FETCH_PARAMETERS,
    ],
    unlisted: ["include_selectors", "exclude_selectors", "chunk_tokens", "wall_policy"],
    unsupported: ["translate_to", "emit_capsule"],
    getCopyCount: () => 2,
    formatResult: (page) => [
      formatPage(page.url.finalUrl, page, [["content hash", page.unchanged === false && page.contentHash]]),
    ],
  },
);
