import Papa from "papaparse";
import { decodeText } from "../../html/decode.js";
import { stripInvisible } from "../../html/invisible.js";
import { type BlockConverter, getMarkdownOptions } from "../format.js";
import { convertSheets } from "../sheet/convert-sheets.js";
import { normalizeDecimalCommas } from "../sheet/decimal-commas.js";
import {
  appendRow,
  assertColumnCount,
  CellBudget,
  normalizeCellText,
  type SheetCell,
  type SheetRow,
} from "../sheet/sheet.js";
import { toCodeBlock } from "../text/convert-text.js";
import { findDelimiter } from "./detect-csv.js";

const SAMPLE_LENGTH = 16 << 10;
/** Excel reads the delimiter from this first line. */
const DELIMITER_LINE = /^"?sep=([^\n"])"?[\t;,]*\n/i;
/** Exporters write this formula to keep Excel from dropping leading zeros. */
const TEXT_FORMULA = /^="([^"]*)"$/;

/** Converts CSV or TSV to a table. A file with unbalanced quotes is returned as a code block, so no row is lost. */
export const convertCsv: BlockConverter = (source, options) => {
  const { text: decodedText, warnings } = decodeText(source);
  const fileText = stripInvisible(decodedText).replaceAll("\r\n", "\n");
  const [delimiterLine = "", declaredDelimiter] = DELIMITER_LINE.exec(fileText) ?? [];
  const text = fileText.slice(delimiterLine.length);
  const delimiter = declaredDelimiter ?? findDelimiter(text.slice(0, SAMPLE_LENGTH))?.delimiter ?? ",";
  const { rows, malformedRow } = parseRows(text, delimiter);
  if (malformedRow) {
    warnings.push(
      `csv_malformed: a quote in row ${malformedRow} is unclosed or unescaped, so this is the file's source`,
    );
    return { ...toCodeBlock(fileText, "csv"), warnings };
  }
  warnings.push(...normalizeDecimalCommas(rows, delimiter));
  const blocks = convertSheets([{ name: "", rows }], getMarkdownOptions(source, options));
  return { blocks, title: blocks[0]?.type === "paragraph" ? blocks[0].text : undefined, warnings };
};

function parseRows(text: string, delimiter: string): { rows: SheetRow[]; malformedRow?: number } {
  const rows: SheetRow[] = [];
  const budget = new CellBudget();
  let rowCount = 0;
  let malformedRow: number | undefined;
  // Some programs write a space after each delimiter, which would make the quote after it part of the value.
  const isPadded = text.includes(`${delimiter} "`) && !text.includes(`${delimiter}"`);
  Papa.parse<string[]>(
    isPadded ? text.replace(new RegExp(`${RegExp.escape(delimiter)} "(?!")`, "g"), `${delimiter}"`) : text,
    {
      delimiter,
      newline: "\n",
      step({ data: fields, errors }, parser) {
        if (errors.length > 0) {
          malformedRow = rowCount + 1;
          return parser.abort();
        }
        assertColumnCount(fields.length);
        const cells: SheetCell[] = [];
        for (const [column, field] of fields.entries()) {
          const cellText = normalizeCellText(field[0] === "=" ? field.replace(TEXT_FORMULA, "$1") : field);
          if (cellText) cells.push({ column, text: cellText });
        }
        budget.addRows(cells.length > 0 ? 1 : 0, cells.length);
        appendRow(rows, rowCount++, cells);
      },
    },
  );
  return { rows, malformedRow };
}
