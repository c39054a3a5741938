import { type Line, mergeRuns } from "../lines.js";
import { type Box, getMiddleY, type TextRun } from "../page.js";
import { isNumeric } from "./table.js";

/** Words of one line that probably belong to one cell. */
export interface Phrase extends TextRun {
  runs: TextRun[];
  isNumeric: boolean;
  /** The indexes of the first and last column that it covers, once the columns are known. */
  first: number;
  last: number;
}

/** In ems. Columns of numbers may be little more than a space apart. */
const PHRASE_GAP = 0.55;
const NUMBER_GAP = 0.4;
const MONOSPACE_GAP = 0.9;
/** Symbols that are aligned apart from the text that they belong to. */
const PREFIX = /^[$€£¥<>≤≥±•◦▪●■\p{Co}]$/u;
const SUFFIX = /^[%±]$/;
const LEADER_DOTS = /[.…]{4,}$|^[.…]+$/;

export const createPhrase = (runs: TextRun[]): Phrase => {
  const phrase = mergeRuns(runs) as Phrase;
  return Object.assign(phrase, { runs, isNumeric: isNumeric(phrase.text), first: 0, last: 0 });
};

/** Splits a line at wide gaps and at vertical rules, and drops dot leaders. */
export function splitPhrases(line: Line, verticalRules: readonly Box[]): Phrase[] {
  const y = getMiddleY(line);
  const borders = verticalRules.filter((rule) => rule.top < y && rule.bottom > y).map((rule) => rule.left);
  const groups: TextRun[][] = [];
  let last: TextRun | undefined;
  for (const run of stripLeaders(line.runs)) {
    const previous = last;
    const hasBorder = previous && borders.some((x) => x > previous.right - 1 && x < run.left + 1);
    if (previous && !hasBorder && isSamePhrase(previous, run)) groups.at(-1)?.push(run);
    else groups.push([run]);
    last = run;
  }
  return groups.map(createPhrase);
}

function isSamePhrase(previous: TextRun, run: TextRun): boolean {
  const gap = (run.left - previous.right) / Math.max(run.size, previous.size);
  if (gap < NUMBER_GAP || PREFIX.test(previous.text) || (SUFFIX.test(run.text) && gap < 1 && /\d$/.test(previous.text)))
    return true;
  if (/\d$/.test(previous.text) && /^[-−]?\d/.test(run.text) && isNumeric(previous.text)) return false;
  return gap < (run.isMonospace ? MONOSPACE_GAP : PHRASE_GAP);
}

function stripLeaders(runs: readonly TextRun[]): TextRun[] {
  return runs.flatMap((run, index) => {
    if (!LEADER_DOTS.test(run.text)) return [run];
    const text = run.text.replace(LEADER_DOTS, "");
    if (text)
      return [
        {
          ...run,
          text,
          right:
            run.left + ((run.right - run.left) * text.length) / (text.length + (run.text.length - text.length) / 2),
        },
      ];
    // Up to three dots mark a missing value, unless they are part of a spaced leader.
    const isNeighborDot = (other?: TextRun) =>
      other !== undefined &&
      LEADER_DOTS.test(other.text) &&
      Math.max(other.left - run.right, run.left - other.right) < run.size;
    return run.text.length > 3 || isNeighborDot(runs[index - 1]) || isNeighborDot(runs[index + 1]) ? [] : [run];
  });
}
