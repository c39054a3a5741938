import { buildLine, findMostCommon, type Line } from "../lines.js";
import { type Box, getTextBox, hasIntersection, type TextRun } from "../page.js";
import { BULLET, CAPTION, LEADER } from "../patterns.js";
import { type BodyStyle, SENTENCE_END } from "./body-style.js";

/** The lines of one column. */
export interface HeadingContext {
  lines: readonly Line[];
  body: BodyStyle;
  rightEdge: number;
  figures: readonly Box[];
  /** The first line of the next column or page. */
  nextLine: Line | undefined;
}

const MAX_HEADING_LENGTH = 250;
const MAX_HEADING_LINES = 6;
/** `2.1`, `IV.` or `A.`, before a capital or a letter of a script without case. */
export const SECTION_NUMBER =
  /^(?:(\d{1,2}(?:\.\d{1,2})*)\.?|[IVX]{1,4}\.|[A-Z](?:\.\d{1,2})*\.)\s(?:\| )?(?=[\p{Lu}\p{Lo}“"‘])/u;
/** A formula, an address, or a field and its value. */
const NOT_A_TITLE =
  /[=@∑∫{}]|https?:|www\.|\bdoi\b|^(?:Key ?words|Source|Notes?|Received|Accepted|Published|Copyright|©)\b.{8}/i;

export const isUpperCase = (text: string) => /\p{Lu}{4}/u.test(text) && !/\p{Ll}{2}/u.test(text);
const getFamily = ({ font }: TextRun) => font.replace(/[-,+].*|(?:PS)?MT$|\.[BI]+$/, "");

/** Whether a line stands out from the text in `reference`'s style by more than italics. */
function isEmphasized(line: Line, reference: Pick<TextRun, "size" | "font"> & Partial<TextRun>): boolean {
  if (line.size > reference.size * 1.12) return true;
  if (line.isBold) return !reference.isBold || line.size > reference.size * 1.04;
  const family = getFamily(reference as TextRun);
  return (
    !line.isMonospace &&
    family !== "" &&
    line.runs.every((run) => getFamily(run) !== family || !/\p{L}{2}/u.test(run.text))
  );
}

const hasSameStyle = (a: Line, b: Line) =>
  Math.abs(a.size - b.size) < 0.3 &&
  a.isBold === b.isBold &&
  (a.font === b.font ||
    ((a.font === "" || b.font === "") &&
      (a.isBold ||
        a.runs.some(
          (run) =>
            run.font === b.runs[0]?.font &&
            b.runs.some((other) => other !== b.runs[0] && other.font === run.font) &&
            a.size > 12,
        ))));

const hasBodyFont = ({ font, size }: Line, body: BodyStyle) => font === body.font && size < body.size * 1.04;
const hasHeadingTag = ({ tag }: Line) => tag !== undefined && "headingLevel" in tag;
const isSentence = (text: string) => /[.,;]$/.test(text) && !/\b(?:etc|al|spp?|[A-Z])\.$/.test(text);

/** OCR reports no font weight, so a short line without punctuation has to suffice. */
const isOcrTitle = ({ runs, right, size, text }: Line, rightEdge: number) =>
  runs[0]?.confidence !== undefined && right < rightEdge - 4 * size && /^\p{Lu}[^.:;,]*\p{L}$/u.test(text);

/** The number of lines of the heading that starts at `lines[start]`, or 0. `followsBlock`: no paragraph is open. */
export function countHeadingLines(context: HeadingContext, start: number, followsBlock: boolean): number {
  const { lines, body, rightEdge } = context;
  const first = lines[start] as Line;
  const isPlain =
    hasBodyFont(first, body) &&
    !SECTION_NUMBER.test(first.text) &&
    !isOcrTitle(first, rightEdge) &&
    !isUpperCase(first.text);
  if (!hasHeadingTag(first) && (isPlain || first.size < 0.72 * body.size)) return 0;

  const end = findStyleEnd(context, start);
  const text = lines
    .slice(start, end)
    .map((line) => line.text)
    .join(" ");
  if (text.length > MAX_HEADING_LENGTH || end - start > MAX_HEADING_LINES) return 0;
  if (!/\p{L}{2}|\p{Lo}/u.test(text) || CAPTION.test(text)) return 0;
  return hasHeadingTag(first) || isUntaggedHeading(context, { start, end, text }, followsBlock) ? end - start : 0;
}

/** The lines from `start` up to `end`, and their joined text. */
interface Candidate {
  start: number;
  end: number;
  text: string;
}

/** The index after the lines that continue `lines[start]` in its style. */
function findStyleEnd({ lines, body, rightEdge }: HeadingContext, start: number): number {
  const first = lines[start] as Line;
  const isContinuation = (line: Line, last: Line) => {
    if (hasHeadingTag(first)) return line.tag === first.tag;
    // In the body font, only a line that ends early shows where the heading stops.
    if (hasBodyFont(first, body) && last.right < rightEdge - 8 * last.size) return false;
    const isClose = line.y - last.y < Math.max(1.5, body.leading * 1.05) * line.size && !line.table;
    const isNextTitle =
      SECTION_NUMBER.test(line.text) ||
      (isUpperCase(first.text) && !isUpperCase(line.text) && /\p{L}{4}/u.test(line.text));
    return isClose && !isNextTitle && hasSameStyle(first, line);
  };
  const maxEnd = Math.min(lines.length, start + MAX_HEADING_LINES + 1);
  let end = start + 1;
  while (end < maxEnd && isContinuation(lines[end] as Line, lines[end - 1] as Line)) end++;
  return end;
}

function isUntaggedHeading(context: HeadingContext, candidate: Candidate, followsBlock: boolean): boolean {
  const { lines, body, rightEdge, figures } = context;
  const { start, text } = candidate;
  const [first, previous] = [lines[start] as Line, lines[start - 1]];
  if (LEADER.test(text) || BULLET.test(text) || NOT_A_TITLE.test(text)) return false;
  if (first.cells.filter((cell) => cell.text !== "|").length > (SECTION_NUMBER.test(text) ? 2 : 1)) return false;
  if ((first.angle !== 0 && lines.length < 5) || figures.some((box) => hasIntersection(box, getTextBox(first))))
    return false;

  const isLarge = first.size > body.size * 1.14;
  const hasGapAbove = !previous || first.y - previous.y > 1.2 * body.leading * Math.max(first.size, previous.size);
  if (previous && !hasGapAbove) {
    const isMidSentence =
      !isLarge && !SENTENCE_END.test(previous.text) && previous.right > rightEdge - 3 * previous.size;
    if (CAPTION.test(previous.text) || (!followsBlock && (isMidSentence || hasSameStyle(previous, first))))
      return false;
  }
  if (isLarge)
    return !(isSentence(text) && text.length > 60) && !(/^\p{Ll}+ /u.test(text) && first.size < 1.5 * body.size);
  // A list of names, or a title and the start of its paragraph.
  if (text.split(",").length > 3 || /\p{Ll}{2}\. \p{Lu}\p{Ll}+ \p{Ll}/u.test(text)) return false;
  return isParagraphTitle(context, candidate, hasGapAbove || followsBlock);
}

/** A heading near the body size is known by its contrast with the text that it introduces. */
function isParagraphTitle(context: HeadingContext, { start, end, text }: Candidate, isSeparated: boolean): boolean {
  const { lines, body, rightEdge } = context;
  const [first, previous] = [lines[start] as Line, lines[start - 1]];
  const isNumbered = SECTION_NUMBER.test(text);
  const next = lines[end] ?? context.nextLine;
  if (
    !next ||
    end - start > 3 ||
    /^\p{Ll}+\b/u.test(text) ||
    /^[([]/.test(text) ||
    (isSentence(text) && !(isNumbered && first.isBold && text.length < 60))
  )
    return false;
  if (first.isMonospace && !body.isMonospace) return false;
  const following = lines.slice(end, end + 4);
  const paragraph =
    end < lines.length
      ? following.find(
          (line) =>
            line.table ||
            (line.text.length > 35 && (hasBodyFont(first, body) || !hasSameStyle(line, first))) ||
            BULLET.test(line.text),
        )
      : next;
  const gapBelow = end < lines.length ? (next.y - (lines[end - 1] as Line).y) / next.size : 0;
  if (
    !paragraph ||
    gapBelow > 4.5 ||
    (/^\p{Ll}{2,}[ ,.:]/u.test(next.text) && !next.runs[0]?.isMonospace) ||
    first.size < paragraph.size * 0.85 ||
    (CAPTION.test(next.text) && !isNumbered && !first.isBold)
  )
    return false;
  if (paragraph.table && !isNumbered && (first.size < body.size || (previous && CAPTION.test(previous.text))))
    return false;
  // Emphasised text that runs on into the next line is the start of a paragraph.
  const last = lines[end - 1] as Line;
  const runsOn =
    end < lines.length &&
    next.font === "" &&
    next.runs[0]?.font === last.runs.at(-1)?.font &&
    gapBelow < 1.1 * body.leading;
  if ((runsOn && last.right > rightEdge - 10 * last.size) || (first.size < 0.95 * body.size && text.endsWith(":")))
    return false;
  const plainRuns = following
    .slice(Math.max(0, following.indexOf(paragraph)))
    .concat(paragraph)
    .flatMap((line) => line.runs)
    .filter((run) => !run.isItalic);
  const referenceFont = findMostCommon(
    plainRuns,
    (run) => run.font,
    (run) => run.text.length,
  );
  const reference = paragraph.table
    ? body
    : { ...(plainRuns.find((run) => run.font === referenceFont) ?? paragraph), size: paragraph.size };
  if (
    isEmphasized(first, reference) &&
    (first.isBold || !first.runs.some((run) => run.font === body.font && /\p{L}{2}/u.test(run.text)))
  )
    return first.isBold || isSeparated;
  const isSetApart = isSeparated && text.length < 120 && first.size >= body.size * 0.95;
  if (first.isItalic && !paragraph.isItalic) return isSetApart;
  // In the body font, only a number with several levels or capitals tell a heading from a list item.
  const isPlainTitle =
    (isOcrTitle(first, rightEdge) && start > 0 && paragraph.right > rightEdge - 4 * paragraph.size) ||
    (/^\d+\.\d/.test(text) && isNumbered) ||
    (isUpperCase(text) && text.length > 6 && !/\d{3}/.test(text));
  return isSetApart && isPlainTitle && end - start < 3 && !/\d$/.test(text) && !isUpperCase(paragraph.text);
}

/** Splits off a heading that is set in bold at the start of its paragraph, and ends with a period. */
export function splitRunInHeading(
  { lines, body }: HeadingContext,
  start: number,
): { heading: Line[]; rest: Line } | undefined {
  const first = lines[start] as Line;
  const lead = first.runs[0] as TextRun;
  if (
    lead.font === body.font ||
    lead.size < 0.75 * body.size ||
    !/^\p{Lu}/u.test(lead.text) ||
    CAPTION.test(first.text)
  )
    return undefined;
  const isLeadStyle = (run: TextRun) =>
    run.font === lead.font || (lead.isBold && run.isBold) || !/\p{L}{2}/u.test(run.text);
  for (const [offset, line] of lines.slice(start, start + 3).entries()) {
    const restIndex = line.runs.findIndex((run) => !isLeadStyle(run));
    if (restIndex < 0) continue;
    const end = line.runs.slice(0, restIndex).findLastIndex((run) => run.text.endsWith(".")) + 1;
    const restRun = line.runs[restIndex] as TextRun;
    const isContrast = lead.isBold
      ? !restRun.isBold
      : !lead.isItalic && !lead.isMonospace && restRun.font === body.font;
    if (
      end === 0 ||
      !isContrast ||
      line.runs.slice(end, restIndex).some((run) => run.font === lead.font && /\p{L}{2}/u.test(run.text))
    )
      return undefined;
    const heading = [...lines.slice(start, start + offset), buildLine(line.runs.slice(0, end))];
    const text = heading.map((part) => part.text).join(" ");
    const rest = buildLine(line.runs.slice(end));
    if (
      text.length > 160 ||
      !/\p{L}{4}/u.test(text) ||
      /\b(?:19|20)\d\d[a-z]?\.$|:|^(?:Proof|Theorem|Lemma|Definition|Remark|Note)\b/.test(text) ||
      /^\p{Ll}{3}/u.test(rest.text)
    )
      return undefined;
    (heading.at(-1) as Line).text = (heading.at(-1) as Line).text.slice(0, -1);
    return { heading, rest: { ...rest, left: line.left } };
  }
  return undefined;
}
