import { escapeText } from "entities";
import type { Block } from "../block.js";
import type { ConvertedDocument } from "../document.js";
import { OccamError } from "../failure.js";
import { convertLoadedHtml, type HtmlConvertOptions } from "../formats/html/convert-html.js";
import type { LoadedHtml } from "../formats/html/load-html.js";
import { assessQuality } from "../formats/quality.js";
import { getCssPath } from "../html/css-path.js";
import { findLanguage } from "../html/metadata/page-meta.js";
import type { Page } from "../html/page.js";
import { parsePage } from "../html/parse-page.js";
import { classifySegments, createSelection } from "../select/auto.js";
import { getDefaultModel } from "../select/model/default-model.js";
import type { SegmentLabels } from "../select/segment-labels.js";
import { assembleData } from "./assemble-data.js";
import type { FieldRule } from "./field-rule.js";
import { createTimeoutRunner } from "./fields.js";
import type { PageData } from "./found-value.js";
import { createRuleOverride } from "./playbook-rules.js";
import { FieldResolver, findPageNumber, PAGE_ATTRIBUTE } from "./resolve-field.js";
import { type Field, hasPattern } from "./schema/field.js";
import { getContainer, PageContext } from "./sources/page-context.js";
import { PageScope } from "./sources/page-scope.js";

/** A caller's pattern or a playbook's expression may backtrack without end. */
const PATTERN_TIMEOUT_MS = 10_000;

/** What to extract from each page. Plain data, so it can be sent to a worker thread. */
export interface ExtractionPlan {
  root: Field;
  /** A playbook's selectors, by the dotted path of a field. */
  rules?: Record<string, FieldRule>;
  /** Also returns the page's text, for a model. */
  includesTexts?: boolean;
  /** The caller needs no Markdown, so a script shell succeeds if its embedded data satisfies the schema. */
  isDataOnly?: boolean;
  /** Set if pages are joined: empty for the first, and that page's `recordTemplates` for the others. */
  recordTemplates?: string[];
}

export type ExtractedDocument = ConvertedDocument & { pageData: PageData[] };

/** Converts a page and extracts its data, from one classification of its segments. Throws an `OccamError`. */
export function extractFromLoadedHtml(
  loaded: LoadedHtml,
  options: HtmlConvertOptions,
  plan: ExtractionPlan,
): ExtractedDocument {
  const { page } = loaded;
  const model = getDefaultModel();
  // A field, such as a telephone number, may be in the header or the footer.
  const labels = classifySegments(page, model, { splitsNavigation: true });
  const extractor =
    labels && (options.extractor ?? "auto") === "auto" ? () => createSelection(labels, model) : options.extractor;
  let document: ConvertedDocument;
  try {
    document = convertLoadedHtml(loaded, { ...options, extractor });
  } catch (error) {
    if (!plan.isDataOnly || !(error instanceof OccamError) || error.code !== "thin_extract") throw error;
    const empty = {
      blocks: [],
      title: "",
      meta: { lang: findLanguage(page) },
      confidence: 0,
      quality: assessQuality([]),
      warnings: [],
    };
    const data = extractPageData(page, labels, empty, plan);
    if (!data.found || assembleData(plan.root, data.found).unsatisfied.length > 0) throw error;
    return { ...empty, pageData: [data] };
  }
  return { ...document, pageData: [extractPageData(page, labels, document, plan)] };
}

/** Extracts the data of a document that is not HTML, from a tree of its blocks. */
export function extractFromBlocks(
  document: ConvertedDocument & { mediaType: string },
  url: string | undefined,
  plan: ExtractionPlan,
  cellDates: ReadonlyMap<string, string>,
): PageData {
  const page = parsePage(`<body>${document.blocks.map((block) => renderBlock(block, cellDates)).join("")}`);
  // The numbers of an XLSX workbook are written with a decimal point, whatever its language. So are converted decimal commas.
  const usesPoint =
    document.mediaType.endsWith("spreadsheetml.sheet") ||
    document.warnings.some((warning) => warning.startsWith("decimal_comma"));
  const meta = usesPoint ? { ...document.meta, lang: "en" } : document.meta;
  return {
    ...extractPageData(
      page,
      classifySegments(page, getDefaultModel()),
      { ...document, meta },
      { ...plan, rules: undefined },
    ),
    url,
  };
}

function renderBlock({ type, text, level, table, page }: Block, cellDates: ReadonlyMap<string, string>): string {
  const renderCell = (cell: string) =>
    `${cellDates.get(cell) ? `<time datetime="${cellDates.get(cell)}">` : ""}${escapeText(cell)}`;
  const renderRow = (cells: string[], tag: string) =>
    `<tr>${cells.map((cell) => `<${tag}>${renderCell(cell)}`).join("")}`;
  const tag = table ? "table" : type === "heading" ? `h${level ?? 2}` : type === "list_item" ? "li" : "p";
  // The first row of a two-column sheet is as often a pair as a header.
  const content = table
    ? (table.headers.some(Boolean) ? renderRow(table.headers, table.headers.length === 2 ? "td" : "th") : "") +
      table.rows.map((row) => renderRow(row, "td")).join("")
    : escapeText(text).replaceAll("\n", "<br>");
  return `<${tag}${page ? ` ${PAGE_ATTRIBUTE}="${page}"` : ""}>${content}</${tag}>`;
}

function extractPageData(
  page: Page,
  labels: SegmentLabels | undefined,
  { title, meta }: ConvertedDocument,
  { root, rules, includesTexts, recordTemplates }: ExtractionPlan,
): PageData {
  const context = new PageContext(page, labels, title, meta, recordTemplates);
  const resolver = new FieldResolver(context, rules && createRuleOverride(page, root, rules));
  const resolveRoot = () => ({ found: resolver.resolveField(root, new PageScope(context)) });
  const result = rules || hasPattern(root) ? createTimeoutRunner()(PATTERN_TIMEOUT_MS, resolveRoot) : resolveRoot();
  if (!result)
    throw new OccamError(
      "extraction_failed",
      `A pattern or a playbook rule ran for more than ${PATTERN_TIMEOUT_MS} ms (the field_time limit).`,
      { reason: "field_time" },
    );
  const texts = includesTexts
    ? context.segments.flatMap((segment, i) => {
        const element = getContainer(segment.nodes);
        const isContent = labels?.kept[i] === true;
        return context.isForeign(i) && !isContent
          ? []
          : { text: segment.getText(), selector: getCssPath(element), page: findPageNumber(element), isContent };
      })
    : undefined;
  return {
    url: page.url,
    found: result.found,
    language: context.locale.language,
    texts,
    recordTemplates: recordTemplates && [...resolver.recordTemplates],
  };
}
