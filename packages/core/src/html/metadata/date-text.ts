const ISO_DATE =
  /(?<!\d)([12]\d{3})([-/.])(\d\d?)\2(\d\d?)(?!\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?))?/;
const CJK_DATE = /([12]\d{3}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?)/;
const NUMERIC_DATE = /(?<![\d.])(\d\d?)([./-]) ?(\d\d?)\2 ?([12]\d{3}|\d\d)(?!\d|[./-]\d)/;
const ORDINAL = "(?:st|nd|rd|th|er|º)?";
/** The alphabetic scripts. `\p{L}` takes about 10 ms to compile. */
const LETTER = String.raw`[a-z\u00c0-\u1fff]`;
const MONTH_NAME = `(${LETTER}{3,14})`;
const DAY_FIRST = String.raw`(?<!\d)(\d\d?)${ORDINAL}[.,]?[ /-]?(?:de |of )?${MONTH_NAME}\.?,?[ /-](?:del? )?`;
const MONTH_FIRST = String.raw`(?<!${LETTER})${MONTH_NAME}\.? (\d\d?) ?${ORDINAL}(?: ?,? | ?,)`;
/** For lower-case text: the `i` flag makes the large ranges slow to compile. */
const WRITTEN_DATE = new RegExp(String.raw`(?:${DAY_FIRST}|${MONTH_FIRST})([12]\d{3})(?!\d)`, "g");
/** English, German, French, Spanish, Italian, Portuguese, Dutch and Russian, which need no `Intl` formatter. */
const COMMON_LANGUAGE = /^(?:en|de|fr|es|it|pt|nl|ru)\b/;
/** Each name follows a space. These apply to every page, since templates often omit its language or leave it at `en`. */
const COMMON_MONTH_NAMES = [
  " january jänner janvier enero gennaio janeiro januari января январь",
  " february février febrero febbraio fevereiro februari февраля февраль",
  " march märz mrz mars marzo março maart mrt марта",
  " april avril abril aprile апреля апрель",
  " mayo maio maggio mei мая май",
  " june juni juin junio giugno junho июня июнь",
  " july juli juillet julio luglio julho июля июль",
  " augustus août agosto августа",
  " september septembre septiembre settembre setembro сентября сентябрь",
  " october oktober octobre octubre ottobre outubro октября октябрь",
  " november novembre noviembre novembro ноября ноябрь",
  " december dezember décembre diciembre dicembre dezembro декабря декабрь",
];

const monthNamesByLanguage = new Map<string, string[][]>();

/** For each month, its name within a date and on its own, which differ in Slavic languages. */
function listMonthNames(language: string): string[][] {
  const formats = [{ day: "numeric" } as const, {}].map(
    (options) => new Intl.DateTimeFormat(language, { ...options, month: "long", calendar: "gregory", timeZone: "UTC" }),
  );
  return COMMON_MONTH_NAMES.map((_, month) =>
    formats.flatMap((format) =>
      format
        .formatToParts(Date.UTC(2020, month, 15))
        .flatMap(({ type, value }) => (type === "month" ? value.toLowerCase() : [])),
    ),
  );
}

/** From 1 to 12 for a month's lower-case name or abbreviation, else 0. */
function findMonth(prefix: string, lang: string): number {
  const commonIndex = COMMON_MONTH_NAMES.findIndex((names) => names.includes(` ${prefix}`));
  if (commonIndex >= 0) return commonIndex + 1;
  const language = COMMON_LANGUAGE.test(lang) ? undefined : /^[a-z]{2,3}\b/.exec(lang)?.[0];
  const months = language ? monthNamesByLanguage.getOrInsertComputed(language, listMonthNames) : [];
  return months.findIndex((names) => names.some((month) => month.startsWith(prefix))) + 1;
}

function formatDate(year: unknown, month: unknown, day: unknown): string | undefined {
  const [monthNumber, dayNumber] = [Number(month), Number(day)];
  if (monthNumber < 1 || monthNumber > 12 || dayNumber < 1) return undefined;
  if (dayNumber > 28 && Date.UTC(Number(year), monthNumber - 1, dayNumber) >= Date.UTC(Number(year), monthNumber))
    return undefined;
  return `${year}-${String(month).padStart(2, "0")}-${String(day).padStart(2, "0")}`;
}

function parseNumericDate([, first, separator, second, digits = ""]: RegExpExecArray, lang: string) {
  // With a two-digit year, only the padded form can be told from a version or section number.
  if (digits.length === 2 && `${first}${second}`.length < 4) return undefined;
  const year = digits.length === 2 ? `${Number(digits) < 70 ? 20 : 19}${digits}` : digits;
  const [dayFirst, monthFirst] = [formatDate(year, second, first), formatDate(year, first, second)];
  if (!dayFirst || !monthFirst || dayFirst === monthFirst) return dayFirst ?? monthFirst;
  if (lang === "en-us") return monthFirst;
  return separator === "." || (lang !== "" && lang !== "en") ? dayFirst : undefined;
}

/**
 * The first date in `text`, in ISO 8601, with its time if that is ISO 8601 too. `language` is a BCP 47 tag, which gives
 * the month names and the order of day and month. An ambiguous date such as 03/04/2024 in plain `en` is `undefined`.
 */
export function parseDate(text: string, language = ""): string | undefined {
  const iso = ISO_DATE.exec(text);
  const isoDate = iso && formatDate(iso[1], iso[3], iso[4]);
  if (isoDate) return iso[5] ? `${isoDate}T${iso[5]}` : isoDate;
  const lang = language.toLowerCase();
  const cjk = CJK_DATE.exec(text);
  if (cjk) return formatDate(cjk[1], cjk[2], cjk[3]);
  const lowerCase = text.toLowerCase();
  // `matchAll` would copy the regular expression on each call.
  WRITTEN_DATE.lastIndex = 0;
  for (let match = WRITTEN_DATE.exec(lowerCase); match; match = WRITTEN_DATE.exec(lowerCase)) {
    const { 1: leadingDay, 2: monthAfterDay, 3: leadingMonth, 4: dayAfterMonth, 5: year } = match;
    const date = formatDate(year, findMonth(monthAfterDay ?? leadingMonth ?? "", lang), leadingDay ?? dayAfterMonth);
    if (date) return date;
  }
  const numeric = NUMERIC_DATE.exec(text);
  return numeric ? parseNumericDate(numeric, lang) : undefined;
}
