import type { ConvertedSource } from "../formats/convert-document.js";
import { addHashPrefix, sha256 } from "../hash.js";
import { createReceipt } from "../receipt/receipt.js";
import { type ShapedDocument, type ShapeOptions, shapeDocument } from "../shape/shape.js";
import { assessAccess } from "./access.js";
import { buildAgentHints } from "./hints.js";
import type { ConvertedPage } from "./load-page.js";
import { describeNextSteps } from "./partial.js";
import type { RequestContext } from "./run-request.js";
import { issueReceipt } from "./signing.js";
import type { DocumentFields, TranscodeSuccess } from "./types.js";

export interface BuildResultOptions extends ShapeOptions {
  ifNoneMatch?: string;
  materializationKey: string;
  extracted?: { fields: Pick<TranscodeSuccess, "data" | "evidence" | "missing">; warnings: string[] };
  /** See `Extraction`. */
  signsPassages?: boolean;
}

/** Shapes a document, and returns the result fields that do not depend on a request. Throws an `OccamError`. */
export function buildDocumentFields(document: ConvertedSource, options: ShapeOptions) {
  const { title, meta, confidence, quality, feed, partial } = document;

  const shaped = shapeDocument(document.blocks, { ...options, feed });
  const metadata = {
    title,
    contentType: document.mediaType,
    contentHash: sha256(shaped.hashedText),
    confidence,
    quality,
    meta,
  };
  const fields: DocumentFields = { ...metadata, ...shaped.fields, ...document.extras };
  const warnings = [...document.warnings, ...shaped.warnings];
  if (partial && (fields.completeness?.status ?? "complete") === "complete") {
    fields.completeness = { status: "partial", nextStep: describeNextSteps(partial) };
    warnings.push("completeness_partial");
  }
  return { metadata, fields, shaped, warnings, partial: partial && { partial } };
}

/** Shapes and signs a page. Throws an `OccamError`. */
export async function buildResult(
  request: RequestContext,
  page: ConvertedPage,
  options: BuildResultOptions,
): Promise<TranscodeSuccess> {
  const { context, target, trace } = request;
  const { metadata, fields, shaped, warnings, partial } = await trace.measurePhase("compileMs", () =>
    buildDocumentFields(page, options),
  );
  const unchanged = options.ifNoneMatch?.toLowerCase().endsWith(metadata.contentHash);
  const { receipt, warnings: signingWarnings } = await trace.measurePhase("postProcessMs", () => {
    const signedFields = { ...fields, ...partial, ...options.extracted?.fields, screenshot: page.screenshot };
    const extraction = {
      ...toExtraction(request, page, shaped),
      fields: signedFields,
      options,
      signsPassages: options.signsPassages,
    };
    return unchanged
      ? { receipt: createReceipt({ ...extraction, blocks: [] }, undefined), warnings: [] }
      : issueReceipt(context, extraction);
  });
  return {
    ok: true,
    url: { url: target.href, finalUrl: page.finalUrl },
    backend: page.backend,
    statusCode: page.statusCode,
    ...(unchanged ? { ...metadata, markdown: "" } : fields),
    ...partial,
    ...options.extracted?.fields,
    ...(unchanged !== undefined && { unchanged }),
    ...(page.screenshot && !unchanged && { screenshot: page.screenshot }),
    ...(page.playbook && { playbookId: page.playbook.id }),
    ...(page.llmsTxt && { llmsTxt: true }),
    ...trace.actionProgress,
    materializationKey: options.materializationKey,
    receipt,
    access: assessAccess([...new Set(["usable_public_content", ...(page.accessEvidence ?? [])])]),
    ...(target.session && { session: target.session }),
    ...(trace.recovery.length > 0 && { recovery: trace.recovery }),
    ...buildAgentHints([...trace.warnings, ...warnings, ...(options.extracted?.warnings ?? []), ...signingWarnings]),
    timings: trace.timings,
  };
}

function toExtraction(
  { target, trace }: RequestContext,
  page: ConvertedPage,
  { fields, hashedText, gaps }: ShapedDocument,
) {
  return {
    url: target.href,
    finalUrl: page.finalUrl,
    backend: page.backend,
    markdown: hashedText,
    blocks: fields.blocks?.map((block) => ({ ...block, selector: block.source_selector })),
    gaps,
    playbook: page.playbook,
    actionPlanHash: page.actionPlanHash && addHashPrefix(page.actionPlanHash),
    confidence: page.confidence,
    truncationStrategy: fields.compile?.truncationStrategy,
    elapsedMs: trace.elapsedMs,
  };
}
