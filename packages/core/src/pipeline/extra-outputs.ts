import * as z from "zod";
import { joinBlocks } from "../block.js";
import type { ExtraOutputs } from "../document.js";
import { OccamError } from "../failure.js";
import type { ConvertedSource } from "../formats/convert-document.js";
import type { ShapeOptions } from "../shape/shape.js";
import { type ExecutionOptions, runTask } from "../workers/run-task.js";

const flag = z.boolean().optional();

/** Outputs beside the Markdown, for `transcode` and `convert`. */
export const extraOutputFields = {
  includeHtml: flag.describe("Also return the content as sanitized HTML, with absolute URLs."),
  includeRawHtml: flag.describe("Also return the page's HTML as it was fetched or rendered, unsanitized."),
  includeLinks: flag.describe("Also list the distinct absolute URLs of the content's links and images."),
  includeMetaTags: flag.describe("Add the page's description and Open Graph tags to meta."),
};

export type ExtraOutputArgs = z.output<z.ZodObject<typeof extraOutputFields>>;

const WHOLE_CONTENT_OPTIONS = ["includeHtml", "includeRawHtml", "includeLinks"] as const;
const NARROWING_OPTIONS = ["maxTokens", "cursor", "section", "contentSelectors", "fitMarkdown", "deltaOnly"] as const;

/** The extra outputs cover the whole content, so they would exceed a budget and contradict a selection. */
export function assertWholeContent(args: ExtraOutputArgs & ShapeOptions): void {
  const name = WHOLE_CONTENT_OPTIONS.find((option) => args[option]);
  const conflict = name && NARROWING_OPTIONS.find((option) => args[option]);
  if (conflict)
    throw new OccamError(
      "invalid_arguments",
      `${name}: covers the whole content, so it cannot be combined with ${conflict}.`,
    );
}

/** Whether `args` asks for something that only the requested page's own markup has. */
export const needsMarkup = (args: ExtraOutputArgs) =>
  Boolean(args.includeHtml || args.includeRawHtml || args.includeMetaTags);

/** Adds the outputs that derive from the final blocks, once frames and later pages are joined. */
export async function addExtraOutputs<Document extends ConvertedSource>(
  document: Document,
  args: ExtraOutputArgs,
  getExecution: () => ExecutionOptions,
): Promise<Document> {
  if (!WHOLE_CONTENT_OPTIONS.some((option) => args[option])) return document;
  const { blocks, mediaType, warnings } = document;
  const extras: ExtraOutputs = { ...document.extras };
  // The markup of one page would lack the content of the others.
  if (args.includeHtml && (extras.html === undefined || blocks.some(({ url }) => url)))
    extras.html = await runTask(
      "renderMarkdown",
      { body: joinBlocks(blocks), contentType: "text/markdown" },
      {},
      getExecution(),
    );
  if (args.includeLinks) {
    const media = blocks.flatMap((block) => block.media ?? []);
    extras.links = listDistinctUrls(blocks.flatMap(({ links }) => links.map(({ href }) => href)));
    extras.imageUrls = listDistinctUrls(media.filter(({ kind }) => kind === "image").map(({ url }) => url));
  }
  const lacksRawHtml = args.includeRawHtml && extras.rawHtml === undefined;
  const warning = `option_not_applied: includeRawHtml needs HTML, received ${mediaType}`;
  return { ...document, extras, warnings: lacksRawHtml ? [...warnings, warning] : warnings };
}

const listDistinctUrls = (urls: string[]) => [...new Set(urls)].filter((url) => URL.canParse(url));
