import type { EachPageOptions } from "@occam/core";
import * as z from "zod";
import { ApiError } from "../http/errors.js";
import { actionsField, MAX_WAIT_MS, toBrowserActions } from "./actions.js";
import type { DocumentSpec } from "./document.js";
import { commonFields, defineObject, expandTypeName, headersField, ignoreFields, rejectFields } from "./fields.js";

const FORMAT_NAMES = ["markdown", "html", "rawHtml", "links", "images", "screenshot"] as const;

const describeUnsupportedFormat = ({ input }: { input?: unknown }) =>
  `the format ${JSON.stringify(Object(input).type ?? input)} is not supported: expected ${FORMAT_NAMES.join(", ")} or json`;

const jsonFields = {
  schema: z.record(z.string(), z.unknown(), "expected a JSON Schema, since Occam has no model to follow a prompt"),
  prompt: z.string().nullish().describe("Ignored, with a warning."),
  ...rejectFields("checkPromptInjection"),
};

const formatSchema = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.enum(FORMAT_NAMES).exclude(["screenshot"]) }),
    z.strictObject({ type: z.literal("screenshot"), ...rejectFields("fullPage", "quality", "viewport") }),
    z.strictObject({ type: z.literal("json"), ...jsonFields }),
  ],
  { error: describeUnsupportedFormat },
);

const parserSchema = z.strictObject({
  type: z.enum(["pdf", "image"]),
  maxPages: z.int().min(1).max(100_000).nullish(),
  ...ignoreFields("mode"),
  ...rejectFields("pages", "pageMarkdown", "blocks", "pageMarkers"),
});

const selectors = z.array(z.string().trim().min(1)).max(64).optional();

/** The scrape fields that need no network, which are also those of `parse`. */
export const contentFields = {
  formats: z.array(z.preprocess(expandTypeName, formatSchema)).max(16).optional().describe("Default: markdown."),
  onlyMainContent: z.boolean().default(true),
  includeTags: selectors.describe("CSS selectors of the elements to keep."),
  excludeTags: selectors.describe("CSS selectors of the elements to drop."),
  parsers: z
    .array(z.preprocess(expandTypeName, parserSchema))
    .min(1, "the raw file is not supported: expected pdf or image")
    .optional(),
  timeout: z.int().min(1000).optional().describe("In milliseconds; clamped to 300000."),
  proxy: z.enum(["auto", "basic"]).optional().describe("Ignored."),
  ...commonFields,
  ...ignoreFields("skipTlsVerification", "blockAds", "removeBase64Images", "fastMode", "toolDetail"),
  ...rejectFields("mobile", "location", "profile", "minAge", "lockdown", "redactPII", "zeroDataRetention"),
  ...rejectFields("threatProtection", "checkPromptInjection", "onlyCleanContent", "safeMode", "domainTools", "useMock"),
};

const v2Fields = {
  ...contentFields,
  headers: headersField,
  waitFor: z.int().min(0).max(MAX_WAIT_MS).default(0).describe("Milliseconds to wait in a browser."),
  actions: actionsField,
  maxAge: z.number().min(0).default(0).describe("Accept a cached result of at most this age in milliseconds."),
  storeInCache: z.boolean().default(true),
};

const v1JsonOptions = defineObject({
  ...jsonFields,
  systemPrompt: jsonFields.prompt,
  ...ignoreFields("mode"),
}).optional();
const { parsers: _, ...sharedFields } = v2Fields;
const v1Fields = {
  ...sharedFields,
  formats: z
    .array(z.enum([...FORMAT_NAMES, "json", "extract"], { error: describeUnsupportedFormat }))
    .max(16)
    .optional(),
  jsonOptions: v1JsonOptions,
  extract: v1JsonOptions,
  timeout: v2Fields.timeout.unwrap().default(30_000),
  parsePDF: z.literal(true, "the raw file is not supported: expected true").optional(),
  ...rejectFields("changeTrackingOptions", "agent"),
};

export const scrapeFields = { v1: v1Fields, v2: v2Fields };

type V1Input = z.output<z.ZodObject<typeof v1Fields>>;
export type ScrapeInput =
  V1Input | (z.output<z.ZodObject<typeof contentFields>> & Partial<z.output<z.ZodObject<typeof v2Fields>>>);

export interface ScrapePlan {
  /** Without `session`, which depends on the URLs. */
  options: Omit<EachPageOptions, "signal">;
  document: DocumentSpec;
}

/** Translates the scrape fields of either version. An empty list of formats means the default. */
export function toScrapePlan(input: ScrapeInput): ScrapePlan {
  const formats = listFormats(input);
  const names = new Set<DocumentSpec["formats"][number]>(
    formats.length > 0 ? formats.map(({ type }) => type) : ["markdown"],
  );
  const jsonFormats = formats.filter((format) => "schema" in format);
  if (jsonFormats.length > 1)
    throw new ApiError(
      "invalid_arguments",
      `formats: expected at most one json format, received ${jsonFormats.length}.`,
    );
  const [json] = jsonFormats;
  const actions = toBrowserActions(input.actions ?? [], input.waitFor ?? 0);
  const maxPages = "parsers" in input ? input.parsers?.find((parser) => parser.maxPages)?.maxPages : undefined;
  const usesCache = input.storeInCache && actions.length === 0 && !json;
  const options = {
    extractor: input.onlyMainContent ? undefined : "full",
    includeSelectors: input.includeTags,
    excludeSelectors: input.excludeTags,
    pageRange: maxPages ? `1-${maxPages}` : undefined,
    deadlineMs: input.timeout,
    actions: actions.length > 0 ? actions : undefined,
    cacheTtlS: (usesCache && Math.floor(Math.min(input.maxAge ?? 0, Number.MAX_SAFE_INTEGER) / 1000)) || undefined,
    captureScreenshot: names.has("screenshot") || undefined,
    includeHtml: names.has("html") || undefined,
    includeRawHtml: names.has("rawHtml") || undefined,
    includeLinks: names.has("links") || names.has("images") || undefined,
    includeMetaTags: true,
    schema: json?.schema,
  } satisfies EachPageOptions;
  return {
    options: Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)),
    document: {
      formats: [...names],
      usesCache: options.cacheTtlS !== undefined,
      warnings: json?.prompt ? ["prompt_ignored: the values were extracted by the schema alone."] : [],
    },
  };
}

/** In v1, a format is a name, and the schema of `json` or `extract` is in a separate field. */
function listFormats(input: ScrapeInput) {
  return (input.formats ?? []).map((format) => {
    if (typeof format !== "string") return format;
    if (format !== "json" && format !== "extract") return { type: format };
    const name = format === "json" ? "jsonOptions" : format;
    const options = (input as V1Input)[name];
    if (!options) throw new ApiError("invalid_arguments", `${name}: required by the format "${format}".`);
    return { type: format, schema: options.schema, prompt: options.prompt ?? options.systemPrompt };
  });
}
