import type { ConvertSuccess, TranscodeSuccess } from "@occam/core";
import * as z from "zod";

const text = z.string().optional();
const urls = z.array(z.string()).optional();

export const documentSchema = z.object({
  markdown: text,
  html: text,
  rawHtml: text,
  links: urls,
  images: urls,
  json: z.unknown().optional(),
  extract: z.unknown().optional().describe("In v1, the value of the extract format."),
  screenshot: text.describe("A data: URL of a JPEG."),
  warning: text,
  metadata: z.object({
    sourceURL: text,
    url: text,
    statusCode: z.int().optional(),
    contentType: z.string(),
    title: text,
    description: text,
    language: text,
    publishedTime: text,
    ogTitle: text,
    ogDescription: text,
    ogImage: text,
    ogSiteName: text,
    numPages: z.int().optional(),
    cacheState: z.enum(["hit", "miss"]).optional(),
    occamReceipt: text.describe("receipt.signed as JSON, for clients that keep only metadata."),
  }),
  receipt: z.unknown().optional().describe("The signed receipt, which occam verify checks."),
});

export type Document = z.output<typeof documentSchema>;

/** What a request asked its documents to contain. Plain data, since it is stored with a job. */
export interface DocumentSpec {
  formats: Exclude<keyof Document, "warning" | "metadata" | "receipt">[];
  warnings: string[];
  /** Whether the request allowed a cached result. */
  usesCache?: boolean;
}

/** `parsers` applies to every URL but concerns only PDFs, and `partial` is reported with its reasons. */
const OMITTED_WARNING = /^(?:option_not_applied: pageRange|completeness_partial$)/;

/** Builds Firecrawl's Document. An undefined field is omitted from its JSON. */
export function buildDocument(
  result: ConvertSuccess & Partial<TranscodeSuccess>,
  spec: DocumentSpec,
  sourceURL = result.url?.url,
): Document {
  const { meta, receipt, partial, screenshot } = result;
  const values = {
    ...result,
    images: result.imageUrls,
    json: result.data,
    extract: result.data,
    screenshot: screenshot && `data:image/jpeg;base64,${screenshot}`,
  };
  const warnings = [
    ...(partial
      ? [`partial: this is not the whole document (${[...new Set(partial.map(({ reason }) => reason))].join(", ")}).`]
      : []),
    ...spec.warnings,
    ...(result.agentHints?.warnings?.filter((warning) => !OMITTED_WARNING.test(warning)) ?? []),
  ];
  return {
    ...Object.fromEntries(spec.formats.map((name) => [name, values[name]])),
    warning: warnings.join(" | ") || undefined,
    metadata: {
      sourceURL,
      url: result.url?.finalUrl,
      statusCode: result.statusCode,
      contentType: result.contentType,
      title: result.title || undefined,
      description: meta.description,
      language: meta.lang,
      publishedTime: meta.publishedAt,
      ogTitle: meta.ogTitle,
      ogDescription: meta.ogDescription,
      ogImage: meta.ogImage,
      ogSiteName: meta.ogSiteName,
      numPages: meta.pageCount,
      cacheState: result.cached ? "hit" : spec.usesCache ? "miss" : undefined,
      occamReceipt: receipt?.signed && JSON.stringify(receipt.signed),
    },
    receipt,
  };
}
