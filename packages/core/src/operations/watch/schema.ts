import * as z from "zod";
import { backendFields, convertFields, urlField } from "../../pipeline/options.js";
import { shapeFields } from "../../shape/shape.js";

const { jsonFeed: _, ...contentFields } = convertFields;

export const watchSchema = z.strictObject({
  url: urlField,
  focusQuery: shapeFields.focusQuery.meta({
    description: "Watch only the passages that match this query.",
    toolDescription: "Watch only the passages on this",
  }),
  section: shapeFields.section.meta({
    description: "Watch only the section with this heading or anchor.",
    toolDescription: "Watch only this heading or anchor",
  }),
  includeDiff: z.boolean().default(true).meta({
    description: "With a change, return the blocks that were added and removed.",
    toolDescription: "Default true",
  }),
  includeHistory: z.boolean().optional().describe("Also return the signed history of changes."),
  reset: z
    .boolean()
    .optional()
    .meta({ description: "Discard the baseline and its history.", toolDescription: "Start afresh" }),
  ...contentFields,
  ...backendFields,
});

export type WatchArgs = z.output<typeof watchSchema>;
