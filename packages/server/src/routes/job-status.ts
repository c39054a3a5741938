import * as z from "zod";
import { documentSchema } from "../firecrawl/document.js";
import { type ApiVersion, parseRequest } from "../firecrawl/fields.js";
import type { JobKind } from "../firecrawl/job-requests.js";
import { getPublicOrigin, type RequestContext } from "../http/environment.js";
import { ApiError } from "../http/errors.js";
import { formatJobStatus } from "../jobs/format-status.js";
import { getExistingJob } from "../jobs/job-store.js";
import { watchJob } from "./job-watcher.js";
import type { Route, Services } from "./route.js";

const MAX_PAGE_COUNT = 100;
/** Leaves room for the reply's other fields within 10 MiB. */
const MAX_PAGE_BYTES = (10 << 20) - (16 << 10);

const pageQuery = z.object({
  skip: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).optional(),
});

const statusSchema = z.object({
  success: z.literal(true),
  status: z.enum(["scraping", "completed", "failed", "cancelled"]),
  completed: z.int(),
  total: z.int(),
  creditsUsed: z.literal(0),
  expiresAt: z.iso.datetime(),
  data: z.array(documentSchema),
  next: z.string().optional(),
  warning: z.string().optional(),
});

const errorsSchema = z.object({
  errors: z.array(
    z.object({ id: z.string(), timestamp: z.iso.datetime(), url: z.string(), code: z.string(), error: z.string() }),
  ),
  robotsBlocked: z.array(z.string()),
});

export function createJobRoutes(version: ApiVersion, kind: JobKind): Route[] {
  const path = `/${version}/${kind === "crawl" ? "crawl" : "batch/scrape"}/:id`;
  const getJob = ({ req }: RequestContext, { store }: Services) =>
    getExistingJob(store, req.param("id")?.toLowerCase() ?? "", kind);
  return [
    {
      method: "GET",
      path,
      summary: "Get the job's status and a page of its documents, or watch it through a WebSocket.",
      query: pageQuery,
      response: statusSchema,
      async handleRequest(context, services) {
        const { req } = context;
        const job = await getJob(context, services);
        if (req.header("upgrade")?.toLowerCase() === "websocket") return watchJob(context, services, job.id);
        const { skip, limit } = parseRequest(pageQuery, {
          skip: req.query("skip") || undefined,
          limit: req.query("limit") || undefined,
        });
        // Bounded by the count that was read, so that `data` never exceeds `completed`.
        const count = Math.min(limit ?? MAX_PAGE_COUNT, MAX_PAGE_COUNT, job.documentCount - skip);
        const documents = count > 0 ? await services.store.readDocuments(job.id, skip, count, MAX_PAGE_BYTES) : [];
        const nextSkip = skip + documents.length;
        const next =
          nextSkip < job.documentCount
            ? `${getPublicOrigin(context)}${req.path}?skip=${nextSkip}${limit ? `&limit=${limit}` : ""}`
            : undefined;
        return context.body(formatJobStatus(job, documents, next), 200, { "content-type": "application/json" });
      },
    },
    {
      method: "GET",
      path: `${path}/errors`,
      summary: "List the URLs of the job that have no document.",
      response: errorsSchema,
      async handleRequest(context, services) {
        const errors = await services.store.listErrors((await getJob(context, services)).id);
        const { blocked = [], failed = [] } = Object.groupBy(errors, ({ code }) =>
          code === "robots_disallowed" ? "blocked" : "failed",
        );
        return { errors: failed, robotsBlocked: blocked.map(({ url }) => url) };
      },
    },
    {
      method: "DELETE",
      path,
      summary: "Cancel the job, and keep its documents.",
      response: z.object({ status: z.literal("cancelled") }),
      async handleRequest(context, services) {
        if (await services.store.cancelJob((await getJob(context, services)).id)) return { status: "cancelled" };
        throw new ApiError("job_finished", "The job has already ended.");
      },
    },
  ];
}

export const createActiveCrawlsRoute = (version: ApiVersion): Route => ({
  method: "GET",
  path: `/${version}/crawl/active`,
  summary: "List the unfinished crawls.",
  response: z.object({
    success: z.literal(true),
    crawls: z.array(
      z.object({ id: z.uuid(), teamId: z.literal("local"), url: z.string(), options: z.looseObject({}) }),
    ),
  }),
  async handleRequest(_, { store }) {
    const jobs = await store.listActiveJobs();
    return {
      success: true,
      crawls: jobs.flatMap(({ id, listing }) => (listing ? { id, teamId: "local", ...listing } : [])),
    };
  },
});
