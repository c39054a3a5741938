import * as z from "zod";
import type { ApiVersion } from "../firecrawl/fields.js";
import { mapSchemas, toMapOptions } from "../firecrawl/map-request.js";
import { toAbsoluteUrl } from "../firecrawl/url.js";
import { unwrapResult } from "../http/errors.js";
import { defineJsonRoute } from "./route.js";

const LINK_SCHEMAS = { v1: z.string(), v2: z.object({ url: z.string(), title: z.string().optional() }) };

export const createMapRoute = (version: ApiVersion) =>
  defineJsonRoute(
    {
      path: `/${version}/map`,
      summary: "List a site's URLs, from its page and its sitemaps.",
      schema: mapSchemas[version],
      response: z.object({
        success: z.literal(true),
        links: z.array(LINK_SCHEMAS[version]),
        warning: z.string().optional(),
      }),
    },
    async (input, { req }, { client }) => {
      const url = toAbsoluteUrl(input.url);
      const { links, agentHints } = unwrapResult(
        await client.map(url, { ...toMapOptions(input, url), signal: req.raw.signal }),
      );
      return {
        success: true as const,
        links: links.map(({ url, title }) => (version === "v1" ? url : { url, title })),
        warning: agentHints.warnings.join(" | ") || undefined,
      };
    },
  );
