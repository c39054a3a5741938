import { formatIssues } from "@occam/core/operations";
import * as z from "zod";
import { ApiError } from "../http/errors.js";

export type ApiVersion = "v1" | "v2";

const isPlainObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A strict object in which null means absent, as some SDKs send it. */
export const defineObject = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess(
    (value) =>
      isPlainObject(value) ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null)) : value,
    z.strictObject(shape),
  );

const defineFields = (names: string[], field: z.ZodType): Record<never, never> =>
  Object.fromEntries(names.map((name) => [name, field]));

/** Fields that take any value and have no effect. */
export const ignoreFields = (...names: string[]) => defineFields(names, z.unknown().optional().describe("Ignored."));

const isEmpty = (value: unknown) => !value || (Array.isArray(value) && value.length === 0);

/** Fields of Firecrawl that Occam does not implement. The SDKs send their defaults, which are all empty. */
export const rejectFields = (...names: string[]) =>
  defineFields(
    names,
    z
      .unknown()
      .refine(isEmpty, "not supported by Occam")
      .optional()
      .describe("Not supported: must be absent or false."),
  );

export const commonFields = ignoreFields("origin", "integration", "auditMetadata");

export const headersField = z.record(z.string(), z.string()).optional().describe("Sent only to the URL's own host.");

/** Throws `invalid_arguments`, naming each invalid field. */
export function parseRequest<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(input, { reportInput: true });
  if (!error) return data;
  // A batch may have thousands of invalid items.
  error.issues.splice(10);
  throw new ApiError("invalid_arguments", formatIssues(error, "unknown field"));
}

/** Lets a list item be `name` or `{ type: name }`. */
export const expandTypeName = (item: unknown) => (typeof item === "string" ? { type: item } : item);
