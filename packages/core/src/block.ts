/** The Markdown construct of a block. */
export type BlockType = "heading" | "paragraph" | "list_item" | "code" | "quote" | "table" | "figure";

export interface Link {
  text: string;
  href: string;
}

export interface Media {
  url: string;
  kind: "image" | "video" | "audio" | "pdf" | "file";
  alt: string;
}

/** What a fragment identifier refers to, from the block that has it. */
export interface AnchorTarget {
  anchor: string;
  /** How many blocks its element contains. Absent if it only marks a position. */
  blockCount?: number;
  /** It is not cited: it names a layout wrapper, an index entry or a part of the block. */
  isIncidental?: boolean;
}

/** One top-level unit of a document. Every step after conversion uses blocks, never HTML. Structured-cloneable. */
export interface Block {
  type: BlockType;
  /** Valid Markdown by itself. A list item includes its marker and nested content. */
  markdown: string;
  /** The visible text, without markup. */
  text: string;
  links: Link[];
  /** CSS path of the source element; empty if the document is not HTML. */
  selector: string;
  /** 1 to 6, for a heading. */
  level?: number;
  /** Fragment identifiers that target this block. A heading's own anchor is first. */
  anchors?: string[];
  /** In HTML, the extent of each of `anchors`, in document order. */
  targets?: AnchorTarget[];
  /** The term of a definition list, or the summary of a disclosure. */
  isTerm?: boolean;
  /** The blocks from a term to the end of its definition, or from a heading to the end of its callout. */
  blockCount?: number;
  /** Follows the previous block with no blank line, as the items of a tight list do. */
  tight?: boolean;
  /** The cells of a table as plain text, with spans expanded. */
  table?: { caption: string; headers: string[]; rows: string[][] };
  /** The table continues that of the previous block, so its header is not repeated when the two are joined. */
  continuesTable?: boolean;
  /** The URL of the page or frame that it came from, in a document that was joined from several. */
  url?: string;
  media?: Media[];
  /** The label, if the block is the definition of a footnote. */
  footnote?: string;
  /** The 1-based page number in a PDF. */
  page?: number;
  /** The page on which the block ends, if that is a later one. */
  endPage?: number;
  /** For a table of several pages: the offset in `markdown` at which each page after the first starts. */
  pageOffsets?: number[];
  /** The text was recognised from an image, with `ocrConfidence` from 0 to 1. */
  ocr?: boolean;
  ocrConfidence?: number;
}

export function joinBlocks(blocks: readonly Pick<Block, "markdown" | "tight" | "continuesTable">[]): string {
  let markdown = "";
  let previous = "";
  for (const block of blocks) {
    const table = block.continuesTable ? splitTableMarkdown(block.markdown) : undefined;
    if (table?.rows && previous.startsWith(table.header)) markdown += `\n${table.rows}`;
    else markdown += (markdown === "" ? "" : block.tight ? "\n" : "\n\n") + block.markdown;
    previous = block.markdown;
  }
  return markdown;
}

/** Splits a table after its delimiter row. */
export function splitTableMarkdown(markdown: string): { header: string; rows: string } {
  const header = markdown.split("\n", 2).join("\n");
  return { header, rows: markdown.slice(header.length + 1) };
}

export const TOKEN_ESTIMATOR = "heuristic-unicode-v1";

/**
 * Estimates tokens without a tokenizer: 0.25 per ASCII character, 1 per CJK character and 0.5 per other UTF-16 code
 * unit.
 */
export function estimateTokens(text: string): number {
  return Math.ceil(countQuarterTokens(text) / 4);
}

const NON_ASCII = /[\x80-\uffff]/g;

/** The estimate times 4, before rounding. Unlike token counts, these are additive under concatenation. */
export function countQuarterTokens(text: string): number {
  let quarters = text.length;
  // The pattern skips ASCII several times faster than a loop does.
  for (NON_ASCII.lastIndex = 0; NON_ASCII.test(text);) {
    let index = NON_ASCII.lastIndex - 1;
    for (; index < text.length && text.charCodeAt(index) > 0x7f; index++)
      quarters += isCjkCodeUnit(text.charCodeAt(index)) ? 3 : 1;
    NON_ASCII.lastIndex = index;
  }
  return quarters;
}

/** Kana, Han and Hangul, in which one character is about one token. */
export function isCjkCodeUnit(codeUnit: number): boolean {
  if (codeUnit < 0x3040) return false;
  return (
    codeUnit <= 0x30ff ||
    (codeUnit >= 0x3400 && codeUnit <= 0x4dbf) ||
    (codeUnit >= 0x4e00 && codeUnit <= 0x9fff) ||
    (codeUnit >= 0xac00 && codeUnit <= 0xd7a3) ||
    (codeUnit >= 0xf900 && codeUnit <= 0xfaff)
  );
}
