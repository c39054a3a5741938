import * as z from "zod";
import { pluginListField } from "../config/schema.js";
import { createLimitError, type Failed, toFailure } from "../failure.js";
import { convertHtml } from "../formats/html/convert-html.js";
import type { Plugins } from "../markdown/context.js";
import { buildDocumentFields } from "../pipeline/build-result.js";
import { buildAgentHints } from "../pipeline/hints.js";
import type { ContentOptions, ShapingOptions } from "../pipeline/option-types.js";
import { convertFields } from "../pipeline/options.js";
import type { ConvertSuccess } from "../pipeline/types.js";
import type { Extractor } from "../select/extractor.js";
import { shapeFields } from "../shape/shape.js";
import { parseUrl, toRequestUrl } from "../url.js";
import { toInvalidArgumentsFailure } from "./operation.js";

/** The upper bound of `OCCAM_MAX_RESPONSE_BYTES`. */
export const MAX_HTML_LENGTH = 16 << 20;

export interface HtmlToMarkdownOptions
  extends Omit<ContentOptions, "extractor" | "jsonFeed" | "pageRange" | "playbookPolicy">,
    ShapingOptions,
    Plugins {
  /** The page's URL. Without it, links resolve against `<base>` or the canonical URL, or stay relative. */
  url?: string | URL;
  /** The `Content-Type` header that came with the bytes, for its charset. */
  contentType?: string;
  /**
   * `full` is the whole visible page. For Firefox's Reader View, pass `readability` from `@occam/core/readability`.
   * @defaultValue "auto"
   */
  extractor?: "auto" | "full" | Extractor;
}

export type HtmlToMarkdownResult = ConvertSuccess | Failed;

const { jsonFeed: _, pageRange: _pageRange, playbookPolicy: __, ...htmlFields } = convertFields;

const schema = z.object({
  html: z.union([z.string(), z.instanceof(Uint8Array)], "expected a string or bytes"),
  options: z.strictObject({
    ...shapeFields,
    ...htmlFields,
    rehypePlugins: pluginListField,
    remarkPlugins: pluginListField,
    url: z.union([z.string(), z.instanceof(URL)], "expected a string or a URL").optional(),
    contentType: z.string().optional(),
    extractor: z
      .custom<HtmlToMarkdownOptions["extractor"]>(
        (value) => value === "auto" || value === "full" || typeof value === "function",
        'expected "auto", "full" or an extractor such as `readability` from "@occam/core/readability"',
      )
      .optional(),
  }),
});

/**
 * Converts an HTML page or fragment to Markdown, synchronously and with no network, disk or signature.
 * It never throws: a wall, an empty page and invalid arguments are results with `ok: false`.
 */
export function htmlToMarkdown(html: string | Uint8Array, options?: HtmlToMarkdownOptions): HtmlToMarkdownResult {
  const parsed = schema.safeParse({ html, options: options ?? {} }, { reportInput: true });
  if (!parsed.success) return toInvalidArgumentsFailure(parsed.error);
  const args = parsed.data.options;
  try {
    if (html.length > MAX_HTML_LENGTH)
      throw createLimitError("html_length", MAX_HTML_LENGTH, typeof html === "string" ? "characters" : "bytes");
    const url = args.url === undefined ? undefined : parseUrl(String(args.url));
    const converted = convertHtml(
      { body: html, contentType: args.contentType, url: url && toRequestUrl(url).href },
      args,
    );
    const { fields, partial, warnings } = buildDocumentFields(
      { ...converted, kind: "html", mediaType: "text/html" },
      { ...args, fragment: url?.hash },
    );
    return { ok: true, ...fields, ...partial, ...buildAgentHints(warnings) };
  } catch (error) {
    return toFailure(error);
  }
}
