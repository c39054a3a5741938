import { findInlineSpans, type InlineSpan, LINE_PREFIX } from "./inline.js";

/** The code fence or table that contains a line, with the markup that closes and reopens it at a split. */
export interface Enclosure {
  kind: "fence" | "table";
  open: string;
  close: string;
}

export interface Line {
  start: number;
  text: string;
  /** The container prefix for any part of the line that is moved to a new line. */
  prefix: string;
  enclosure?: Enclosure;
  /** A split before this line would leave an empty fence, a table with only a header, or a term with no definition. */
  keepWithPrevious?: boolean;
  /** A fence or a table's delimiter row. */
  isSyntax?: boolean;
}

const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,}|\$\$$)/;
const DELIMITER_ROW = /^\|[ :|]*-[ :|-]*$/;

/** Whether `text` is one short line that is all bold or all code, which labels the text after it. */
export const isLabelLine = (text: string): boolean =>
  text.length < 300 && /^(?:\*\*(?:[^*\n]|\*(?!\* ))+\*\*|`[^`\n]+`):?$/.test(text);

/** Parses the lines and inline spans of one block's Markdown, as far as splitting requires. */
export function scanLines(markdown: string): { lines: Line[]; spans: InlineSpan[] } {
  const lines: Line[] = [];
  const spans: InlineSpan[] = [];
  let fence: { enclosure: Enclosure; marker: string; prefix: string } | undefined;
  let start = 0;
  let followsLabel = false;
  for (const text of markdown.split("\n")) {
    const previous = lines.at(-1);
    const opener = LINE_PREFIX.exec(text)?.[0] ?? "";
    const body = text.slice(opener.length);
    const line: Line = { start, text, prefix: fence?.prefix ?? opener.replace(/[^>]/g, " ") };
    const marker = FENCE.exec(body)?.[0];
    if (fence) {
      line.enclosure = fence.enclosure;
      line.isSyntax = text.slice(fence.prefix.length).trimEnd() === fence.marker;
      line.keepWithPrevious = line.isSyntax || previous?.isSyntax;
      if (line.isSyntax) fence = undefined;
    } else if (marker) {
      const enclosure: Enclosure = {
        kind: "fence",
        open: `${line.prefix}${body}\n`,
        close: `\n${line.prefix}${marker}`,
      };
      fence = { enclosure, marker, prefix: line.prefix };
      line.isSyntax = true;
    } else if (previous?.enclosure?.kind === "table" && body.startsWith("|")) {
      line.enclosure = previous.enclosure;
      line.keepWithPrevious = previous.isSyntax;
    } else if (previous && DELIMITER_ROW.test(body)) {
      const header = previous.prefix + previous.text.slice(previous.prefix.length);
      line.enclosure = { kind: "table", open: `${header}\n${text}\n`, close: "" };
      line.keepWithPrevious = line.isSyntax = true;
    }
    if (followsLabel) line.keepWithPrevious = true;
    if (body.trim()) followsLabel = !line.enclosure && isLabelLine(body);
    if (!line.isSyntax && line.enclosure?.kind !== "fence")
      for (const span of findInlineSpans(text, start)) spans.push(span);
    lines.push(line);
    start += text.length + 1;
  }
  return { lines, spans };
}
