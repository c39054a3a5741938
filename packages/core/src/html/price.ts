/** An amount of money in a text. */
export interface Price {
  amount: number;
  /** The currency symbol or code as written, such as `€`, `R$` or `zł`. Empty for `49,-`. */
  currency: string;
  /** The matched text, including the currency. */
  text: string;
  /** The offset of `text`. */
  index: number;
}

const CODES =
  `USD EUR GBP CHF CAD AUD NZD JPY CNY RMB HKD TWD SGD KRW INR IDR MYR THB VND PHP PKR BDT LKR AED SAR QAR KWD
  BHD OMR JOD EGP ILS TRY ZAR NGN KES MAD BRL MXN ARS CLP COP PEN SEK NOK DKK ISK PLN CZK HUF RON BGN HRK RSD RUB UAH KZT
  BYN`.split(/\s+/);
/** Abbreviations that are also words or units, such as `R` and `Ft`, count only on their usual side of the amount. */
const PREFIXES = String.raw`\p{Sc}|(?<!\p{Script=Latin})(?:[A-Z]{1,3}\$|${CODES.join("|")}|Rs\.?|Rp\.?|RM|R(?= ?\d+[ ,.]\d\d)|[Kk]r\.?|S/\.?|Fr\.|KSh|SR|ر\.س\.?)`;
const SUFFIXES = String.raw`\p{Sc}|(?:${CODES.join("|")}|[Ee]uros?|[Kk]r|zł|Kč|Ft|[Ll]ei|kn|KM|TL|SR|din|Dhs?|đ|лв|грн|[Рр]уб(?:лей|ля|ль)?|р|тг|тенге|ден|дин|сом|บาท|ريال|درهم|جنيه|تومان|ر\.س|د\.إ|ש["״]ח)(?![\p{L}\d])|[元円원]`;
const AMOUNT = String.raw`(?:\d{1,3}(?:(?:,\d\d){1,3},\d{3}|(?:[.,'’\s]\d{3}){1,4})(?!\d)|\d{1,12})(?:[.,]\d{1,4})?(?!\d)`;
const PRICE = new RegExp(
  String.raw`(${PREFIXES})\s{0,2}(${AMOUNT})|(?<![\d.,])(${AMOUNT})(?:€(\d\d)(?![\d.,])|(?:[.,][-–])?\s{0,2}(${SUFFIXES})|,[-–](?!\d))`,
  "gu",
);

/** Marks a price as the net one, which a shop shows beside the price to pay. */
export const NET_PRICE_LABEL =
  /\b(?:ex(?:cl[a-z]*)?\.? (?:tax|vat|btw|moms)|ohne mwst|netto|brez ddv|bez (?:dph|pdv|vat)|sin iva|iva esclusa|hors taxes?|f[aă]r[aă] tva)\b|без (?:ндс|ддс)/i;

/** The matches of a global `pattern` that cannot match an empty string. `matchAll` copies the pattern on each call. */
export function listMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

export const hasPrice = (text: string): boolean => text.search(PRICE) >= 0;

/** The amounts in `text` that have a currency, in order: `$1,299.50`, `1.299,50 €`, `1 299 zł`, `12€50`. */
export function findPrices(text: string): Price[] {
  return Array.from(
    listMatches(text, PRICE),
    ({ 0: match, 1: prefix, 2: prefixed, 3: suffixed, 4: cents, 5: suffix, index }) => ({
      amount: parseAmount(`${prefixed ?? suffixed}${cents ? `,${cents}` : ""}`),
      currency: prefix ?? suffix ?? (cents ? "€" : ""),
      text: match,
      index,
    }),
  );
}

/**
 * Parses a number with either separator convention. A single separator before exactly three digits groups thousands,
 * unless the integer part is 0 or has more than three digits.
 */
export function parseAmount(text: string): number {
  const [, units = "", separator = "", fraction = ""] = /^(.*?)(?:([.,])(\d+))?$/s.exec(text.trim()) as RegExpExecArray;
  const isGrouped =
    fraction.length === 3 && (units.includes(separator) || /^[1-9]\d{0,2}(?:['’\s]\d{3})*$/.test(units));
  const digits = units.replace(/\D/g, "");
  return digits || fraction ? Number(isGrouped ? digits + fraction : `${digits}.${fraction}0`) : Number.NaN;
}
