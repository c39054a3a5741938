import * as z from "zod";
import { defineObject } from "./fields.js";
import { parseHeaders, toAbsoluteUrl } from "./url.js";

const EVENTS = ["started", "page", "completed", "failed"] as const;
export type WebhookEvent = (typeof EVENTS)[number];

export const webhookField = z
  .preprocess(
    (value) => (typeof value === "string" ? { url: value } : value),
    defineObject({
      url: z.string(),
      headers: z.record(z.string(), z.string()).default({}),
      metadata: z.record(z.string(), z.unknown()).default({}),
      events: z.array(z.enum(EVENTS)).default([...EVENTS]),
    }),
  )
  .optional()
  .describe("A URL, or this object.");

export type Webhook = NonNullable<z.output<typeof webhookField>>;

export const toWebhook = (input: Webhook | undefined): Webhook | undefined =>
  input && {
    ...input,
    url: toAbsoluteUrl(input.url, "webhook.url"),
    headers: parseHeaders(input.headers, "webhook.headers"),
  };
