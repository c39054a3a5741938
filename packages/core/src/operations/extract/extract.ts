import * as z from "zod";
import { joinBlocks } from "../../block.js";
import type { Source } from "../../document.js";
import { OccamError } from "../../failure.js";
import { detectFormat } from "../../formats/detect-format.js";
import { assertBodySize } from "../../formats/size-limits.js";
import { addHashPrefix } from "../../hash.js";
import { traceActions } from "../../pipeline/actions.js";
import type { ClientContext } from "../../pipeline/context.js";
import { buildData, schemaField, toDataResult } from "../../pipeline/extraction.js";
import { buildAgentHints } from "../../pipeline/hints.js";
import { loadPage } from "../../pipeline/load-page.js";
import { backendFields, urlField } from "../../pipeline/options.js";
import { buildConvertOptions, findPlaybook, getPlaybookLibrary } from "../../pipeline/playbook.js";
import { getExecutionOptions, toSource } from "../../pipeline/run-document-task.js";
import { type RequestContext, runRequest } from "../../pipeline/run-request.js";
import { issueReceipt } from "../../pipeline/signing.js";
import { transcodeSchema } from "../../pipeline/transcode-page.js";
import type { PipelineConfig } from "../../pipeline/types.js";
import { mergePages } from "../../structured/assemble-data.js";
import { type CompiledSchema, compileSchema } from "../../structured/schema/compile-schema.js";
import { parseUrl, toRequestUrl } from "../../url.js";
import { runTask } from "../../workers/run-task.js";
import type { ConvertTaskResult } from "../../workers/tasks/convert.js";
import type { Operation } from "../operation.js";
import type { ModelContext } from "./complete-with-model.js";
import type { ExtractFromHtmlResult, ExtractionModel, ExtractResult } from "./types.js";

const requestFields = {
  ...backendFields,
  ...transcodeSchema.pick({ waitFor: true, actions: true, paginationLimit: true, deadlineMs: true }).shape,
};
const bytesFields = {
  baseUrl: z.string().optional().describe("For a saved document: its URL, which relative links resolve against."),
  fileName: z
    .string()
    .optional()
    .describe("For a saved document: its name, whose extension is a hint for format detection."),
  contentType: z.string().optional().describe("For a saved document: its media type and charset."),
};

const schema = z.strictObject({
  url: z
    .union([urlField, z.instanceof(Uint8Array)])
    .meta({ description: "A URL, a search handle, or the bytes of a saved document." }),
  schema: schemaField,
  ...requestFields,
  ...transcodeSchema.pick({ pageRange: true, playbookPolicy: true, wallPolicy: true }).shape,
  ...bytesFields,
  model: z
    .custom<ExtractionModel>((value) => typeof value === "function", "expected a function")
    .optional()
    .describe("A function that asks a language model for the fields that are still missing."),
});

type Args = z.output<typeof schema>;

export const extract: Operation<typeof schema, ExtractResult | ExtractFromHtmlResult, PipelineConfig> = {
  name: "extract",
  summary: "Extract typed data from a page or a document, with evidence for each value.",
  positional: ["url", "schema"],
  schema,
  async run(args, context, signal) {
    const { url } = args;
    const isUrl = typeof url === "string";
    const inapplicable = Object.keys(isUrl ? bytesFields : requestFields).find(
      (name) => Reflect.get(args, name) !== undefined,
    );
    if (inapplicable)
      throw new OccamError(
        "invalid_arguments",
        `${inapplicable}: applies only to ${isUrl ? "a saved document" : "a URL"}.`,
      );
    const compiled = compileSchema(args.schema);
    if (!isUrl) return extractFromBytes(url, compiled, args, context, signal);
    return runRequest(context, { ...args, url }, signal, (request) => extractFromUrl(request, compiled, args));
  },
};

const createPlan = ({ root }: CompiledSchema, { model }: Args) => ({
  root,
  includesTexts: model !== undefined,
  isDataOnly: true,
});

async function extractFromUrl(request: RequestContext, compiled: CompiledSchema, args: Args): Promise<ExtractResult> {
  const { context, target, trace, signal } = request;
  if (args.actions?.length) traceActions(trace, args.actions);
  let source: Source | undefined;
  const page = await loadPage(request, {
    ...args,
    needsDom: true,
    extraction: createPlan(compiled, args),
    onDocument: (document) => {
      source = toSource(request, document);
    },
  });
  const { finalUrl, backend, confidence, actionPlanHash } = page;
  const playbook = args.model && findPlaybook(request, args, new URL(finalUrl));
  const { result, warnings } = await buildDataResult(page, compiled, args, { context, signal, source, playbook });
  const url = { url: target.href, finalUrl };
  if (!result.ok)
    return {
      ...result,
      url,
      ...trace.actionProgress,
      ...buildAgentHints([...trace.warnings, ...warnings]),
      timings: trace.timings,
    };
  const { data, evidence, missing, partial } = result;
  const signed = issueReceipt(context, {
    ...url,
    backend,
    // The Markdown is not returned, but its hash lets live verification detect a changed page.
    markdown: joinBlocks(page.blocks),
    fields: { markdown: "", data, evidence, missing, partial },
    options: args,
    playbook: page.playbook,
    actionPlanHash: actionPlanHash && addHashPrefix(actionPlanHash),
    confidence,
    elapsedMs: trace.elapsedMs,
  });
  const hints = buildAgentHints([...trace.warnings, ...warnings, ...signed.warnings]);
  return {
    ...result,
    url,
    backend,
    ...trace.actionProgress,
    receipt: signed.receipt,
    ...hints,
    timings: trace.timings,
  };
}

async function extractFromBytes(
  body: Uint8Array,
  compiled: CompiledSchema,
  args: Args,
  context: ClientContext<PipelineConfig>,
  signal: AbortSignal | undefined,
): Promise<ExtractFromHtmlResult> {
  const url = args.baseUrl === undefined ? undefined : toRequestUrl(parseUrl(args.baseUrl));
  const source = { body, contentType: args.contentType, fileName: args.fileName, url: url?.href };
  assertBodySize(detectFormat(source, context.config.formats), body, context.settings);
  const playbook =
    url && args.playbookPolicy !== "off" ? getPlaybookLibrary(context).resolveUrl(url)?.playbook : undefined;
  const options = buildConvertOptions(playbook, { ...args, extraction: createPlan(compiled, args) }, url);
  const document = await runTask("convert", source, options, getExecutionOptions({ context, signal }));
  const { result, warnings } = await buildDataResult(document, compiled, args, { context, signal, source, playbook });
  return { ...result, ...buildAgentHints(warnings) };
}

async function buildDataResult(
  { pageData = [], partial, warnings }: ConvertTaskResult,
  compiled: CompiledSchema,
  { model }: Args,
  modelContext: ModelContext,
) {
  const found = mergePages(pageData);
  const completion =
    model &&
    (await (
      await import("./complete-with-model.js")
    ).completeWithModel(model, compiled.root, found, pageData, modelContext));
  const result = toDataResult(await buildData(compiled, completion?.found ?? found));
  return {
    result: { ...result, ...(partial && { partial }), ...completion?.offer },
    warnings: [...warnings, ...(completion?.warnings ?? [])],
  };
}
