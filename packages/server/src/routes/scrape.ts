import { stripUserinfo } from "@occam/core/operations";
import * as z from "zod";
import { buildDocument, documentSchema } from "../firecrawl/document.js";
import { type ApiVersion, defineObject } from "../firecrawl/fields.js";
import { type ScrapeInput, scrapeFields, toScrapePlan } from "../firecrawl/scrape-options.js";
import { buildSessionOption, toAbsoluteUrl, urlField } from "../firecrawl/url.js";
import { ApiError, unwrapResult } from "../http/errors.js";
import { readPage } from "./read-page.js";
import { defineJsonRoute } from "./route.js";

const UNSATISFIED = "schema_unsatisfied: ";

export const documentReplySchema = z.object({ success: z.literal(true), data: documentSchema });

export const createScrapeRoute = (version: ApiVersion) =>
  defineJsonRoute(
    {
      path: `/${version}/scrape`,
      summary: "Read one URL.",
      schema: defineObject({ url: urlField, ...scrapeFields[version] }),
      response: documentReplySchema,
    },
    async (input, { req }, { client }) => {
      const url = toAbsoluteUrl(input.url);
      const { options, document } = toScrapePlan(input as ScrapeInput);
      const result = await readPage(client, url, {
        ...options,
        ...buildSessionOption(input.headers, [url]),
        signal: req.raw.signal,
      });
      const page = unwrapResult(result);
      // In a job, such a page is a document with this warning, so that its other formats are kept.
      const [, unsatisfied] =
        page.agentHints?.warnings?.find((text) => text.startsWith(UNSATISFIED))?.split(UNSATISFIED) ?? [];
      if (unsatisfied) throw new ApiError("schema_unsatisfied", unsatisfied);
      return { success: true as const, data: buildDocument(page, document, stripUserinfo(url)) };
    },
  );
