import * as z from "zod";
import { createLimitError, toFailure } from "../../failure.js";
import { loadHtml } from "../../formats/html/load-html.js";
import { buildDataSync, schemaField, toDataResult } from "../../pipeline/extraction.js";
import { buildAgentHints } from "../../pipeline/hints.js";
import { convertFields } from "../../pipeline/options.js";
import { extractFromLoadedHtml } from "../../structured/extract-data.js";
import { compileSchema } from "../../structured/schema/compile-schema.js";
import { parseUrl, toRequestUrl } from "../../url.js";
import { MAX_HTML_LENGTH } from "../html-to-markdown.js";
import { toInvalidArgumentsFailure } from "../operation.js";
import type { ExtractFromHtmlResult, ExtractOptions, ExtractSchema, InferData } from "./types.js";

export interface ExtractFromHtmlOptions extends Pick<ExtractOptions, "wallPolicy"> {
  /** The page's URL, which relative links resolve against. */
  url?: string | URL;
  /** The `Content-Type` header that came with the bytes, for its charset. */
  contentType?: string;
}

const argumentsSchema = z.object({
  html: z.union([z.string(), z.instanceof(Uint8Array)], "expected a string or bytes"),
  schema: schemaField,
  options: z.strictObject({
    url: z.union([z.string(), z.instanceof(URL)], "expected a string or a URL").optional(),
    contentType: z.string().optional(),
    wallPolicy: convertFields.wallPolicy,
  }),
});

/** Extracts typed data from an HTML page, synchronously and with no network, disk or signature. It never throws. */
export function extractFromHtml<Schema extends ExtractSchema>(
  html: string | Uint8Array,
  schema: Schema,
  options?: ExtractFromHtmlOptions,
): ExtractFromHtmlResult<InferData<Schema>> {
  const parsed = argumentsSchema.safeParse({ html, schema, options: options ?? {} }, { reportInput: true });
  if (!parsed.success) return toInvalidArgumentsFailure(parsed.error);
  const { url, contentType, wallPolicy } = parsed.data.options;
  try {
    const compiled = compileSchema(schema);
    if (html.length > MAX_HTML_LENGTH) throw createLimitError("html_length", MAX_HTML_LENGTH, "characters or bytes");
    const loaded = loadHtml({
      body: html,
      contentType,
      url: url ? toRequestUrl(parseUrl(String(url))).href : undefined,
    });
    const { pageData, partial, warnings } = extractFromLoadedHtml(
      loaded,
      { wallPolicy },
      { root: compiled.root, isDataOnly: true },
    );
    const result = toDataResult(buildDataSync(compiled, pageData[0]?.found));
    return { ...result, ...(partial && { partial }), ...buildAgentHints(warnings) } as ExtractFromHtmlResult<
      InferData<Schema>
    >;
  } catch (error) {
    return toFailure(error);
  }
}
