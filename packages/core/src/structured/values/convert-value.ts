import { decodeHTML } from "entities";
import { stripInvisible } from "../../html/invisible.js";
import { collapseWhitespace } from "../../html/tree.js";
import { isWebUrl } from "../../url.js";
import type { FieldQuery } from "../matching/query.js";
import { splitTerms } from "../matching/terms.js";
import { compilePattern, type Scalar, satisfiesField } from "../schema/field.js";
import { parseAvailability } from "./availability.js";
import { findCurrencySymbol, listCurrencyCodes } from "./currency.js";
import { convertDate, parseTime } from "./date.js";
import type { PageLocale } from "./locale.js";
import { parseDuration, parseQuantity } from "./quantity.js";
import type { Unit } from "./units.js";

/** A text to convert, and what its markup says about it. */
export interface RawValue {
  text: string;
  /** It is from markup or JSON, where a point is always the decimal separator and a string may contain HTML. */
  isMachineReadable?: boolean;
  /** The target of its link, or the source of its image. */
  href?: string;
  /** The `datetime` or `content` attribute, which is preferred for a date or a number. */
  machineText?: string;
  /** The unit in its label. */
  unit?: Unit;
  source?: string;
}

export interface ConversionContext {
  locale: PageLocale;
  baseUrl: string | undefined;
}

const TRUE =
  /^(?:yes|y|true|included|available|supported|ja|oui|sí|si|sim|да|是|telecommute|[✓✔✅☑●])(?![\p{L}\p{N}])/iu;
const FALSE =
  /^(?:no|n(?!\/)|false|none|not (?:included|available|supported)|unavailable|unsupported|nein|non|não|нет|否|[✗✘✕×❌☐])(?![\p{L}\p{N}-])/iu;
