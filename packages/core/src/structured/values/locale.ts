import { parseAmount } from "../../html/price.js";

type Separator = "." | ",";

/** A number that reads as a fraction in one convention and as thousands in the other. */
const AMBIGUOUS_NUMBER = /^[1-9]\d{0,2}([.,])\d{3}$/;
/** Numbers whose decimal separator is evident: the group is that separator. */
const EVIDENT_NUMBER = /(?<![\d.,:/-])(?:\d{1,3}(?:[.,'’]\d{3})+|\d{1,5})([.,])\d\d(?![\d:/-]|[.,]\d)/g;
const MAX_SAMPLE_LENGTH = 50_000;
/** Country-code domains that are sold for general use. */
const GENERIC_DOMAIN = /^(?:io|co|ai|me|tv|cc|fm|ly|to|sh|gg|so|eu|ws|im|is|ac|la|ms|st|nu|gl|am)$/;

const separatorsByLanguage = new Map<string, string | undefined>();

function findDecimalSeparator(language: string): string | undefined {
  try {
    const locale = new Intl.Locale(language).maximize();
    if (Intl.NumberFormat.supportedLocalesOf(locale).length === 0) return undefined;
    const format = new Intl.NumberFormat(`${locale.language}-${locale.region}`, { numberingSystem: "latn" });
    return format.format(1.5)[1];
  } catch {
    // The page declares a malformed language tag.
    return undefined;
  }
}

/** How a page writes numbers and dates. */
export class PageLocale {
  /** The declared BCP 47 tag, completed with the region of a country-code domain. Empty if unknown. */
  readonly language: string;
  #usedSeparator: Separator | "" | undefined;

  constructor(
    declared: string | undefined,
    url: string | undefined,
    private readonly getText: () => string,
  ) {
    const domain = /\.([a-z]{2})$/.exec(URL.parse(url ?? "")?.hostname ?? "")?.[1];
    const region = domain && !GENERIC_DOMAIN.test(domain) ? domain.replace("uk", "gb").toUpperCase() : undefined;
    const language = declared ?? (region && new Intl.Locale(`und-${region}`).maximize().language) ?? "";
    this.language = region && !language.includes("-") ? `${language}-${region}` : language;
  }

  get region(): string | undefined {
    return /-([a-z]{2})$/i.exec(this.language)?.[1]?.toUpperCase();
  }

  /**
   * Parses digits with separators. Returns undefined if they are ambiguous, as `1.299` is on a page that has neither a
   * language nor other numbers. `currency` is the symbol beside an amount of money.
   */
  parseNumber(digits: string, currency?: string): number | undefined {
    const separator = AMBIGUOUS_NUMBER.exec(digits)?.[1];
    if (!separator) return parseAmount(digits);
    // These currencies have no minor unit in use.
    if (currency && /[¥₩円원₫đ]|Rp|Ft|JPY|KRW|IDR|VND|CLP/.test(currency)) return parseAmount(digits);
    const decimalSeparator = this.#findUsedSeparator() || this.#findDeclaredSeparator(separator, currency);
    if (!decimalSeparator) return undefined;
    return Number(digits.replace(separator, separator === decimalSeparator ? "." : ""));
  }

  #findDeclaredSeparator(separator: string, currency: string | undefined): string | undefined {
    const { language } = this;
    if (separatorsByLanguage.size > 500) separatorsByLanguage.clear();
    const declared = language ? separatorsByLanguage.getOrInsertComputed(language, findDecimalSeparator) : undefined;
    if (currency === undefined || (declared && declared !== separator)) return declared;
    // These currencies are written with a decimal point.
    if (separator === "," && /[$£₹₪₱฿元]|USD|GBP|INR|Rs|AED|SAR/.test(currency)) return ".";

    // Templates leave `lang` at `en`, and a price rarely has three decimals.
    return language.startsWith("en") && !/[$£]|KWD|BHD|OMR|JOD/.test(currency) ? undefined : declared;
  }

  /** The decimal separator of the page's unambiguous numbers, if nearly all agree. */
  #findUsedSeparator(): Separator | "" {
    if (this.#usedSeparator === undefined) {
      const counts = { ".": 0, ",": 0 };
      for (const match of this.getText().slice(0, MAX_SAMPLE_LENGTH).matchAll(EVIDENT_NUMBER))
        counts[match[1] as Separator]++;
      // Outside English, "19.30" is often a time and "2.10" a version, so points must be frequent to outweigh the language.
      const minPointCount = this.language && !this.language.startsWith("en") ? 4 : 0;
      const usesPoint = counts["."] > 4 * counts[","] + minPointCount;
      this.#usedSeparator = usesPoint ? "." : counts[","] > 2 * counts["."] ? "," : "";
    }
    return this.#usedSeparator;
  }
}
