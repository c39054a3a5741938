import * as z from "zod";
import { crawlSchema, pageSchema } from "../crawl/options.js";

const jobId = z.string().trim().toLowerCase().describe("The id that submit returned.");

const idempotencyKey = z.string().min(1).optional().meta({
  description: "For 24 hours, the same request with this key returns the same job.",
  toolDescription: "The same key gives the same job",
});

// A job is stored, and `actions` may contain a typed password.
export const submitSchema = pageSchema.omit({ actions: true, schema: true }).extend({
  urls: z
    .array(z.string())
    .meta({ description: "The http(s) URLs to read.", toolDescription: "JSON array, or separated by spaces" }),
  idempotencyKey,
  onOversize: z
    .enum(["fail", "partial"])
    .optional()
    .describe("Whether a body over the size limit is response_too_large (fail) or response_truncated (partial)."),
});

/** The output of zod's `toJSONSchema` also has `~standard`, but not as an enumerable property. */
const isJsonSchema = (schema: object | string) =>
  typeof schema === "string" ||
  ([Object.prototype, null].includes(Object.getPrototypeOf(schema)) && !Object.keys(schema).includes("~standard"));

export const submitCrawlSchema = crawlSchema.omit({ actions: true }).extend({
  idempotencyKey,
  schema: crawlSchema.shape.schema.refine(
    (schema) => schema === undefined || isJsonSchema(schema),
    "expected a JSON Schema, because a queue cannot store the code of a Standard Schema",
  ),
});

export const statusSchema = z.strictObject({ jobId });

export const resultsSchema = z.strictObject({
  jobId,
  cursor: z.int().nonnegative().default(0).meta({
    description: "The nextCursor of the previous call.",
    toolDescription: "A next_cursor",
  }),
  limit: z
    .int()
    .default(50)
    .meta({ description: "Maximum items to return, from 1 to 200.", toolDescription: "1 to 200" }),
});
