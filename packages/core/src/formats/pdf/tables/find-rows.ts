import type { Phrase } from "./phrases.js";

/** The phrases of one line, from left to right. It is never empty. */
export type TableLine = Phrase[];

/** Text that cannot end a cell. */
const OPEN_END = /(?:[,/&(]|\p{L}[-‐–]|\b(?:and|or|of|in|for|to|the|with|by|on|at|from|per|than|a))$/u;
const CONTINUATION_START = /^(?:\p{Ll}{2}|\p{Ll} \p{Ll}|[(&])/u;

const getY = (line: TableLine) => line.reduce((best, phrase) => (phrase.size > best.size ? phrase : best)).y;
const getSize = (line: TableLine) => Math.max(...line.map((phrase) => phrase.size));
const getLabel = (line: TableLine) => (line[0]?.first === 0 ? line[0] : undefined);
const isValue = (phrase: Phrase) => phrase.isNumeric && phrase.first > 0;
const isAnnotation = (phrase: Phrase) => /^[([±]/.test(phrase.text);
const hasSharedColumn = (a: Phrase, b: Phrase) => a.first <= b.last && b.first <= a.last;

/** Whether a phrase of `upper` heads several phrases of `lower`, or the reverse. */
const hasDifferentSpans = (upper: TableLine, lower: TableLine) =>
  upper.some((a) =>
    lower.some(
      (b) =>
        hasSharedColumn(a, b) &&
        (a.first !== b.first || a.last !== b.last) &&
        (a.last > a.first ? lower.filter((c) => hasSharedColumn(a, c)) : upper.filter((c) => hasSharedColumn(b, c)))
          .length > 1,
    ),
  );

/** Splits the lines of a header into rows: wrapped titles are one row, and a title above several others is another. */
export function splitHeaderRows(lines: TableLine[]): TableLine[][] {
  const rows: TableLine[][] = [];
  for (const line of lines) {
    const row = rows.at(-1);
    const hasSpanAbove = row?.some(
      (upper) =>
        upper.some((a) => a.last > a.first && line.some((b) => hasSharedColumn(a, b) && b.first === b.last)) &&
        lines.slice(lines.indexOf(line)).some((lower) => hasDifferentSpans(upper, lower)) &&
        !line.every((b) => CONTINUATION_START.test(b.text) && line.length === 1),
    );
    if (row && !hasSpanAbove) row.push(line);
    else rows.push([line]);
  }
  return rows;
}

/** Whether the lines between two rules hold several records, each with its own values. */
export function hasSeveralRecords(lines: TableLine[]): boolean {
  const valueLines = lines.filter((line) => line.some((phrase) => isValue(phrase) && !isAnnotation(phrase)));
  const labelledLines = valueLines
    .filter((line) => !line[0]?.isNumeric || line[0].first === 0)
    .filter((line) => line.length > 1 && !CONTINUATION_START.test(line[0]?.text ?? ""));
  const isMostlyValues = (line: TableLine) => line.filter(isValue).length >= Math.max(2, line.length / 2);
  const hasRepeatedColumn = (matches: TableLine[]) =>
    matches.some((line, index) => index > 0 && hasValueConflict(matches[index - 1] as TableLine, line));
  // A blank line across all columns, after which a label and its text start again.
  const startsAfterGap = (line: TableLine, index: number) =>
    isRecord(line) &&
    lines.slice(0, index).some(isRecord) &&
    getY(line) - getY(lines[index - 1] as TableLine) > 1.9 * getSize(line);
  return (
    lines.some(startsAfterGap) ||
    hasRepeatedColumn(labelledLines) ||
    (valueLines.filter(isMostlyValues).length >= 3 && hasRepeatedColumn(valueLines))
  );
}

const hasValueConflict = (row: Phrase[], line: TableLine) =>
  line.some(
    (phrase) =>
      isValue(phrase) &&
      row.some((above) => above.isNumeric && hasSharedColumn(above, phrase) && !/[,–(-]$/.test(above.text.slice(1))),
  );

/** Splits lines that no rule separates into rows, keeping a wrapped cell in its row. */
export function splitBodyRows(lines: TableLine[], columnWidths: readonly number[], isTop: boolean): TableLine[][] {
  const steps = lines.map((line, index) =>
    index ? (getY(line) - getY(lines[index - 1] as TableLine)) / getSize(line) : 0,
  );
  const lineStep = Math.min(1.45, ...steps.filter((step) => step > 0.95));
  // If rows are padded, the spacing alone tells a wrapped line from a new row.
  const rowSteps = steps.filter((_, index) => index > 0 && isRecord(lines[index] as TableLine)).sort((a, b) => a - b);
  const isPadded = (rowSteps[Math.floor(rowSteps.length / 4)] ?? 0) > 1.15 * lineStep;
  const labels = lines.flatMap((line) => (line.length > 1 && getLabel(line)) || []);
  const hasLowerCaseLabels = labels.filter((label) => /^\p{Ll}/u.test(label.text)).length > 0.6 * labels.length;
  const hasValues = lines.filter((line) => line.some(isValue)).length > lines.length / 3;

  function isWrapped(above: Phrase, phrase: Phrase): boolean {
    if (above.isBold !== phrase.isBold) return false;
    if (OPEN_END.test(above.text)) return true;
    const firstWord = phrase.runs[0] as Phrase;
    const isFull =
      above.right - above.left + firstWord.right - firstWord.left + above.size > (columnWidths[above.first] ?? 0);
    if (CONTINUATION_START.test(phrase.text)) return phrase.first > 0 || !hasLowerCaseLabels || isAnnotation(phrase);
    return isFull && above.runs.length > 1 && phrase.first > 0;
  }

  function isRowContinuation(row: Phrase[], line: TableLine, step: number, isFirstRow: boolean): boolean {
    const label = getLabel(line);
    const findAbove = (phrase: Phrase) => row.findLast((above) => hasSharedColumn(above, phrase));
    if (hasValueConflict(row, line))
      return (
        step < 1.15 * lineStep &&
        line.filter(isValue).every(isAnnotation) &&
        (!label || CONTINUATION_START.test(label.text))
      );
    // A cell that is centred vertically lies between the lines of its neighbours.
    if (step < 0.85) return true;
    if (
      step > 1.18 * lineStep ||
      (hasDifferentSpans(
        row.slice(-line.length - 1).filter((above) => above.y === row.at(-1)?.y),
        line,
      ) &&
        row.length > 1)
    )
      return false;
    const rowLabel = row.findLast((above) => above.first === 0);
    if (
      isFirstRow &&
      hasValues &&
      !line.some(isValue) &&
      (!rowLabel || !label) &&
      line.every((phrase) => phrase.first === phrase.last) &&
      row.every((phrase) => phrase.first === phrase.last) &&
      (line.length > 1 || !label)
    )
      return true;
    if (isPadded) return true;
    if (!label)
      return (
        line.every((phrase) => !findAbove(phrase)) ||
        line.some((phrase) => {
          const above = findAbove(phrase);
          return above && isWrapped(above, phrase);
        }) ||
        (line.length === 1 && !line.some(isValue) && !isFirstRow)
      );
    if (!rowLabel) return false;
    const isSubheading = row.every((above) => above.first === 0) && rowLabel.text.endsWith(":");
    return !isSubheading && isWrapped(rowLabel, label);
  }

  const rows: TableLine[][] = [];
  for (const [index, line] of lines.entries()) {
    const row = rows.at(-1);
    if (row && isRowContinuation(row.slice(-8).flat(), line, steps[index] as number, isTop && rows.length === 1))
      row.push(line);
    else rows.push([line]);
  }
  return rows;
}

/** A line that evidently starts a row: it has a capitalised or numeric label, and another cell. */
const isRecord = (line: TableLine) => line.length > 1 && /^[\p{Lu}\d]/u.test(getLabel(line)?.text ?? "");
