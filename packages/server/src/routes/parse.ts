import { ARCHIVE_MEDIA_TYPES } from "@occam/core/operations";
import * as z from "zod";
import { buildDocument } from "../firecrawl/document.js";
import { defineObject, ignoreFields, parseRequest, rejectFields } from "../firecrawl/fields.js";
import { contentFields, toScrapePlan } from "../firecrawl/scrape-options.js";
import type { RequestContext } from "../http/environment.js";
import { ApiError, unwrapResult } from "../http/errors.js";
import { parseJson } from "../http/json.js";
import { readRequestBody } from "../http/limits.js";
import type { Route } from "./route.js";
import { documentReplySchema } from "./scrape.js";

const MAX_TIMEOUT_MS = 300_000;

const optionsSchema = defineObject({
  ...contentFields,
  ...ignoreFields("maxAge", "storeInCache"),
  ...rejectFields("headers", "waitFor", "actions"),
});
const formSchema = z.strictObject({
  file: z.file(),
  options: z.string().optional().describe("The scrape fields that need no network, as JSON."),
});

/** Each format's extensions, then its media types. */
const FORMATS: Record<string, [string, string]> = {
  pdf: [".pdf", "application/pdf"],
  ...Object.fromEntries(Object.entries(ARCHIVE_MEDIA_TYPES).map(([name, type]) => [name, [`.${name}`, type]])),
  csv: [".csv .tsv", "text/csv text/tab-separated-values"],
  ipynb: [".ipynb", "application/x-ipynb+json"],
  html: [".html .htm .xhtml", "text/html application/xhtml+xml"],
  markdown: [".md .markdown", "text/markdown"],
  text: [".txt", "text/plain"],
  image: [".png .jpg .jpeg .tif .tiff .webp .gif", "image/png image/jpeg image/tiff image/webp image/gif"],
};

export const parseRoute: Route = {
  method: "POST",
  path: "/v2/parse",
  summary: "Convert an uploaded file.",
  body: { mediaType: "multipart/form-data", schema: formSchema },
  response: documentReplySchema,
  async handleRequest(context, { client, settings, limiters }) {
    using _requestSlot = limiters.requests.acquireSlot();
    using _uploadSlot = limiters.uploads.acquireSlot();
    const { file, options: optionsJson } = await readForm(context, settings.maxUploadBytes);
    if (optionsJson && optionsJson.length > settings.maxBodyBytes)
      throw new ApiError(
        "request_too_large",
        `options: expected at most ${settings.maxBodyBytes} bytes (OCCAM_SERVER_MAX_BODY_BYTES).`,
      );
    const plan = toScrapePlan(parseRequest(optionsSchema, parseJson(optionsJson || "{}", "options")));
    const { deadlineMs = MAX_TIMEOUT_MS, captureScreenshot, schema, ...options } = plan.options;
    if (captureScreenshot)
      throw new ApiError("invalid_arguments", "formats: screenshot needs a URL, and is not supported for a file.");
    const timeoutSignal = AbortSignal.timeout(Math.min(deadlineMs, MAX_TIMEOUT_MS));
    const signal = AbortSignal.any([context.req.raw.signal, timeoutSignal]);
    // The JavaScript SDK labels every string as `text/plain`, and so does a multipart parser if there is no label.
    const contentType = file.type.replace(/^text\/plain/, "application/octet-stream") || undefined;
    const source = { contentType, fileName: file.name, signal };
    try {
      const body = await file.bytes();
      const page = unwrapResult(await client.convert(body, { ...options, ...source }));
      const extracted = schema
        ? unwrapResult(await client.extract(body, schema, { pageRange: options.pageRange, ...source }))
        : undefined;
      return { success: true, data: buildDocument({ ...page, data: extracted?.data }, plan.document, file.name) };
    } catch (error) {
      throw timeoutSignal.aborted
        ? new ApiError("timeout", `The conversion exceeded its timeout of ${deadlineMs} ms.`)
        : error;
    }
  },
};

async function readForm(context: RequestContext, maxBytes: number) {
  const body = await readRequestBody(context, maxBytes, "OCCAM_SERVER_MAX_UPLOAD_BYTES");
  const headers = { "content-type": context.req.header("content-type") ?? "" };
  const form = await new Response(body as Uint8Array<ArrayBuffer>, { headers }).formData().catch(() => {
    throw new ApiError("invalid_arguments", "body: expected multipart/form-data with a file part.");
  });
  return parseRequest(formSchema, Object.fromEntries(form));
}

const stringList = z.array(z.string());

export const parseFormatsRoute: Route = {
  method: "GET",
  path: "/v2/parse/formats",
  summary: "List the file formats that parse reads.",
  response: z.object({
    success: z.literal(true),
    data: z.object({
      formats: z.array(
        z.object({
          format: z.string(),
          kind: z.string(),
          extensions: stringList,
          mimeTypes: stringList,
          available: z.boolean(),
        }),
      ),
    }),
  }),
  handleRequest(_, { hasOcr }) {
    const formats = Object.entries(FORMATS).map(([format, [extensions, mimeTypes]]) => ({
      format,
      kind: format === "image" ? "image" : "document",
      extensions: extensions.split(" "),
      mimeTypes: mimeTypes.split(" "),
      available: format !== "image" || hasOcr,
    }));
    return { success: true, data: { formats } };
  },
};