const PLACEHOLDER = /^(?:[-–—?.…]+|n\/a|tb[adc]|null|undefined|\{\{.*\}\})$/i;
const NEGATION = /^(?:no|not|non|never|without|number)$/;
const SCHEMA_ORG_PREFIX = /^https?:\/\/schema\.org\//i;
/** Financial tables write a negative number in parentheses: `(1,250)`, `$(5.00)` or `(3.5%)`. */
const ACCOUNTING_NEGATIVE = /^\p{Sc}?\s?\(\p{Sc}?\s?\d[\d.,'\s]*[\p{Sc}%]?\)\s?[\p{Sc}%]?$/u;
const EMAIL = /[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+/;

/** Converts a text to the field's type. Returns undefined if it is not such a value, is ambiguous, or fails a keyword. */
export function convertValue(raw: RawValue, query: FieldQuery, context: ConversionContext): Scalar | undefined {
  const { field } = query;
  const text = raw.isMachineReadable ? cleanMarkupText(raw.text, query) : raw.text;
  if (PLACEHOLDER.test(text)) return undefined;
  const value =
    field.type === "boolean"
      ? convertBoolean(text, query)
      : field.type === "string"
        ? convertString({ ...raw, text }, query, context)
        : convertNumber({ ...raw, text }, query, context.locale);
  if (value === undefined || value === "") return undefined;
  if (satisfiesField(field, value)) return value;
  // A pattern without anchors would accept the whole text, so an anchored one selects a word of it.
  const pattern = typeof value === "string" && field.pattern && !field.format && compilePattern(field.pattern);
  const words = pattern ? text.split(/[\s,;()]+/).filter((word) => word && pattern.test(word)) : [];
  return words.length === 1 && satisfiesField(field, words[0] as string) ? words[0] : undefined;
}

function cleanMarkupText(text: string, { isUrl }: FieldQuery): string {
  if (isUrl) return text.trim().replaceAll("&amp;", "&");
  const plain = /[&<]/.test(text)
    ? decodeHTML(
        decodeHTML(text)
          .replace(/<\/?(?:[biu]|em|strong|span|a)\b[^<>]*>/gi, "")
          .replace(/<\/?[a-z][^<>]*>/gi, " "),
      )
    : text;
  return collapseWhitespace(stripInvisible(plain)).replace(SCHEMA_ORG_PREFIX, "");
}

function convertNumber(
  { text, isMachineReadable, machineText, unit, source }: RawValue,
  query: FieldQuery,
  locale: PageLocale,
) {
  const plain = isMachineReadable ? text : (machineText ?? "");
  // Shops also write thousands as "2.449" in their markup, so such a price is read by the locale.
  const isPlain =
    /^-?\d+(?:\.\d+)?$/.test(plain) && !(query.concept === "price" && /^[1-9]\d{0,2}\.\d{3}$/.test(plain));
  if (isPlain && !query.unit && !query.bound && !/month|year|annual/i.test(query.field.name)) return Number(plain);
  // A trailing zero makes the point unambiguous.
  const unambiguous = isPlain && isMachineReadable && text.includes(".") ? `${text}0` : text;
  const amount = parseQuantity(unambiguous, query, locale, unit);
  const isDebit =
    source === "table" && ACCOUNTING_NEGATIVE.test(text) && !/^(?:rating|reviewCount)$/.test(query.concept ?? "");
  return amount && isDebit ? -amount : amount;
}

function convertBoolean(text: string, { concept, isNegated }: FieldQuery): boolean | undefined {
  const availability = concept === "availability" ? parseAvailability(text) : undefined;
  if (availability) return isNegated ? availability === "OutOfStock" : availability === "InStock";
  if (concept === "availability" && /^\d+$/.test(text)) return Number(text) > 0 !== isNegated;
  if (concept === "remote" && /^(?:fully |100% )?remote\b/i.test(text)) return true;
  if (concept === "remote" && /^(?:on-?site|in[- ]office)\b/i.test(text)) return false;
  const value = FALSE.test(text) ? false : TRUE.test(text) ? true : undefined;
  return value === undefined ? undefined : value !== isNegated;
}

function convertString(raw: RawValue, query: FieldQuery, { locale, baseUrl }: ConversionContext): string | undefined {
  const { text, href, machineText } = raw;
  const { field } = query;
  if (/currency/i.test(field.name) || query.concept === "currency") return convertCurrency(text, query, locale);
  if (field.enum) return matchEnum(text, query);
  if (query.isUrl)
    return resolveUrl(href ?? (raw.isMachineReadable || /^https?:\/\/\S+$/.test(text) ? text : ""), baseUrl);
  switch (field.format) {
    case "date":
    case "date-time":
      return (machineText && convertDate(machineText, query, locale)) || convertDate(text, query, locale);
    case "time":
      return parseTime(machineText ?? "") ?? parseTime(text);
    case "duration": {
      const seconds = parseDuration(machineText ?? text, locale);
      return seconds === undefined
        ? undefined
        : Temporal.Duration.from({ seconds: Math.round(seconds) })
            .round({ largestUnit: "hours" })
            .toString();
    }
    case "email":
      return EMAIL.exec(`${text} ${href ?? ""}`)?.[0];
  }
  if (query.concept && raw.isMachineReadable && /^https?:\/\/\S+$/.test(text)) return undefined;
  if (query.concept === "salary" && !/\d|competitive|negotiable|experience/i.test(text)) return undefined;
  if (query.concept === "sku" && !field.pattern) return parseIdentifier(raw);

  return query.bound === "max" && query.isDate
    ? convertDate(text, query, locale)
    : query.bound && !query.isDate
      ? undefined
      : text;
}

/** A code without its prefix and brackets. Visible text may be a sentence, so it must look like a code. */
function parseIdentifier({ text, isMachineReadable }: RawValue): string | undefined {
  const code = text.replace(/^(?:sku:|#) ?/i, "");
  if (isMachineReadable) return code;
  return /^(?=\S*[\dA-Z]{2}|\S*\d)\w(?:[\w./+-]*\w)?(?: [A-Z\d-]+){0,3}(?=[^\p{L}\p{N}]*$)/u.exec(code)?.[0];
}

/** Without a base, a relative URL is returned as written, and fails a `uri` format. */
function resolveUrl(href: string, baseUrl: string | undefined): string | undefined {
  if (!href || href.startsWith("#")) return undefined;
  const url = URL.parse(href, baseUrl);
  if (!url) return baseUrl || /^\s*[\w+.-]+:/.test(href) ? undefined : href;
  return isWebUrl(url) ? url.href : undefined;
}

/** The ISO 4217 code if the page determines it, and otherwise the symbol as written. */
function convertCurrency(text: string, { field }: FieldQuery, locale: PageLocale): string | undefined {
  const symbol = findCurrencySymbol(text);
  if (!symbol) return undefined;
  const codes = listCurrencyCodes(symbol, locale).filter((code) => !field.enum || field.enum.includes(code));
  return codes.length === 1 && !/symbol/i.test(field.name) ? codes[0] : symbol;
}

/** The member that equals `text`, or else the only one that it mentions without negation. */
function matchEnum(text: string, { field, concept }: FieldQuery): string | undefined {
  const members = (field.enum ?? []).filter((member) => typeof member === "string");
  if (members.includes(text)) return text;
  const terms = splitTerms(text);
  // "A+" and "C#" differ from "A" and "C" only by symbols.
  const toKey = (value: string) => splitTerms(value).join("") + (value.match(/[+*]/g)?.join("") ?? "");
  const equal = members.find((member) => toKey(member) === toKey(text) || toKey(`${member} condition`) === toKey(text));
  if (equal) return equal;
  const availability = concept === "availability" && parseAvailability(text);
  if (availability) return members.find((member) => parseAvailability(member) === availability);
  const isMentioned = (member: string) => {
    const memberTerms = splitTerms(member);
    return terms.some(
      (_, start) => memberTerms.every((term, i) => terms[start + i] === term) && !NEGATION.test(terms[start - 1] ?? ""),
    );
  };
  const mentioned = terms.length <= 12 ? members.filter((member) => member.length > 2 && isMentioned(member)) : [];
  const longest = mentioned.filter(
    (member) => !mentioned.some((other) => other !== member && toKey(other).includes(toKey(member))),
  );
  return longest.length === 1 ? longest[0] : undefined;
}
