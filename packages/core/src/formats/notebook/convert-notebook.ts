import * as z from "zod";
import type { Block } from "../../block.js";
import { createLimitError } from "../../failure.js";
import { decodeText } from "../../html/decode.js";
import { stripInvisible } from "../../html/invisible.js";
import { parsePage } from "../../html/parse-page.js";
import type { MarkdownOptions } from "../../markdown/to-blocks.js";
import { createBrokenError, createTruncatedError } from "../archive/errors.js";
import { type BlockConverter, getMarkdownOptions } from "../format.js";
import { convertGeneratedHtml } from "../generated-html.js";
import { toCodeBlock } from "../text/convert-text.js";
import { removeHiddenText } from "../text/remove-hidden.js";
import { splitIntoBlocks } from "../text/split-blocks.js";

const MAX_BLOCKS = 150_000;

/** A notebook stores text as one string or as a list of lines. */
const multilineText = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(""))]).optional();
const outputSchema = z.object({
  text: multilineText,
  ename: z.string().optional(),
  evalue: z.string().optional(),
  data: z
    .object({
      "text/markdown": multilineText,
      "text/latex": multilineText,
      "text/html": multilineText,
      "text/plain": multilineText,
    })
    .optional(),
});
const cellsSchema = z.array(
  z.object({
    cell_type: z.string(),
    source: multilineText,
    outputs: z.array(outputSchema).optional(),
    // Version 3 has these two, and `worksheets`.
    input: multilineText,
    level: z.int().min(1).max(6).optional(),
  }),
);
const notebookSchema = z.object({
  cells: cellsSchema.optional(),
  worksheets: z.array(z.object({ cells: cellsSchema })).optional(),
  metadata: z
    .object({
      language_info: z.object({ name: z.string().optional() }).optional(),
      kernelspec: z.object({ language: z.string().optional() }).optional(),
    })
    .catch({}),
});

/** The text that stands in for a figure or a widget, such as `<Figure size 640x480 with 1 Axes>`. */
const PLACEHOLDER_OUTPUT = /^<(?:Figure size|IPython\.|matplotlib\.|PIL\.)[^\n]*>$/;
const EMBEDDED_IMAGE = /!\[([^[\]]*)\]\((?:data|attachment):[^()]*\)|<img\s[^<>]*?src=["']data:[^<>]*>/g;

/** Converts a Jupyter notebook: Markdown cells as they are, and code cells and their text output as code blocks. */
export const convertNotebook: BlockConverter = (source, documentOptions) => {
  const { text, warnings } = decodeText(source);
  const { data: notebook, error } = notebookSchema.safeParse(parseJson(text));
  const cells = notebook?.cells ?? notebook?.worksheets?.flatMap((worksheet) => worksheet.cells);
  if (!notebook || !cells) {
    const location = error?.issues[0]?.path.join(".") || "cells";
    warnings.push(`notebook_malformed: ${location} is missing or invalid, so this is the file's source`);
    return { ...toCodeBlock(stripInvisible(text), "json"), warnings };
  }
  const options = getMarkdownOptions(source, documentOptions);
  const { language_info: languageInfo, kernelspec } = notebook.metadata;
  const language = /^[\w+#.-]+$/.exec(languageInfo?.name ?? kernelspec?.language ?? "")?.[0].toLowerCase();
  const blocks: Block[] = [];
  const appendBlocks = (added: Block[]) => {
    for (const block of added) blocks.push(block);
    if (blocks.length > MAX_BLOCKS) throw createLimitError("blocks", MAX_BLOCKS, "blocks");
  };
  for (const { cell_type: type, input = "", source: content = input, level = 1, outputs = [] } of cells) {
    if (type === "markdown") appendBlocks(convertMarkdown(content, options));
    else if (type === "heading") appendBlocks(convertMarkdown(`${"#".repeat(level)} ${content}`, options));
    else appendBlocks(toCodeBlock(stripInvisible(content), type === "code" ? language : undefined).blocks);
    for (const output of outputs) appendBlocks(convertOutput(output, options));
  }
  return { blocks, title: blocks.find((block) => block.level === 1)?.text, warnings };
};

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(String(error))?.[1];
    const endsEarly = position ? Number(position) >= text.trimEnd().length : /end of JSON/.test(String(error));
    throw endsEarly
      ? createTruncatedError("the notebook's JSON ends early")
      : createBrokenError(`the notebook is not valid JSON${position ? ` at character ${position}` : ""}`);
  }
}

function convertMarkdown(markdown: string, options: MarkdownOptions): Block[] {
  const text = stripInvisible(markdown).replace(EMBEDDED_IMAGE, "$1");
  return splitIntoBlocks(/<|\]:/.test(text) ? removeHiddenText(text) : text, options).blocks;
}

function convertOutput({ text, ename, evalue, data = {} }: z.output<typeof outputSchema>, options: MarkdownOptions) {
  const markdown = data["text/markdown"] ?? data["text/latex"];
  if (markdown) return convertMarkdown(markdown, options);
  const html = data["text/html"];
  const plainText = text ?? (ename ? `${ename}: ${evalue ?? ""}` : (data["text/plain"] ?? ""));
  const isPlaceholder = PLACEHOLDER_OUTPUT.test(plainText.trim());
  if (html && (isPlaceholder || !plainText || html.includes("<table")))
    return convertGeneratedHtml(parsePage(`<body>${html}`).body.childNodes, options);
  // A progress bar redraws its line after each carriage return, and only the last state is displayed.
  const lines = plainText.split(/\r?\n/).map((line) => line.split("\r").findLast(Boolean) ?? "");
  return isPlaceholder ? [] : toCodeBlock(stripInvisible(lines.join("\n")), undefined).blocks;
}
