import { type Block, estimateTokens } from "../../packages/core/src/block.js";
import { OccamError } from "../../packages/core/src/failure.js";
import { type ShapedFields, type ShapeOptions, shapeDocument } from "../../packages/core/src/shape/shape.js";

export function createParagraph(text: string, overrides: Partial<Block> = {}): Block {
  return { type: "paragraph", markdown: text, text, links: [], selector: "main > p", ...overrides };
}

export function createHeading(level: number, text: string, ...anchors: string[]): Block {
  return createParagraph(text, { type: "heading", markdown: `${"#".repeat(level)} ${text}`, level, anchors });
}

export function createListItem(text: string): Block {
  return createParagraph(text, { type: "list_item", markdown: `- ${text}`, tight: true });
}

export function createCodeBlock(text: string): Block {
  return createParagraph(text, { type: "code", markdown: `\`\`\`js\n${text}\n\`\`\`` });
}

export function createTable(headers: string[], rows: string[][]): Block {
  const markdown = [headers, headers.map(() => "-"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
  const text = [headers, ...rows].map((row) => row.join(" ")).join("\n");
  return createParagraph(text, { type: "table", markdown, table: { caption: "", headers, rows } });
}

/** Follows `nextCursor` to the end, repeating only the options that a cursor does not encode. */
export function shapeAllPages(blocks: Block[], options: ShapeOptions): ShapedFields[] {
  const pages = [shapeDocument(blocks, options).fields];
  for (let cursor = pages[0].nextCursor; cursor; cursor = pages.at(-1)?.nextCursor) {
    if (pages.length > 5000) throw new Error("The cursor makes no progress.");
    pages.push(
      shapeDocument(blocks, { cursor, diffAgainst: options.diffAgainst, deltaOnly: options.deltaOnly }).fields,
    );
  }
  return pages;
}

/** Counts a result's tokens independently of the budget code under test. */
export function countResultTokens({
  markdown,
  compile,
  focus,
  completeness,
  nextCursor,
  deltaOnly,
  ...sides
}: ShapedFields) {
  return Object.values(sides).reduce(
    (sum, side) => sum + estimateTokens(JSON.stringify(side)),
    estimateTokens(markdown),
  );
}

/** A filler paragraph with the given token count. */
export function createFiller(tokens: number): Block {
  return createParagraph(`${"Lorem ipsum dolor sit amet. ".repeat(tokens).slice(0, tokens * 4 - 2)}x.`);
}

export function catchShapeError(blocks: Block[], options: ShapeOptions): OccamError | undefined {
  try {
    shapeDocument(blocks, options);
  } catch (error) {
    if (error instanceof OccamError) return error;
    throw error;
  }
}
