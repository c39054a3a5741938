import { parseDate } from "../../html/metadata/date-text.js";
import type { FieldQuery } from "../matching/query.js";
import { satisfiesField } from "../schema/field.js";
import type { PageLocale } from "./locale.js";

const TO = String.raw`\s?(?:[-–—]|to|bis|until)\s?`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th|\.)?`;
const MONTH = String.raw`\p{L}{3,}\.?`;
/** Ranges whose first date borrows from the second, each with the replacements that give its start and its end. */
const SHORT_RANGES: [RegExp, string, string][] = [
  [new RegExp(String.raw`(?<!\d)(${DAY} ${MONTH})${TO}(${DAY} ${MONTH}),? (\d{4})`, "u"), "$1 $3", "$2 $3"],
  [new RegExp(String.raw`(${MONTH} ${DAY})${TO}(${MONTH} ${DAY}),? (\d{4})`, "u"), "$1, $3", "$2, $3"],
  [new RegExp(String.raw`(?<![\d:.])(${DAY})${TO}(${DAY}) (${MONTH},? \d{4})`, "u"), "$1 $3", "$2 $3"],
  [new RegExp(String.raw`(${MONTH}) (${DAY})${TO}(${DAY}),? (\d{4})`, "u"), "$1 $2, $4", "$1 $3, $4"],
];
const FULL_RANGE = /(?<=\d{4}.{0,12})(?: (?:[-–—]|to|bis|until) |[–—])(?=.*\d{4})/;
const TIME = /(?<![\d:.])(\d\d?)(?::(\d\d)(?::(\d\d))?\s?(?:([ap])\.?m\b)?|\s?([ap])\.?m\b)/i;

/** The part of `text` that has the start or the end of a date range. A single date has no end. */
function selectRangeEnd(text: string, isEnd: boolean): string | undefined {
  const range = SHORT_RANGES.find(([pattern]) => pattern.test(text));
  if (range) return text.replace(range[0], range[isEnd ? 2 : 1]);
  return text.split(FULL_RANGE)[isEnd ? 1 : 0];
}

/** The first time of day in `text`, as `HH:MM:SS`. */
export function parseTime(text: string): string | undefined {
  const [, hours, minutes = "00", seconds = "00", meridiem, bareMeridiem] =
    TIME.exec(text.replace(/^[\d-]{10}T/, "")) ?? [];
  const half = (meridiem ?? bareMeridiem)?.toLowerCase();
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  return hour < 24 ? `${String(hour).padStart(2, "0")}:${minutes}:${seconds}` : undefined;
}

/** The date in `text`, in the field's format. A `date-time` needs a time and an offset, which are never assumed. */
export function convertDate(text: string, { field, bound }: FieldQuery, { language }: PageLocale): string | undefined {
  const part = text.length <= 200 ? selectRangeEnd(text, bound === "max") : undefined;
  const date = part && parseDate(part, language);
  if (!date || field.format !== "date-time") return date?.slice(0, 10) || undefined;
  const time = date.length === 10 ? parseTime(part) : undefined;
  const zone = / (?:UTC|GMT)(?:([+-]\d\d):?(\d\d))?(?![+-])/.exec(part);
  const offset = zone ? (zone[1] ? `${zone[1]}:${zone[2]}` : "Z") : "";
  const written = (time ? `${date}T${time}${offset}` : date)
    .replace(/(T\d\d:\d\d)(?!:)/, "$1:00")
    .replace(/(T.*[+-]\d\d)(\d\d)$/, "$1:$2");
  const instant = /T.*(?:Z|[+-]\d\d:\d\d)$/.test(written) ? Date.parse(written) : Number.NaN;
  // A `Date` cannot lack a time or an offset, so a day is its midnight in UTC, as in `new Date("2025-03-04")`.
  if (Number.isNaN(instant)) return field.isDate ? `${date.slice(0, 10)}T00:00:00Z` : undefined;
  // zod's default pattern accepts only UTC.
  return satisfiesField(field, written) ? written : new Date(instant).toISOString();
}
