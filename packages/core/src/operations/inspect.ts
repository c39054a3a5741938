import * as z from "zod";
import { type Failed, OccamError } from "../failure.js";
import { assertBodySize } from "../formats/size-limits.js";
import { fetchWithFallback } from "../pipeline/fallback.js";
import { backendFields, convertFields, urlField } from "../pipeline/options.js";
import { getExecutionOptions } from "../pipeline/run-document-task.js";
import { runRequest } from "../pipeline/run-request.js";
import type { PipelineConfig } from "../pipeline/types.js";
import { runTask } from "../workers/run-task.js";
import type { Operation } from "./operation.js";

export type InspectResult = { ok: true; html: string } | Failed;

const schema = z.strictObject({
  page: z.union([urlField, z.instanceof(Uint8Array)]).describe("A URL, or a saved page."),
  url: z.string().optional().describe("Where a saved page came from."),
  includeSelectors: convertFields.includeSelectors,
  excludeSelectors: convertFields.excludeSelectors,
  ...backendFields,
});

export const inspect: Operation<typeof schema, InspectResult, PipelineConfig> = {
  name: "inspect",
  summary: "Show why each part of a page was kept or dropped, as an HTML page.",
  positional: ["page"],
  schema,
  async run({ page, ...args }, context, signal) {
    const overrides = { includeSelectors: args.includeSelectors, excludeSelectors: args.excludeSelectors };
    if (typeof page !== "string") {
      assertBodySize({ kind: "html" }, page, context.settings);
      const execution = getExecutionOptions({ context, signal });
      const { html } = await runTask("inspect", { body: page, url: args.url }, overrides, execution);
      return { ok: true, html };
    }
    if (args.url)
      throw new OccamError("invalid_arguments", "url: expected only when page is bytes, but page is a URL.");
    return runRequest(context, { ...args, url: page }, signal, async (request) => {
      const { result } = await fetchWithFallback(request, args, {
        name: "inspect",
        getOptions: () => overrides,
        isThin: ({ conversionFailed }) => conversionFailed,
      });
      return { ok: true as const, html: result.html };
    });
  },
};
