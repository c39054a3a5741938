import type { Line } from "../lines.js";
import type { Box } from "../page.js";
import { BULLET, CAPTION, LEADER, NUMBER } from "../patterns.js";
import { joinTables } from "../tables/join-tables.js";
import { type BodyStyle, SENTENCE_END } from "./body-style.js";
import { countBookmarkLines } from "./bookmarks.js";
import { countHeadingLines, splitRunInHeading } from "./headings.js";

export interface Region {
  page: number;
  lines: Line[];
  figures: readonly Box[];
  bookmarkKeys: readonly string[];
}

export interface LineGroup {
  kind: "heading" | "paragraph" | "item" | "code" | "table";
  /** The pages on which it starts and ends. */
  page: number;
  endPage: number;
  /** It is a heading that the document's outline lists. */
  isBookmarked?: boolean;
  /** A table has one line, whose `table` is set. */
  lines: [Line, ...Line[]];
}

const CONTINUED = /\bcont(?:inued|\.|['’]d)/i;
const REFERENCES = /^(?:\d+\.? )?(?:references|bibliography|literature cited|works cited)$/i;

/** Groups lines into paragraphs, headings, list items, code and tables, across columns and pages. */
export function groupLines(regions: readonly Region[], body: BodyStyle): LineGroup[] {
  const groups: LineGroup[] = [];
  let isInReferences = false;
  for (const [regionIndex, region] of regions.entries()) {
    const { page, lines } = region;
    const rightEdge = lines.map((line) => line.right).sort((a, b) => b - a)[Math.floor(lines.length / 10)] ?? 0;
    const context = { lines, body, rightEdge, figures: region.figures, nextLine: regions[regionIndex + 1]?.lines[0] };
    const addGroup = (kind: LineGroup["kind"], groupLines: Line[]) => {
      groups.push({ kind, page, endPage: page, lines: groupLines as LineGroup["lines"] });
      return groups.at(-1) as LineGroup;
    };
    let open: LineGroup | undefined;
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index] as Line;
      if (line.table) {
        if (!joinContinuedTable(groups, line, page)) addGroup("table", [line]);
        open = undefined;
        continue;
      }
      // Within a paragraph, a line may equal a bookmark's title by chance.
      const mayBeBookmarked = !/^\p{Ll}|[,;]$/u.test(line.text) && (!open || line.font !== open.lines.at(-1)?.font);
      const bookmarkLineCount = mayBeBookmarked ? countBookmarkLines(lines, index, region.bookmarkKeys) : 0;
      const headingLineCount = Math.max(bookmarkLineCount, countHeadingLines(context, index, !open));
      if (headingLineCount > 0) {
        addGroup("heading", lines.slice(index, index + headingLineCount)).isBookmarked = bookmarkLineCount > 0;
        isInReferences = REFERENCES.test(line.text);
        index += headingLineCount - 1;
        open = undefined;
        continue;
      }
      const kind = classifyLine(line, body);
      if (index === 0 || (!open && groups.at(-1)?.kind === "table")) open = findContinuedGroup(groups, line, kind);
      else if (open && !isGroupContinuation(open, line, kind, rightEdge, body)) open = undefined;
      const mayStartSection =
        kind === "paragraph" && !isInReferences && (!open || SENTENCE_END.test(open.lines.at(-1)?.text ?? ""));
      const runIn = mayStartSection ? splitRunInHeading(context, index) : undefined;
      if (runIn) {
        addGroup("heading", runIn.heading);
        open = addGroup("paragraph", [runIn.rest]);
        index += runIn.heading.length - 1;
      } else if (open) {
        open.lines.push(line);
        open.endPage = page;
      } else open = addGroup(kind, [line]);
    }
  }
  return groups;
}

/** Joins the first table of a page to the last of the previous page, and drops the "continued" labels between them. */
function joinContinuedTable(groups: LineGroup[], { table }: Line, page: number): boolean {
  const isLabel = ({ lines }: LineGroup) =>
    lines.length < 4 &&
    lines.some(({ text }) => CONTINUED.test(text)) &&
    (CAPTION.test(lines[0].text) || lines[0].text.length < 40);
  const index = groups.findLastIndex((group) => !isLabel(group));
  const previous = groups[index];
  const previousTable = previous?.lines[0].table;
  if (!table || !previousTable || previous.endPage !== page - 1 || !joinTables(previousTable, table)) return false;
  previous.endPage = page;
  groups.length = index + 1;
  return true;
}

function classifyLine(line: Line, body: BodyStyle): LineGroup["kind"] {
  if (LEADER.test(line.text)) return "paragraph";
  if (line.isMonospace && !body.isMonospace) return "code";
  return BULLET.test(line.text) || NUMBER.test(line.text) ? "item" : "paragraph";
}

function isGroupContinuation(
  { kind: openKind, lines }: LineGroup,
  line: Line,
  kind: LineGroup["kind"],
  rightEdge: number,
  body: BodyStyle,
): boolean {
  const last = lines.at(-1) ?? lines[0];
  const step = (line.y - last.y) / line.size;
  if (step < 0 || Math.abs(line.size - last.size) > 0.12 * line.size) return false;
  if (openKind === "code") return kind === "code" && step < 3.2;
  if (LEADER.test(last.text)) return false;

  const endsSentence = SENTENCE_END.test(last.text);
  const remainingWidth = rightEdge - last.right;
  const firstWordWidth = ((line.right - line.left) * (line.text.split(" ", 1)[0]?.length ?? 0)) / line.text.length;
  const wasFull = remainingWidth < firstWordWidth + 2 * line.size;
  // An abstract or a sidebar may have more leading than the body text.
  const previousStep = (last.y - (lines.at(-2)?.y ?? last.y)) / line.size;
  const isMidSentence = wasFull && !endsSentence && step < 2.4 && /^\p{Ll}/u.test(line.text);
  if (step > Math.max(body.leading, 1.2, previousStep) * 1.15 && !(isMidSentence && lines.length === 1)) return false;
  // A dash, a number or a file name may fall at the start of a line by chance.
  if (kind !== "paragraph")
    return wasFull && !endsSentence && (kind === "code" || (openKind !== "item" && !/^[•◦▪●]/.test(line.text)));
  const indent = (line.left - last.left) / line.size;
  if (openKind === "item" && line.left < lines[0].left + 0.3 * line.size && endsSentence) return false;
  if (endsSentence && indent > 0.8 && (lines.length > 1 || openKind !== "item")) return false;
  if (wasFull) return true;
  return (
    !endsSentence &&
    (/^\p{Ll}/u.test(line.text) ? last.text.length > 20 : remainingWidth < 0.3 * (rightEdge - last.left))
  );
}

/** Finds the group that the first line of a column or page continues. Footnotes may lie between them. */
function findContinuedGroup(groups: LineGroup[], line: Line, kind: LineGroup["kind"]): LineGroup | undefined {
  const open = groups
    .slice(-8)
    .findLast(
      ({ kind, lines }) => kind !== "table" && lines[0].size > line.size * 0.95 && !CAPTION.test(lines[0].text),
    );
  const last = open?.lines.at(-1);
  if (!last || kind !== "paragraph" || (open?.kind !== "paragraph" && open?.kind !== "item")) return undefined;
  const isMidSentence = !SENTENCE_END.test(last.text) && /^\p{Ll}/u.test(line.text) && !LEADER.test(last.text);
  return isMidSentence && Math.abs(line.size - last.size) < 0.5 ? open : undefined;
}
