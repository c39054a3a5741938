import type { Occam } from "@occam/core";
import { formatIssues, operations } from "@occam/core/operations";
import * as z from "zod";
import type { ApiVersion } from "../firecrawl/fields.js";
import {
  crawlSchemas,
  createBatchSchema,
  type JobPlan,
  type JobRequest,
  toBatchRequest,
  toCrawlRequest,
} from "../firecrawl/job-requests.js";
import { getPublicOrigin, type RequestContext } from "../http/environment.js";
import { ApiError, createApiError } from "../http/errors.js";
import { defineJsonRoute, type Services } from "./route.js";

const SAMPLE_PAGE = `<!doctype html><title>Sample</title><p>${"This page only exercises the selectors. ".repeat(20)}`;

const replySchema = z.object({ success: z.literal(true), id: z.uuid(), url: z.string().describe("The status URL.") });

export const createBatchRoute = (version: ApiVersion) =>
  defineJsonRoute(
    {
      path: `/${version}/batch/scrape`,
      summary: "Start a job that reads a list of URLs.",
      schema: createBatchSchema(version),
      response: replySchema.extend({ invalidURLs: z.array(z.string()) }),
    },
    async (input, context, services) => {
      const { invalidURLs, ...request } = toBatchRequest(input, services.settings.maxJobUrls);
      return { ...(await submitJob(request, context, services)), invalidURLs };
    },
  );

export const createCrawlRoute = (version: ApiVersion) =>
  defineJsonRoute(
    { path: `/${version}/crawl`, summary: "Start a crawl.", schema: crawlSchemas[version], response: replySchema },
    async (input, context, services) =>
      submitJob(await toCrawlRequest(input, services.settings.maxJobUrls), context, services),
  );

async function submitJob(request: JobRequest, context: RequestContext, services: Services) {
  await validatePlan(request.plan, services.client);
  if (request.webhook) await services.webhookClient.assertAllowed(request.webhook.url);
  const id = await services.store.createJob(request, context.req.header("x-idempotency-key") || undefined);
  if (request.webhook) void services.webhookDispatcher.startDeliveries();
  return { success: true as const, id, url: `${getPublicOrigin(context)}${context.req.path}/${id}` };
}

/** An option that would fail every page is rejected now, and not reported once for each URL. */
async function validatePlan({ kind, document: _, options, ...target }: JobPlan, client: Occam): Promise<void> {
  const operation = operations.find(({ name }) => name === (kind === "crawl" ? "crawl" : "transcodeMany"));
  const error = operation?.schema.safeParse({ ...target, ...options }, { reportInput: true }).error;
  if (error) throw new ApiError("invalid_arguments", formatIssues(error));
  const { includeSelectors, excludeSelectors } = options;
  if (!includeSelectors?.length && !excludeSelectors?.length) return;
  const result = await client.convert(SAMPLE_PAGE, { includeSelectors, excludeSelectors });
  if (!result.ok && result.failure.code === "invalid_arguments") throw createApiError(result);
}
