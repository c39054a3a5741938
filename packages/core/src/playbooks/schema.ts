import * as z from "zod";
import type { Playbook } from "./playbook.js";

const MAX_SELECTORS = 64;

const selectors = z.array(z.string().trim()).max(MAX_SELECTORS).optional();

export const fieldRuleSchema = z.looseObject({
  selector: z.string().describe("A CSS selector; or, depending on attr, a regular expression or a constant."),
  attr: z.string().trim().optional().describe("text (default), html, const, regex, or the name of an attribute."),
  multiple: z.boolean().optional().describe('Return all matches, joined by "; ", instead of the first.'),
  divide: z.int().positive().optional().describe("Divides the number that a regex matches, such as by 100 for cents."),
});

const preferredBackend = z
  .preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(["http", "browser", "http_then_browser", "http-then-browser"]),
  )
  .optional()
  // An invalid backend must not discard the selectors; the linter reports it.
  .catch(undefined)
  .describe("The backend to use, unless the call sets backendPolicy.");

const urlRewrite = z.looseObject({
  from: z.string().trim().describe("A path with an optional host. {name} is one segment; a last {name*} is the rest."),
  to: z.string().trim().describe("The URL or path to fetch instead, which may use those parameters after its host."),
});

const lesson = z.looseObject({
  at: z.string().optional(),
  note: z.string(),
  failure_reason: z.string().optional(),
  verify_score: z.number().optional(),
  host: z.string().optional(),
});

export const playbookSchema = z.looseObject({
  schema_version: z.string().trim().regex(/^1\./, "must start with 1.").describe('The version of this format: "1.0".'),
  id: z
    .string()
    .trim()
    .min(1)
    .refine((id) => !/\p{Cc}/u.test(id), "must be one line")
    .describe("Names the playbook in receipts, and its file when it is saved."),
  version: z.string().optional().catch(undefined).describe("The playbook's own version, recorded in receipts."),
  hosts: z
    .array(z.string())
    .refine((hosts) => hosts.some((host) => host.trim()))
    .meta({ minItems: 1 })
    .describe("Hostnames. Each also matches its subdomains."),
  meta: z.looseObject({ title: z.string().optional(), tags: z.array(z.string()).optional() }).optional(),
  routing: z
    .looseObject({
      preferred_backend: preferredBackend,
      url_rewrites: z.array(urlRewrite).optional().describe("URL rewrite rules. The first match is used."),
    })
    .optional(),
  extract: z
    .looseObject({
      contentSelectors: selectors.describe(
        'CSS selectors for the content, best first. "auto" is the default extractor.',
      ),
      domStripSelectors: selectors.describe("CSS selectors for elements to remove from the content."),
    })
    .optional(),
  genome: z
    .looseObject({
      page_classes: z
        .record(z.string(), z.string().trim())
        .optional()
        .describe("The path of each page class: exact, or a prefix if it ends in *."),
    })
    .optional(),
  knowledge_schema: z
    .record(z.string(), z.record(z.string(), fieldRuleSchema))
    .optional()
    .describe('The fields of each page class. "default" is for every other page.'),
  agent_notes: z.string().trim().optional().describe("Returned with each result, as a hint."),
  lessons: z.array(lesson).optional(),
}) satisfies z.ZodType<Playbook>;

/** A playbook that has passed the schema. */
export type ValidPlaybook = z.output<typeof playbookSchema>;

/** The JSON Schema of a playbook, for editors. */
export function createPlaybookJsonSchema(): Record<string, unknown> {
  return { title: "Occam playbook", ...z.toJSONSchema(playbookSchema, { io: "input", target: "draft-7" }) };
}
