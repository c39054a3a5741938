import * as z from "zod";
import { PAGE_RANGE_SYNTAX, parsePageRange } from "../formats/page-range.js";
import { hostListSchema } from "../sessions/headers.js";

const selectors = z.array(z.string().trim().min(1)).max(64).optional();

export const urlField = z
  .string()
  .regex(/\S/, "expected a non-blank string")
  .meta({ description: "An http(s) URL, or a search handle such as S1.", toolDescription: "URL or search handle" });

/** For every operation that requests a page. */
export const sessionFields = {
  sessionProfile: z.string().optional().meta({
    description: "The id of a session profile (a saved login), which is sent only to its own hosts.",
    toolDescription: "Id of a saved login",
  }),
  session: z
    .strictObject({ hosts: hostListSchema, headers: z.record(z.string(), z.string()) })
    .optional()
    .describe("Headers for this call, and the only hosts (host or host:port, subdomains included) that receive them."),
};

/** For every operation that calls `fetchWithFallback`. */
export const backendFields = {
  backendPolicy: z
    .preprocess(
      (value) => (typeof value === "string" ? value.trim().toLowerCase().replaceAll("-", "_") : value),
      z.enum(["http", "browser", "http_then_browser"]),
    )
    .optional()
    .describe(
      "The default, http_then_browser, falls back to a headless browser only if the HTTP result is thin or fails.",
    ),
  ...sessionFields,
};

export const paginationLimitField = z.int().min(1).max(100).optional().meta({
  description:
    "Follow next-page links, load-more buttons, table pagers and infinite scroll for up to this many pages (default 1), and join them into one document.",
  toolDescription: "Pages to follow and join",
});

/** For every operation that turns a document into Markdown. */
export const convertFields = {
  extractor: z.enum(["auto", "full", "readability"]).optional().meta({
    description: "The content extractor: auto (default), full (the visible page) or readability (Firefox Reader View).",
    toolDescription: "full: the whole visible page",
  }),
  playbookPolicy: z
    .enum(["auto", "off"])
    .optional()
    .describe("auto (default) applies the site's playbook, if any; off ignores it."),
  includeSelectors: selectors.describe("CSS selectors of elements to keep, overriding the extractor."),
  excludeSelectors: selectors.describe("CSS selectors of elements to drop, overriding the extractor."),
  images: z
    .enum(["link", "alt", "none"])
    .optional()
    .describe("Write images as links (default), as their alt text, or not at all."),
  compactLinks: z
    .boolean()
    .optional()
    .meta({ description: "Reduce links to their text.", toolDescription: "Links as plain text" }),
  pageRange: z
    .string()
    .max(1000)
    .refine(parsePageRange, {
      error: ({ input }) => `expected ${PAGE_RANGE_SYNTAX}, received ${JSON.stringify(input)}`,
    })
    .optional()
    .meta({
      description: 'The pages of a PDF or the slides of a presentation to convert, such as "1-5,9" or "10-".',
      toolDescription: "PDF pages or slides, as 1-5,9",
    }),
  wallPolicy: z.enum(["fail", "ignore"]).optional().meta({
    description: "fail (default) rejects a page that is classified as a wall; ignore converts it, with a warning.",
    toolDescription: "ignore: read a page misclassified as a wall",
  }),
  jsonFeed: z.boolean().optional().describe("For an RSS, Atom or JSON feed, also return its items as data."),
};

export type ConvertArgs = z.output<z.ZodObject<typeof convertFields>>;

/** The conversion options among an operation's arguments, as plain data that can go to a worker. */
export function pickConvertOptions(args: ConvertArgs): ConvertArgs {
  return Object.fromEntries(
    Object.entries(args).filter(([name, value]) => name in convertFields && value !== undefined),
  );
}
