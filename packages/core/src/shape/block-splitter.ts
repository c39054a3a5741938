import { type Block, countQuarterTokens } from "../block.js";
import { findMaxByBisection } from "./bisection.js";
import { escapeLineStart, findLinkTargets, type InlineSpan, stripInlineMarkup } from "./inline.js";
import { type Enclosure, type Line, scanLines } from "./lines.js";

/** Split points for a long line, in order of preference. */
const BREAKS = [/[.!?]["'”’)]? +|[。！？]/g, / +|[，、；]/g];
const MAX_UNSPLIT_LINE_LENGTH = 2000;
const CELL_DELIMITER = /(?<!\\)\|/g;

/** Splits one block into pieces that are each valid Markdown. Offsets index `block.markdown`. */
export class BlockSplitter {
  private readonly lines: Line[];
  private readonly spans: InlineSpan[];
  private readonly cellEdges = new Map<Line, number[]>();

  /**
   * A fence or table header of more than `maxEnclosureSize` quarter tokens is not repeated: it would fill the piece.
   */
  constructor(
    private readonly block: Block,
    private readonly maxEnclosureSize: number,
  ) {
    ({ lines: this.lines, spans: this.spans } = scanLines(block.markdown));
  }

  /**
   * The end offset of a piece that starts at `from` and has at most `capacity` quarter tokens, but at least one
   * character.
   */
  findCutOffset(from: number, capacity: number, end = this.block.markdown.length): number {
    const source = this.block.markdown;
    const minEnd = from + ((source.codePointAt(from) ?? 0) > 0xffff ? 2 : 1);
    for (let allowed = capacity - this.measureOverhead(from); ;) {
      const limit = from + measureFittingPrefix(source.slice(from, end), Math.max(0, allowed));
      const to = limit === end ? end : Math.max(minEnd, this.findBreakOffset(limit, from));
      const excess = countQuarterTokens(this.sliceMarkdown(from, to)) - capacity;
      if (excess <= 0 || to === minEnd) return to;
      allowed -= excess;
    }
  }

  /** The quarter tokens of repeated markup in a piece that starts at `from`. */
  measureOverhead(from: number): number {
    return countQuarterTokens(this.getOpeningMarkup(from));
  }

  /** Yields ranges of about `capacity` quarter tokens, extended to avoid splitting a link, row or line of code. */
  *iterateRanges(capacity: number): Generator<[from: number, to: number]> {
    for (let from = 0; from < this.block.markdown.length;) {
      const cut = this.findCutOffset(from, capacity);
      const { enclosure, start, text } = this.getLine(cut);
      const inRow = enclosure && cut > start && text.length <= MAX_UNSPLIT_LINE_LENGTH;
      const to = inRow
        ? Math.min(start + text.length + 1, this.block.markdown.length)
        : (this.findEnclosingSpan(cut)?.end ?? cut);
      yield [from, to];
      from = to;
    }
  }

  sliceMarkdown(from: number, to: number): string {
    const line = this.getLine(from);
    let body = this.block.markdown.slice(from, to);
    const inCode = this.getLine(to).enclosure?.kind === "fence";
    if (to < this.block.markdown.length) body = inCode ? body.replace(/\n$/, "") : body.trimEnd();
    if (from > line.start && !line.enclosure && !this.findEnclosingSpan(from)) body = escapeLineStart(body.trimStart());
    const piece = this.getOpeningMarkup(from) + body + this.getClosingMarkup(to);
    // Without its parent list item, an indented piece would parse as code.
    const indent = from > 0 ? line.prefix.search(/[^ ]|$/) : 0;
    return indent > 0 ? piece.replace(new RegExp(`^ {1,${indent}}`, "gm"), "") : piece;
  }

  /** The plain text of a piece, excluding a repeated table header. */
  sliceText(from: number, to: number): string {
    const getLineText = ([line, part]: [Line, string]) => {
      if (line.enclosure?.kind === "fence") return part;
      return line.text.startsWith("|", line.prefix.length) ? splitCells(part).join(" ") : stripInlineMarkup(part);
    };
    return this.sliceLines(from, to).map(getLineText).join("\n").trimEnd();
  }

  sliceBlock(from: number, to: number): Block {
    const { links, media, table } = this.block;
    const markdown = this.sliceMarkdown(from, to);
    const targets = findLinkTargets(markdown);
    return {
      ...this.block,
      markdown,
      text: this.sliceText(from, to),
      links: links.filter(({ href }) => targets.has(href)),
      media: media?.filter(({ url }) => targets.has(url)),
      table: table && { ...table, rows: this.sliceRows(from, to, table.rows) },
    };
  }

  private sliceRows(from: number, to: number, allRows: string[][]): string[][] {
    const first = this.lines.length - allRows.length;
    const aligned = this.lines.at(-1)?.enclosure !== undefined && this.lines[first]?.enclosure !== undefined;
    return this.sliceLines(from, to).flatMap(([line, part]) => {
      const uncut = line.start >= from && line.start + line.text.length <= to;
      const row =
        aligned && uncut ? allRows[this.getLineIndex(line.start) - first] : line.enclosure && splitCells(part);
      return row ? [[...Array<string>(this.getColumnIndex(line, from)).fill(""), ...row]] : [];
    });
  }

  /** Each text line in the range, with its substring in the range and without its prefix. */
  private sliceLines(from: number, to: number): [Line, string][] {
    const lines = this.lines
      .slice(this.getLineIndex(from), this.getLineIndex(to - 1) + 1)
      .filter(({ isSyntax }) => !isSyntax);
    return lines.map((line) => {
      const start = Math.max(from, line.start + line.prefix.length);
      const end = Math.min(to, line.start + line.text.length);
      const [opened, closed] = [this.findEnclosingSpan(start)?.mark ?? "", this.findEnclosingSpan(end)?.mark ?? ""];
      const part = this.block.markdown.slice(start, end);
      return [line, opened + (closed ? part.trimEnd() + closed : part)];
    });
  }

  private findBreakOffset(limit: number, from: number): number {
    const minBreakOffset = from + (limit - from) / 3;
    for (let i = this.getLineIndex(limit); ; i--) {
      const line = this.lines[i];
      // A row or line of code is kept intact however short the piece; prose is split mid-line to fill it.
      if (
        !line ||
        line.start <= from ||
        (line.start < minBreakOffset && !line.enclosure && !this.getLine(limit).enclosure)
      )
        break;
      if (!line.keepWithPrevious) return line.start;
    }
    const window = this.block.markdown.slice(from, limit);
    for (const pattern of BREAKS) {
      const ends = Array.from(window.matchAll(pattern), (match) => from + match.index + match[0].length);
      const end = ends.findLast(
        (at) => !this.findEnclosingSpan(at) || (this.findEnclosingSpan(at)?.start ?? 0) <= from,
      );
      if (end !== undefined && end > minBreakOffset) return end;
    }
    const span = this.findEnclosingSpan(limit);
    if (span && span.start > from) return span.start;
    return /[\udc00-\udfff]/.test(this.block.markdown[limit] ?? "") ? limit - 1 : limit;
  }

  private getOpeningMarkup(from: number): string {
    if (from === 0) return "";
    const line = this.getLine(from);
    const enclosure = this.getEnclosure(line);
    const row = enclosure?.kind === "table" ? "| ".repeat(this.getColumnIndex(line, from) + 1) : "";
    const lead = from > line.start ? line.prefix + row + (this.findEnclosingSpan(from)?.mark ?? "") : "";
    return (enclosure?.open ?? "") + (lead.length <= this.maxEnclosureSize / 2 ? lead : "");
  }

  private getClosingMarkup(to: number): string {
    if (to === this.block.markdown.length) return "";
    return this.findEnclosingSpan(to)?.mark ?? this.getEnclosure(this.getLine(to))?.close ?? "";
  }

  private getEnclosure({ enclosure }: Line): Enclosure | undefined {
    if (!enclosure || enclosure.open.length > this.maxEnclosureSize) return undefined;
    return countQuarterTokens(enclosure.open + enclosure.close) <= this.maxEnclosureSize ? enclosure : undefined;
  }

  /** The number of cells in the row that end before `offset`. */
  private getColumnIndex(line: Line, offset: number): number {
    if (offset <= line.start) return 0;
    const edges = this.cellEdges.get(line) ?? Array.from(line.text.matchAll(CELL_DELIMITER), ({ index }) => index);
    this.cellEdges.set(line, edges);
    return findMaxByBisection(edges.length - 1, (i) => line.start + (edges[i] ?? 0) < offset);
  }

  private getLineIndex(offset: number): number {
    return findMaxByBisection(this.lines.length - 1, (i) => (this.lines[i]?.start ?? 0) <= offset);
  }

  private getLine(offset: number): Line {
    return this.lines[this.getLineIndex(offset)] ?? { start: 0, text: "", prefix: "" };
  }

  private findEnclosingSpan(offset: number): InlineSpan | undefined {
    const span = this.spans[findMaxByBisection(this.spans.length - 1, (i) => (this.spans[i]?.start ?? 0) < offset)];
    return span && span.start < offset && offset < span.end ? span : undefined;
  }
}

function measureFittingPrefix(text: string, capacity: number): number {
  let length = Math.min(text.length, Math.floor(capacity));
  for (;;) {
    const size = countQuarterTokens(text.slice(0, length));
    if (size <= capacity) return length;
    length = Math.floor((length * capacity) / size);
  }
}

function splitCells(row: string): string[] {
  const inner = row.trim().replace(/^\||(?<!\\)\|$/g, "");
  return inner.split(CELL_DELIMITER).map((cell) => stripInlineMarkup(cell).trim());
}
