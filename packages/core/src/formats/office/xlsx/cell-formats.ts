import { format as formatValue, isDateFormat, isValidFormat } from "numfmt";
import type { XmlElement } from "../../archive/xml.js";
import { addCellDate, normalizeCellText } from "../../sheet/sheet.js";

/** The formats that a workbook refers to by id. Those that depend on the reader's locale are written as ISO 8601. */
const BUILT_IN_FORMATS: Record<number, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  5: "$#,##0;($#,##0)",
  6: "$#,##0;($#,##0)",
  7: "$#,##0.00;($#,##0.00)",
  8: "$#,##0.00;($#,##0.00)",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "yyyy-mm-dd h:mm",
  32: "h:mm",
  33: "h:mm:ss",
  37: "#,##0;(#,##0)",
  38: "#,##0;(#,##0)",
  39: "#,##0.00;(#,##0.00)",
  40: "#,##0.00;(#,##0.00)",
  41: '#,##0;(#,##0);"-"',
  42: '$#,##0;$(#,##0);$"-"',
  43: '#,##0.00;(#,##0.00);"-"',
  44: '$#,##0.00;$(#,##0.00);$"-"',
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
};
const FORMAT_OPTIONS = { throws: false, nbsp: false, dateErrorNumber: false };
const ISO_DATE = "yyyy-mm-dd";
/** Excel's own limit. */
const MAX_FORMAT_LENGTH = 255;
const DAYS_FROM_1900_TO_1904 = 1462;
const UNIX_EPOCH_SERIAL = 25_569;
const MAX_CACHED_VALUES = 20_000;

/** The short date, and the long dates of East Asian locales. */
const isLocaleDateId = (id: number) => id === 14 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);

/** Displays the values of the cells that share a number format. */
export class NumberFormat {
  readonly #code: string | undefined;
  readonly #serialOffset: number;
  /** Dates and prices repeat, and formatting one takes microseconds. */
  readonly #cache = new Map<number, string>();

  constructor(
    code: string | undefined,
    uses1904Dates: boolean,
    private readonly cellDates?: Map<string, string>,
  ) {
    const isUsable = code && code.length <= MAX_FORMAT_LENGTH && !/^(?:general|@)$/i.test(code) && isValidFormat(code);
    // The locale of a currency symbol, as in `[$€-407]`, does not change the separators in Excel, but does in numfmt.
    this.#code = isUsable ? (isDateFormat(code) ? code : code.replace(/(\[\$[^\]-]*)-[^\]]*\]/g, "$1]")) : undefined;
    this.#serialOffset =
      isUsable && uses1904Dates && isDateFormat(code) && !/\[[hms]+\]/i.test(code) ? DAYS_FROM_1900_TO_1904 : 0;
  }

  formatNumber(storedValue: string): string {
    const value = Number(storedValue);
    if (storedValue === "" || !Number.isFinite(value)) return normalizeCellText(storedValue);
    if (!this.#code) return storedValue.length < 15 ? String(value) : formatGeneral(value);
    let text = this.#cache.get(value);
    if (text === undefined) {
      text = normalizeCellText(formatValue(this.#code, value + this.#serialOffset, FORMAT_OPTIONS));
      // A date that is out of range is displayed as number signs.
      if (text.startsWith("###")) text = formatGeneral(value);
      else if (this.cellDates && /y/i.test(this.#code) && isDateFormat(this.#code))
        addCellDate(this.cellDates, text, formatValue(ISO_DATE, value + this.#serialOffset, FORMAT_OPTIONS));
      if (this.#cache.size < MAX_CACHED_VALUES) this.#cache.set(value, text);
    }
    return text;
  }

  /** A strict workbook stores a date as ISO 8601 text. */
  formatIsoDate(storedValue: string): string {
    const time = Date.parse(/T[\d:.]+$/.test(storedValue) ? `${storedValue}Z` : storedValue);
    if (!this.#code || Number.isNaN(time)) return normalizeCellText(storedValue);
    return this.formatNumber(String(time / 86_400_000 + UNIX_EPOCH_SERIAL - this.#serialOffset));
  }

  /** Only a format with a text section changes text. The empty section of `;;;` hides it. */
  formatText(text: string): string {
    if (this.#code === ";;;") return "";
    return this.#code?.includes("@") ? normalizeCellText(formatValue(this.#code, text, FORMAT_OPTIONS)) : text;
  }
}

/** Excel keeps 15 significant digits, so the others are noise from binary floating point. */
const formatGeneral = (value: number) => String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(15)));

export interface CellFormat {
  numberFormat: NumberFormat;
  /** The font has the color of the cell's own fill, or is too small to see. */
  isInvisible: boolean;
}

/** Returns a lookup of the format that the `s` attribute of a cell selects. */
export function readCellFormats(
  styles: XmlElement | undefined,
  uses1904Dates: boolean,
  cellDates?: Map<string, string>,
): (index: number) => CellFormat {
  const listItems = (name: string) => styles?.findChild(name)?.elements ?? [];
  const customCodes = new Map(
    listItems("numFmts").map((item) => [item.getNumber("numFmtId"), item.getAttribute("formatCode")]),
  );
  const [fonts, fills, cellFormats] = [listItems("fonts"), listItems("fills"), listItems("cellXfs")];
  const numberFormats = new Map<number, NumberFormat>();
  const formats = new Map<number, CellFormat>();
  const createFormat = (index: number): CellFormat => {
    const cellFormat = cellFormats[index];
    const id = cellFormat?.getNumber("numFmtId") ?? 0;
    const code = customCodes.get(id) ?? BUILT_IN_FORMATS[id] ?? (isLocaleDateId(id) ? ISO_DATE : undefined);
    const font = fonts[cellFormat?.getNumber("fontId") ?? 0];
    const fill = fills[cellFormat?.getNumber("fillId") ?? 0]?.findChild("patternFill");
    const fillColor = fill?.getAttribute("patternType") === "solid" && getColorKey(fill.findChild("fgColor"));
    return {
      numberFormat: numberFormats.getOrInsertComputed(id, () => new NumberFormat(code, uses1904Dates, cellDates)),
      isInvisible:
        (fillColor === getColorKey(font?.findChild("color")) && Boolean(fillColor)) ||
        Number(font?.getChildValue("sz")) <= 1,
    };
  };
  return (index) => formats.getOrInsertComputed(cellFormats[index] ? index : 0, createFormat);
}

function getColorKey(color: XmlElement | undefined): string | undefined {
  const theme = color?.getAttribute("theme");
  return theme ? `${theme} ${color?.getNumber("tint") || 0}` : color?.getAttribute("rgb")?.slice(-6).toUpperCase();
}
