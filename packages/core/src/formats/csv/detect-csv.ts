import type { SniffedHead } from "../sniff.js";
import { detectLanguage, isHtmlDocument } from "../text/language.js";

/** In order of preference: an earlier one is less likely to be part of a value. */
const DELIMITERS = ["\t", ";", ",", "|"];
const QUOTED_FIELD = /(?<=^|[\t;,|] ?)"[^"]*(?:""[^"]*)*(?:"|$(?![\s\S]))/gm;
const CSV_TYPE = /^(?:csv|tsv|(?:comma|tab)-separated-values)$/;
/** Servers send these for any download, or for whatever a spreadsheet program opens. */
const UNRELIABLE_TYPE = /^(?:text\/html|application\/(?:vnd\.ms-|x-|ms)?excel)$/;
/** A title above the header. */
const MAX_PREAMBLE_LINES = 4;
const MIN_SNIFFED_LINES = 3;

/** The non-empty records of `text`, with each quoted field reduced to one character. */
const splitRecords = (text: string) =>
  text
    .replace(QUOTED_FIELD, "q")
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== "");

const countFields = (record: string, delimiter: string) => record.split(delimiter).length;

/** Finds the delimiter that gives the most records the same number of fields. Titles and empty rows do not affect it. */
export function findDelimiter(sample: string): { delimiter: string; fieldCount: number } | undefined {
  const records = splitRecords(sample);
  let best: { delimiter: string; fieldCount: number; score: number } | undefined;
  for (const delimiter of DELIMITERS) {
    const fieldCounts = records.map((record) => countFields(record, delimiter)).filter((count) => count > 1);
    for (const [fieldCount, { length }] of Map.groupBy(fieldCounts, (count) => count)) {
      // Rows that omit their trailing fields still have the delimiter.
      const score = length + 2 * fieldCounts.length;
      if (score > (best?.score ?? 0)) best = { delimiter, fieldCount, score };
    }
  }
  return best;
}

export function detectCsv(head: SniffedHead): string | undefined {
  const { declaredType, isGeneric, subtype, extension, text, markup } = head;
  if (isHtmlDocument(markup)) return undefined;
  const isDeclared = CSV_TYPE.test(subtype);
  if (!isDeclared && !isGeneric && !UNRELIABLE_TYPE.test(declaredType)) return undefined;
  // An error message in XML or JSON may be sent in place of the file.
  if (/^<[a-z?!][^\t;,>]*>\s*<|^\{\s*"|^\[\s*\{/i.test(text)) return undefined;
  const isNamed = CSV_TYPE.test(extension) && declaredType !== "text/html";
  if (!isDeclared && !isNamed && !isDelimitedText(head)) return undefined;
  return findDelimiter(text)?.delimiter === "\t" ? "text/tab-separated-values" : "text/csv";
}

/** Whether the content alone shows a table. Prose, logs and code also have commas, so every record must agree. */
function isDelimitedText(head: SniffedHead): boolean {
  const { text, bytes, extension } = head;
  if (/<[a-z/!?]|^(?:#+|[-*>]) |^```|^\|/im.test(text) || /^(?:mdx?|markdown|log)$/.test(extension)) return false;
  // A script's URL returns its output.
  if (!/^(?:csv|tsv|php|perl|python)$/.test(detectLanguage({ ...head, isGeneric: true }) ?? "csv")) return false;
  const { delimiter, fieldCount } = findDelimiter(text) ?? {};
  if (!delimiter || !fieldCount) return false;
  // The head may end inside a record.
  const records = splitRecords(text).slice(0, bytes.length < 2048 ? undefined : -1);
  const start = records.findIndex((record) => countFields(record, delimiter) === fieldCount);
  const table = records.slice(start).map((record) => record.split(delimiter));
  if (start > MAX_PREAMBLE_LINES || table.length < MIN_SNIFFED_LINES) return false;
  if (table.some((fields) => fields.length !== fieldCount)) return false;
  const header = table.find((fields) => fields.filter(Boolean).length > 1) ?? [];
  const isProse =
    delimiter !== "\t" && table.every((fields) => fields.slice(1).every((field) => /^(?: |$)/.test(field)));
  const hasLabels = header.every((field) => field.length <= 40 && !/^\d|[=(){}]/.test(field));
  return header.length > 0 && !isProse && (hasLabels || fieldCount > 3);
}
