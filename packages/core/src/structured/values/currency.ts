import { findPrices } from "../../html/price.js";
import type { PageLocale } from "./locale.js";

const CODES_BY_SYMBOL: Record<string, string> = {
  "€": "EUR",
  euro: "EUR",
  euros: "EUR",
  "£": "GBP",
  "₹": "INR",
  "₩": "KRW",
  원: "KRW",
  円: "JPY",
  "₽": "RUB",
  "₴": "UAH",
  грн: "UAH",
  "₺": "TRY",
  tl: "TRY",
  "₪": "ILS",
  "₫": "VND",
  "฿": "THB",
  "₱": "PHP",
  zł: "PLN",
  kč: "CZK",
  ft: "HUF",
  lei: "RON",
  лв: "BGN",
  us$: "USD",
  ca$: "CAD",
  c$: "CAD",
  au$: "AUD",
  a$: "AUD",
  nz$: "NZD",
  hk$: "HKD",
  nt$: "TWD",
  s$: "SGD",
  r$: "BRL",
  mx$: "MXN",
  "fr.": "CHF",
  rp: "IDR",
  rm: "MYR",
};

/** Symbols that several currencies share. */
const CODES_BY_REGION: Record<string, Record<string, string>> = {
  $: {
    US: "USD",
    CA: "CAD",
    AU: "AUD",
    NZ: "NZD",
    MX: "MXN",
    AR: "ARS",
    CL: "CLP",
    CO: "COP",
    SG: "SGD",
    TW: "TWD",
    HK: "HKD",
  },
  kr: { SE: "SEK", NO: "NOK", DK: "DKK", IS: "ISK" },
  "¥": { JP: "JPY", CN: "CNY" },
  rs: { IN: "INR", PK: "PKR", LK: "LKR" },
  руб: { RU: "RUB", BY: "BYN" },
};

/** The ISO 4217 codes that `symbol` may stand for. A shared symbol is narrowed by the page's region, if it has one. */
export function listCurrencyCodes(symbol: string, { region = "" }: PageLocale): string[] {
  if (/^[A-Z]{3}$/.test(symbol)) return [symbol];
  const key = symbol.toLowerCase();
  const shared = CODES_BY_REGION[key.replace(/\.$/, "")];
  const code = CODES_BY_SYMBOL[key] ?? shared?.[region];
  return code ? [code] : Object.values(shared ?? {});
}

/** The currency in `text` as written, which may be a whole price, a symbol or a code. */
export function findCurrencySymbol(text: string): string | undefined {
  if (/^[a-z]{3}$/i.test(text)) return text.toUpperCase();
  return (
    (/\d\s?([A-Z]{3})\b/.exec(text)?.[1] && findPrices(text.replace(/\p{Sc}/gu, ""))[0]?.currency) ||
    findPrices(/\d/.test(text) ? text : `1 ${text}1`)[0]?.currency ||
    undefined
  );
}
