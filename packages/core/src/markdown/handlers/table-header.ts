import type { Element } from "hast";
import type { PhrasingContent } from "mdast";
import { getAttribute, getParent } from "../../html/tree.js";
import { getClassName, getStyle, readAttribute } from "../context.js";

export interface HeaderCandidate {
  element?: Element;
  content: PhrasingContent[];
  text: string;
}

const COLUMN_NAME =
  /^(?:name|description|type|value|default|date|time|year|day|price|cost|title|item|parameter|option|field|feature|product|model|size|quantity|amount|total|status|notes?|comments?|meaning|example|category|country|city|location|rank|version|result|purpose|details|key|function|command|id|no\.?|#|beschreibung|datum|preis|nom|nombre|descripción)s?$/i;
const MAX_HEADER_LENGTH = 40;
/** The rows after the first that are compared with it. */
const SAMPLE_ROW_COUNT = 20;

/** Whether the first row of a table without `<th>` names its columns, judged by its style and its contrast to the rest. */
export function hasImplicitHeader(grid: readonly HeaderCandidate[][]): boolean {
  const [first = [], ...rows] = grid.slice(0, SAMPLE_ROW_COUNT + 1);
  const labels = first.filter(({ text }) => text);
  if (rows.length === 0 || labels.length === 0 || labels.length < first.length - 1) return false;
  const isStyledRow = (row: HeaderCandidate[]) => row.every((cell) => !cell.text || hasHeaderStyle(cell));
  // A striped table styles every second row.
  if (isStyledRow(first) && !rows.slice(0, 2).some(isStyledRow)) return true;
  if (labels.some(({ text }) => text.length > MAX_HEADER_LENGTH || text.endsWith(":"))) return false;
  const hasDigits = labels.some(({ text }) => /\d/.test(text));
  const columnNameCount = labels.filter(({ text }) => COLUMN_NAME.test(text)).length;
  // In two columns, "Name" and "Ann" are a key and its value.
  const isWide = first.length > 2;
  if (columnNameCount >= 2 || (isWide && !first[0]?.text && rows.every((row) => row[0]?.text))) return true;
  return first.some((label, x) => {
    const cells = rows.flatMap((row) => (row[x]?.text && row[x] !== row[x - 1] ? row[x] : []));
    if (cells.length < Math.min(2, rows.length) || !label.text || /\d/.test(label.text)) return false;
    // "None" or "n/a" in a numeric column is a value.
    if (hasDigits && (!isWide || label.text.length < 5)) return false;
    const isNumeric = cells.every(({ text }) => (isWide ? /\d/ : /^\P{L}*\d\P{L}*$/u).test(text));
    const isFormatted = ({ content: [node] }: HeaderCandidate) =>
      node?.type === "strong" || node?.type === "inlineCode";
    return isNumeric || (cells.length > 1 && !isFormatted(label) && cells.every(isFormatted));
  });
}

function hasHeaderStyle({ element, content }: HeaderCandidate): boolean {
  if (content.every((node) => node.type === "strong" || node.type === "break")) return true;
  if (!element) return false;
  const row = element.data?.source && getParent(element.data.source);
  const names = `${getClassName(element)} ${readAttribute(element, "role")} ${row && getAttribute(row, "class")}`;
  return (
    /head|title/i.test(names) ||
    readAttribute(element, "scope") === "col" ||
    /font-weight:\s*(?:bold|[6-9]00)/.test(`${getStyle(element)} ${row && getAttribute(row, "style")}`)
  );
}
