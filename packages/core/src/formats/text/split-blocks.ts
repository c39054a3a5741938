import type { Block, BlockType } from "../../block.js";
import { createLimitError } from "../../failure.js";
import { assertLinkGrowth } from "../link-growth.js";
import { type InlineOptions, parseInline } from "./parse-inline.js";

const MAX_TEXT_BLOCKS = 200_000;

/** A log file has no blank lines, and `maxTokens` and `focusQuery` need smaller blocks than the whole file. */
const MAX_PARAGRAPH_LENGTH = 2000;

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=])[\s\S]*?\n\1[ \t]*(?=\n|$)/;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})[ \t]/;
const UNDERLINE = /^ {0,3}(={3,}|-{3,})[ \t]*$/;
const ITEM = /^ ?(?:[-*+]|\d{1,9}[.)])[ \t]/;
const INDENTED = /^( {2}|\t)/;
const TABLE_DELIMITER_ROW = /^(?=.*\|)(?=.*-)[ |:-]+$/;

interface BlockSpan {
  type: BlockType;
  /** The exclusive end line index. */
  end: number;
  level?: number;
}

/** Splits plain text or Markdown into blocks by line range, so that `joinBlocks` restores the input. */
export function splitIntoBlocks(source: string, options: InlineOptions): { title: string; blocks: Block[] } {
  const text = source.replace(/\r\n?/g, "\n");
  assertLinkGrowth((options.baseUrl?.length ?? 0) * (text.match(/\]\((?!https?:)/g)?.length ?? 0), text);
  const frontMatter = FRONT_MATTER.exec(text)?.[0];
  const lines = text.split("\n");
  const blocks: Block[] = [];
  let blankLineCount = 0;
  for (let index = 0; index < lines.length;) {
    if (isBlank(lines[index])) {
      blankLineCount++;
      index++;
      continue;
    }
    const span: BlockSpan =
      index === 0 && frontMatter ? { type: "code", end: frontMatter.split("\n").length } : findBlockSpan(lines, index);
    const block = toBlock(lines.slice(index, span.end), span, options);
    index = span.end;
    if (block.markdown === "") continue;
    const previous = blocks.at(-1);
    if (previous && blankLineCount === 0) block.tight = true;
    else if (previous) previous.markdown += "\n".repeat(blankLineCount - 1);
    blankLineCount = 0;
    if (blocks.push(block) > MAX_TEXT_BLOCKS) throw createLimitError("text_blocks", MAX_TEXT_BLOCKS, "paragraphs");
  }
  const frontMatterTitle = /^title ?[:=] *(.+)/im.exec(frontMatter ?? "")?.[1]?.trim();
  const title =
    frontMatterTitle?.replace(/^(["'])(.*)\1$/, "$2") ?? blocks.find((block) => block.level === 1)?.text ?? "";
  return { title, blocks };
}

const isBlank = (line = "") => line.trim() === "";

function findBlockSpan(lines: string[], start: number): BlockSpan {
  const first = lines[start] ?? "";
  const second = lines[start + 1] ?? "";
  const findEndLine = (isEnd: (line: string, index: number) => boolean) => {
    let index = start + 1;
    while (index < lines.length && !isEnd(lines[index] ?? "", index)) index++;
    return index;
  };
  const endsBlock = (line: string) => isBlank(line) || HEADING.test(line) || FENCE.test(line);

  const fence = FENCE.exec(first)?.[1];
  if (fence) {
    const closing = findEndLine((line) => line.trim().startsWith(fence) && /^(`+|~+)$/.test(line.trim()));
    return { type: "code", end: closing + 1 };
  }
  const level = HEADING.exec(first)?.[1]?.length;
  if (level) return { type: "heading", level, end: start + 1 };
  if (ITEM.test(first)) {
    let end = start + 1;
    findEndLine((line, index) => {
      if (isBlank(line)) return false;
      const isContinuation = INDENTED.test(line) || (index === end && !ITEM.test(line) && !endsBlock(line));
      if (isContinuation) end = index + 1;
      return !isContinuation;
    });
    return { type: "list_item", end };
  }
  if (first.includes("|") && TABLE_DELIMITER_ROW.test(second.slice(0, 2000)))
    return { type: "table", end: findEndLine(endsBlock) };
  if (first.startsWith(">")) return { type: "quote", end: findEndLine(endsBlock) };
  if (UNDERLINE.test(second) && !UNDERLINE.test(first)) {
    return { type: "heading", level: second.includes("=") ? 1 : 2, end: start + 2 };
  }
  let length = first.length;
  const end = findEndLine((line) => {
    length += line.length;
    return length > MAX_PARAGRAPH_LENGTH || endsBlock(line) || ITEM.test(line);
  });
  return { type: "paragraph", end };
}

function toBlock(lines: string[], { type, level }: BlockSpan, options: InlineOptions): Block {
  const source = lines.join("\n");
  if (type === "code") {
    const isClosed = /^ *([`~+-])\1\1/.test(lines.at(-1) ?? "");
    return {
      type,
      markdown: source,
      text: lines.slice(1, isClosed ? -1 : undefined).join("\n"),
      links: [],
      selector: "",
    };
  }
  const block: Block = { type, ...parseInline(source, options), selector: "" };
  if (level) {
    const [, text = "", anchor] = /^(.*?)(?: \{#([\w-]+)\}| #+)?$/m.exec(block.text) ?? [];
    Object.assign(block, { level, text }, anchor && { anchors: [anchor] });
  }
  if (type === "table") {
    const [headers = [], , ...rows] = lines.map((line) =>
      splitTableRow(line).map((cell) => parseInline(cell, options).text),
    );
    block.table = { caption: "", headers, rows };
  }
  return block;
}

function splitTableRow(row: string): string[] {
  return row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}
