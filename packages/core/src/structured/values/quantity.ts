import { findPrices, listMatches } from "../../html/price.js";
import { type FieldQuery, findBillingPeriod } from "../matching/query.js";
import { listCurrencyCodes } from "./currency.js";
import type { PageLocale } from "./locale.js";
import { convertUnit, findUnit, isCurrencyUnit, type Unit } from "./units.js";

/** A number in a text, with what is written around it. */
export interface Quantity {
  /** Undefined if its separators are ambiguous. */
  amount: number | undefined;
  unit: Unit | undefined;
  currency: string | undefined;
  multiplier: number;
  start: number;
  end: number;
}

/** Groups: sign, digits, multiplier, the following word. Digits after a letter are part of a name, as in `IP67`. */
const NUMBER =
  /(?<![\p{Script=Latin}\d.,]|\p{L}-)((?<![\d%°]\s?)[-−–](?=\p{Sc}?\d))?\p{Sc}?(\d{1,3}(?:(?:,\d\d){1,3},\d{3}|(?:[.,'’\s]\d{3}){1,5})(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)?|\.\d+)(?![.,]?\d)(?:([kKM]|bn|\s(?:million|billion|thousand|Mio\.?))(?![\p{L}\d]))?(?=[\s-]?(km\/h|°\s?[CF]|[%"″]|\p{L}+[²2]?)?)/gu;
const MULTIPLIERS: Record<string, number> = { k: 1e3, t: 1e3, m: 1e6, b: 1e9 };
const RANGE_JOINER = /^[^\d]{0,8}?(?:[-–—~…]|\.\.|\b(?:to|bis|à|and)\b)[^\d]{0,6}$/i;
const SCALE_JOINER = /^\s*(?:stars? )?(?:\/|out of|of|von|sur|de|su|из)\s*$/i;
const ISO_DURATION = /^P(?=.*\d)(?:0Y)?(?:0M)?(?:(\d+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/;
const FREE = /^(?:free|gratis|gratuit|kostenlos|gratuito)(?: (?:forever|entry|admission|of charge))?[.!]?$/i;
const PERIODS = {
  month: /\bmo(?:nth(?:ly)?|nat\w*|is)?\b|\bpcm\b|\bmes\b/i,
  year: /\b(?:y(?:ea)?r(?:ly)?|annu\w+|jahr)\b/i,
};
const SCIENTIFIC = /^-?\d(?:\.\d+)?e[+-]\d{1,3}$/i;
const FRACTIONS: Record<string, string> = { "½": ".5", "¼": ".25", "¾": ".75" };
const MAX_TEXT_LENGTH = 300;

/** The numbers in `text`, in order. */
export function findQuantities(text: string, locale: PageLocale): Quantity[] {
  const prices = findPrices(text);
  // A currency such as `Rs.` or `CHF` may touch the digits. Padding keeps the offsets.
  const bare = prices.reduce(
    (result, { index, currency, text: priceText }) =>
      priceText.startsWith(currency) && /\p{L}/u.test(currency)
        ? result.slice(0, index) + " ".repeat(currency.length) + result.slice(index + currency.length)
        : result,
    text,
  );
  return Array.from(
    listMatches(bare, NUMBER),
    ({ 0: match, 1: sign, 2: digits = "", 3: suffix = "", 4: word = "", index }) => {
      const end = index + match.length;
      const currency = prices.find((price) => price.index < end && price.index + price.text.length > index)?.currency;
      const amount = locale.parseNumber(digits, currency);
      const multiplier = MULTIPLIERS[suffix.trim().charAt(0).toLowerCase()] ?? 1;
      const isPreposition = word === "in" && /^\s?in \p{L}{2}/u.test(text.slice(end));
      const unit = currency === undefined && !isPreposition ? findUnit(word.replace(" ", "")) : undefined;
      return {
        amount: amount && Number((amount * multiplier * (sign ? -1 : 1)).toPrecision(15)),
        unit,
        currency,
        multiplier,
        start: index,
        end,
      };
    },
  );
}

/** The length in seconds of an ISO 8601 duration, or of a text such as "1 hr 30 min". */
export function parseDuration(text: string, locale: PageLocale): number | undefined {
  const iso = ISO_DURATION.exec(text);
  if (iso) return [86_400, 3600, 60, 1].reduce((sum, factor, i) => sum + factor * Number(iso[i + 1] ?? 0), 0);
  const spelled = text.replace(/(\d\s?h)\s?(\d\d?)\s?(?:m\b|$)/, "$1 $2 min");
  const parts = findQuantities(spelled, locale);
  const isDescending = parts.every(
    ({ amount, unit }, i) =>
      amount !== undefined && unit?.dimension === "time" && unit.factor < (parts[i - 1]?.unit?.factor ?? Infinity),
  );
  if (parts.length === 0 || !isDescending) return undefined;
  return parts.reduce((sum, { amount = 0, unit }) => sum + amount * (unit as Unit).factor, 0);
}

/** The one number that `text` states for `query`, in the field's unit. `labelUnit` applies to a number without one. */
export function parseQuantity(
  input: string,
  query: FieldQuery,
  locale: PageLocale,
  labelUnit?: Unit,
): number | undefined {
  if (input.length > MAX_TEXT_LENGTH) return undefined;
  if (SCIENTIFIC.test(input) && !query.unit) return Number(input);
  const period = findBillingPeriod(query.field);
  if (FREE.test(input)) return query.concept === "price" || period ? 0 : undefined;
  if (query.concept === "price" && period && !PERIODS[period].test(input) && !/^\D*0\D*$/.test(input)) return undefined;
  const text = input
    .replace(/(\d*) ?([½¼¾])/g, (_, whole, fraction) => `${whole || 0}${FRACTIONS[fraction]}`)
    .replace(/(?<=\d)€(\d\d)\b/, ",$1 €");
  const isCookingTime = /Time$/.test(query.concept ?? "");
  const targetUnit = query.unit ?? (isCookingTime || ISO_DURATION.test(text) ? findUnit("min") : undefined);
  const seconds = targetUnit?.dimension === "time" ? parseDuration(text.replace(/\(.*/, ""), locale) : undefined;
  if (targetUnit && seconds !== undefined) return convertUnit(seconds, findUnit("s") as Unit, targetUnit);

  const quantity = selectQuantity(text, findQuantities(text, locale), query, targetUnit);
  if (quantity?.amount === undefined) return undefined;
  const { amount, currency, unit = labelUnit } = quantity;
  if (targetUnit && isCurrencyUnit(targetUnit)) {
    if (targetUnit.factor !== 1) return Math.round(amount / targetUnit.factor);
    return currency && !listCurrencyCodes(currency, locale).includes(targetUnit.dimension) ? undefined : amount;
  }
  if (unit?.dimension === "percent" && /^(?:price|listPrice|salary)$/.test(query.concept ?? "")) return undefined;
  if (!targetUnit || !unit) return amount;
  return unit.dimension === targetUnit.dimension ? convertUnit(amount, unit, targetUnit) : undefined;
}

function selectQuantity(
  text: string,
  all: Quantity[],
  { bound, concept }: FieldQuery,
  targetUnit?: Unit,
): Quantity | undefined {
  const [first, second] = all;
  if (!first) return undefined;
  const joiner = second ? text.slice(first.end, second.start) : "";
  if (second && RANGE_JOINER.test(joiner) && !joiner.includes("(") && (first.amount ?? 0) < (second.amount ?? 0)) {
    // In "80–100k" and "2–3 kg", the suffix applies to both ends.
    const scale = first.multiplier === 1 && (first.amount ?? 0) < 1000 ? second.multiplier : 1;
    const lower = { ...first, amount: first.amount && first.amount * scale, unit: first.unit ?? second.unit };
    return bound === "min" ? lower : bound === "max" ? second : undefined;
  }
  if (bound)
    return (bound === "max" ? /^\W*(?:up to|max)/i : /^\W*(?:from|min|at least)/i).test(text) ? first : undefined;
  if (!second) return first;
  if (concept === "rating" && SCALE_JOINER.test(joiner)) return first;
  const parenthesis = text.indexOf("(", first.end);
  const filters = [
    ({ unit }: Quantity) =>
      targetUnit !== undefined &&
      unit?.dimension === targetUnit.dimension &&
      unit.factor === targetUnit.factor &&
      !/\d\s?[x×]\s?\d/.test(text),
    ({ currency }: Quantity) => currency !== undefined,
    ({ start }: Quantity) => start < parenthesis,
    ({ amount }: Quantity) => all.every((other) => other.amount === amount) && amount === first.amount,
  ];
  const matches = filters.map((filter) => all.filter(filter));
  return matches.find((match, i) => match.length === 1 || (i === 3 && match.length > 0))?.[0];
}
