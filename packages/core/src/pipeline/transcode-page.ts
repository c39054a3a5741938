import * as z from "zod";
import { OccamError } from "../failure.js";
import { addHashPrefix, sha256 } from "../hash.js";
import { resolveCursor, type ShapeOptions, shapeFields } from "../shape/shape.js";
import { compileSchema } from "../structured/schema/compile-schema.js";
import { actionsField, hashActionPlan, traceActions } from "./actions.js";
import { type BuildResultOptions, buildResult } from "./build-result.js";
import { findCursorPage, storeCursorPage } from "./cursor-cache.js";
import { appendConvertOptions, restoreConvertOptions } from "./cursor-options.js";
import { addExtraOutputs, assertWholeContent, extraOutputFields } from "./extra-outputs.js";
import { buildPageData } from "./extraction.js";
import { loadLlmsTxt } from "./llms-txt.js";
import { type ConvertedPage, loadPage, type PageOptions } from "./load-page.js";
import { backendFields, convertFields, paginationLimitField, urlField } from "./options.js";
import { findPlaybook, hashPlaybook } from "./playbook.js";
import { registerReshape } from "./reshape.js";
import { computeResultCacheKey, findCachedResult, storeResult } from "./result-cache.js";
import { getExecutionOptions } from "./run-document-task.js";
import type { RequestContext } from "./run-request.js";
import type { TranscodeSuccess } from "./types.js";

export const transcodeSchema = z.strictObject({
  url: urlField,
  ...shapeFields,
  ...convertFields,
  ...extraOutputFields,
  ...backendFields,
  waitFor: z.string().trim().min(1).optional().meta({
    description: "Render in a browser, and wait until this CSS selector matches.",
    toolDescription: "CSS to wait for in a browser",
  }),
  paginationLimit: paginationLimitField,
  actions: actionsField,
  captureScreenshot: z.boolean().optional().describe("Render in a browser, and also return a JPEG in base64."),
  preferLlmsTxt: z.boolean().optional().describe("Return the site's /llms.txt instead, if it has one."),
  ifNoneMatch: z
    .string()
    .trim()
    .regex(/^(sha256:)?[0-9a-f]+$/i, "expected a contentHash in hex")
    .optional()
    .meta({
      description: "The contentHash of an earlier result. If it matches, unchanged is true and no text is returned.",
      toolDescription: "An earlier content hash",
    }),
  cacheTtlS: z
    .int()
    .optional()
    .describe(
      "Accept a cached result of at most this age in seconds, and cache this one. Never applies to a private URL or a session.",
    ),
  deadlineMs: z.int().optional().describe("The timeout of the whole call, clamped to the range 1000 to 300000."),
});

export type TranscodeArgs = z.output<typeof transcodeSchema>;

type TranscodePageOptions = PageOptions & Pick<BuildResultOptions, "signsPassages">;

/** `crawl` and `transcodeMany` add `schema`. */
type PageArgs = Omit<TranscodeArgs, "url"> & { schema?: object | string };

/** Options that do not affect a result's content, and so are excluded from `materializationKey`. */
const NOT_SHAPING = new Set(["url", "session", "ifNoneMatch", "cacheTtlS", "deadlineMs"]);

/** The steps of `transcode` inside `runRequest`. Throws an `OccamError`. */
export async function transcodePage(
  request: RequestContext,
  input: PageArgs,
  pageOptions?: TranscodePageOptions,
): Promise<TranscodeSuccess> {
  const args = restoreConvertOptions(input);
  if (args.actions?.length) {
    if (args.preferLlmsTxt)
      throw new OccamError("invalid_arguments", "actions: cannot be combined with preferLlmsTxt.");
    traceActions(request.trace, args.actions);
  }
  // The cache cannot key on a schema's refinements, or store its output types.
  if (input.schema && (args.cacheTtlS || args.preferLlmsTxt))
    throw new OccamError("invalid_arguments", "schema: cannot be combined with cacheTtlS or preferLlmsTxt.");
  const cacheKey = computeResultCacheKey(request, args, computeMaterializationKey(request, args));
  const cached = cacheKey && (await findCachedResult(request, args, cacheKey));
  if (cached) return cached;
  const { result } = await transcodeUncached(request, args, pageOptions);
  return cacheKey ? storeResult(request, args, cacheKey, result) : result;
}

/** `transcodePage` without the cache lookup. Also returns the unshaped page. Throws an `OccamError`. */
export async function transcodeUncached(
  request: RequestContext,
  args: PageArgs,
  { signsPassages, ...pageOptions }: TranscodePageOptions = {},
): Promise<{ result: TranscodeSuccess; page: ConvertedPage }> {
  assertWholeContent(args);
  const fragment = request.target.url.hash;
  const resumed = resolveCursor({ ...args, fragment });
  const schema = args.schema ? compileSchema(args.schema) : undefined;
  const needsDom = schema !== undefined || hasElementReferences(resumed.options);
  const loadOptions = { ...args, needsDom, extraction: schema && { root: schema.root }, ...pageOptions };
  const loadedPage =
    (resumed.pageFingerprint && findCursorPage(request, resumed.pageFingerprint, args)) ||
    (args.preferLlmsTxt && (await loadLlmsTxt(request, loadOptions))) ||
    (await loadPage(request, loadOptions));
  const page = await addExtraOutputs(loadedPage, args, () => getExecutionOptions(request, pageOptions.preferPool));
  const extracted = schema && (await buildPageData(schema, page.pageData ?? []));
  const shapePage = async (options: typeof args) => {
    const materializationKey = computeMaterializationKey(request, options);
    const result = await buildResult(request, page, {
      ...options,
      fragment,
      materializationKey,
      signsPassages,
      extracted,
    });
    if (!result.nextCursor) return result;
    storeCursorPage(request, page, options);
    return { ...result, nextCursor: appendConvertOptions(result.nextCursor, options) };
  };
  const result = registerReshape(await shapePage(args), args.maxTokens, async (maxTokens) => {
    const options = { ...args, maxTokens };
    const reshaped = await shapePage(options);
    const cacheKey = computeResultCacheKey(request, options, reshaped.materializationKey);
    return cacheKey ? storeResult(request, options, cacheKey, reshaped) : reshaped;
  });
  return { result, page };
}

/** Whether the result will refer to elements of the page by selector or id. */
function hasElementReferences(options: ShapeOptions): boolean {
  const { jsonBlocks, rankBlocks, tagTrust, compactBlockLinks, jsonTables, includeMediaRefs } = options;
  const flags = [jsonBlocks, rankBlocks, tagTrust, compactBlockLinks, jsonTables, includeMediaRefs];
  return [...flags, options.diffAgainst, options.fragment].some(Boolean);
}

function computeMaterializationKey(request: RequestContext, args: Omit<TranscodeArgs, "url">): string {
  // A hash of the typed text itself could be reversed by guessing.
  const actions = args.actions?.length ? hashActionPlan(args.actions) : undefined;
  const shaping = Object.entries({ ...args, actions }).filter(
    ([name, value]) => !NOT_SHAPING.has(name) && (value ?? false) !== false,
  );
  shaping.sort(([a], [b]) => (a < b ? -1 : 1));
  return addHashPrefix(
    sha256(JSON.stringify([request.target.href, hashPlaybook(findPlaybook(request, args)), shaping])),
  );
}
