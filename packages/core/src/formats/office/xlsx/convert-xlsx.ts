import type { Archive } from "../../archive/archive.js";
import { createBrokenError } from "../../archive/errors.js";
import { readProperties } from "../../archive/properties.js";
import type { ArchiveConverter } from "../../format.js";
import { convertSheets } from "../../sheet/convert-sheets.js";
import { normalizeDecimalCommas } from "../../sheet/decimal-commas.js";
import { CellBudget, normalizeCellText, type Sheet } from "../../sheet/sheet.js";
import { convertTextBody } from "../drawing-text.js";
import { listHiddenWarnings } from "../hidden.js";
import { findMainPart, Relationships } from "../relationships.js";
import { readCellFormats } from "./cell-formats.js";
import { readRichText, readWorksheet, type Workbook } from "./read-worksheet.js";

/** Converts each visible sheet of a workbook, with values as they are displayed. */
export const convertXlsx: ArchiveConverter = (archive, options) => {
  const path = findMainPart(archive) ?? "";
  const root = archive.readXml(path);
  const relationships = new Relationships(archive, path);
  const workbook: Workbook = {
    archive,
    sharedStrings: readSharedStrings(archive, relationships.findPathByType("sharedStrings")),
    getCellFormat: readCellFormats(
      archive.findXml(relationships.findPathByType("styles")),
      root.findChild("workbookPr")?.hasFlag("date1904") ?? false,
      options.cellDates,
    ),
    budget: new CellBudget(),
    uncalculatedCount: 0,
  };
  const allSheets = root.findChild("sheets")?.elements ?? [];
  const sheets = allSheets
    .filter((sheet) => !/hidden/i.test(sheet.getAttribute("state") ?? ""))
    .map((sheet): Sheet => {
      const name = normalizeCellText(sheet.getAttribute("name") ?? "");
      const sheetPath = relationships.findPath(sheet);
      if (!sheetPath) throw createBrokenError(`its sheet ${JSON.stringify(name)} is missing`);
      const { rows, textBoxes } = readWorksheet(sheetPath, workbook);
      return { name, rows, textBoxes: textBoxes.flatMap((body) => convertTextBody(body)) };
    });
  const warnings = listHiddenWarnings(allSheets.length - sheets.length, "sheet");
  warnings.push(...new Set(sheets.flatMap(({ rows }) => normalizeDecimalCommas(rows))));
  if (workbook.uncalculatedCount > 0)
    warnings.push(
      `formulas_not_calculated: ${workbook.uncalculatedCount} of the cells have a formula and no saved result`,
    );
  return { blocks: convertSheets(sheets, options), ...readProperties(archive.findXml("docProps/core.xml")), warnings };
};

function readSharedStrings(archive: Archive, path: string | undefined): string[] {
  const strings: string[] = [];
  const budget = new CellBudget();
  if (path === undefined) return strings;
  archive.readXml(path, {
    consumeElement(element) {
      if (element.name !== "si") return false;
      const text = readRichText(element);
      budget.addCells(1, text.length);
      strings.push(text);
      return true;
    },
  });
  return strings;
}
