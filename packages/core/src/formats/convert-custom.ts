import * as z from "zod";
import type { Block } from "../block.js";
import { PARTIAL_REASONS } from "../document.js";
import { stripInvisible } from "../html/invisible.js";
import { findPageTitle } from "../html/metadata/title.js";
import { parsePage } from "../html/parse-page.js";
import { createElement } from "../html/tree.js";
import { toBlocks } from "../markdown/to-blocks.js";
import { createFormatError } from "./detect-format.js";
import { type BlockConverter, type DetectedFormat, type FormatConverter, getMarkdownOptions } from "./format.js";

const visibleText = z.string().transform(stripInvisible);

const blockSchema: z.ZodType<Block> = z.looseObject({
  type: z.enum(["heading", "paragraph", "list_item", "code", "quote", "table", "figure"]),
  markdown: visibleText,
  text: visibleText,
  links: z.array(z.object({ text: z.string(), href: z.string() })),
  selector: z.string(),
});

const outputSchema = z
  .strictObject({
    html: z.string().optional(),
    blocks: z.array(blockSchema).optional(),
    title: visibleText.optional(),
    partial: z.array(z.enum(PARTIAL_REASONS)).optional(),
    warnings: z.array(z.string()).optional(),
  })
  .refine(({ html, blocks }) => (html === undefined) !== (blocks === undefined), "expected either html or blocks");

/** Imports the converter of one of the client's `formats`, and wraps it to validate its output and return blocks. */
export async function loadCustomConverter({
  name,
  moduleUrl,
}: NonNullable<DetectedFormat["custom"]>): Promise<BlockConverter> {
  let convert: FormatConverter;
  try {
    convert = (await import(moduleUrl)).default;
    if (typeof convert !== "function")
      throw new TypeError(`expected a function as the default export, received ${typeof convert}`);
  } catch (error) {
    throw createFormatError(name, "module", error);
  }

  return async ({ format: _, ...source }, options, signal = new AbortController().signal) => {
    let output: z.output<typeof outputSchema>;
    try {
      output = outputSchema.parse(await convert(source, { signal }));
    } catch (error) {
      signal.throwIfAborted();
      throw createFormatError(name, "converter", error instanceof z.ZodError ? z.prettifyError(error) : error);
    }
    const { html, blocks = [], title, partial, warnings } = output;
    const fields = { warnings, ...(partial?.[0] && { partial: partial.map((reason) => ({ reason })) }) };
    if (html === undefined) return { ...fields, blocks, title };

    const page = parsePage(html, source.url);
    const markdownOptions = { ...getMarkdownOptions(source, options), baseUrl: page.baseUrl };
    // The HTML is generated, so a CSS path into it would match nothing in the document.
    const htmlBlocks = toBlocks([createElement("div", page.body.childNodes)], markdownOptions).map((block) => ({
      ...block,
      selector: "",
    }));
    return { ...fields, blocks: htmlBlocks, title: title ?? findPageTitle(page, htmlBlocks) };
  };
}
