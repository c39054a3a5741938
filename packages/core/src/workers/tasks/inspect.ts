import { estimateTokens, joinBlocks } from "../../block.js";
import { OccamError } from "../../failure.js";
import { assertHtmlFormat } from "../../formats/detect-format.js";
import type { DetectedSource } from "../../formats/format.js";
import { convertLoadedHtml } from "../../formats/html/convert-html.js";
import { type LoadedHtml, loadHtml } from "../../formats/html/load-html.js";
import { explainSelection } from "../../select/explain.js";
import type { SelectorOverrides } from "../../select/selector-overrides.js";
import { renderReport } from "./inspection-report.js";

/** In log-odds. A feature that adds less is not listed. */
const MIN_CONTRIBUTION = 0.3;

/** The wall classification, and the features that count for and against a wall, strongest first. */
function describeClassification({ error, prediction }: LoadedHtml): string[] {
  const verdict = `wall: ${error ? error.details.reason : "none"}`;
  if (!prediction) return [verdict];
  const evidence = Object.entries(prediction.contributions)
    .filter(([, value]) => Math.abs(value) >= MIN_CONTRIBUTION)
    .sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))
    .map(([name, value]) => `${name} ${value > 0 ? "+" : ""}${value.toFixed(1)}`);
  return [
    verdict,
    `wall probability ${prediction.probability.toFixed(2)}`,
    `evidence for ${prediction.kind}: ${evidence.join(", ")}`,
  ];
}

/** Renders the inspection report. A page whose conversion fails gets one too, with the error in place of Markdown. */
export function inspectPage(
  source: DetectedSource,
  overrides: SelectorOverrides,
): { html: string; conversionFailed: boolean } {
  assertHtmlFormat(source.format, "inspect");
  const loaded = loadHtml(source);
  const { cutoff, explanations } = explainSelection(loaded.page, overrides);
  const keptCount = explanations.filter(({ kept }) => kept).length;
  const facts = [
    source.url ?? "saved page",
    `kept ${keptCount} of ${explanations.length}`,
    `cut-off ${cutoff.toFixed(2)}`,
    ...describeClassification(loaded),
  ];
  try {
    const { blocks, title, confidence, warnings } = convertLoadedHtml(loaded, overrides);
    const outcome = joinBlocks(blocks);
    facts.push(`confidence ${confidence.toFixed(2)}`, `${estimateTokens(outcome)} tokens`, ...warnings);
    return { html: renderReport({ title, facts, explanations, outcome }), conversionFailed: false };
  } catch (error) {
    if (!(error instanceof OccamError)) throw error;
    const report = {
      title: loaded.page.documentTitle,
      facts,
      explanations,
      outcome: `${error.code}: ${error.message}`,
    };
    return { html: renderReport(report), conversionFailed: true };
  }
}
