import * as z from "zod";
import { createFailure, OccamError } from "../failure.js";
import { type AssembledData, assembleValidData, mergePages } from "../structured/assemble-data.js";
import type { FoundValue, PageData } from "../structured/found-value.js";
import { type CompiledSchema, compileSchema } from "../structured/schema/compile-schema.js";

const MAX_NAMED_FIELDS = 10;

export const schemaField = z
  .union([
    z.string(),
    z.custom<object>((value) => Object(value) === value, "expected a JSON Schema or a Standard Schema"),
  ])
  .meta({
    description: "The data to extract: a JSON Schema, or a Standard Schema such as zod's or valibot's.",
    toolDescription: "JSON Schema; names and descriptions say what to find",
  });

/** The `schema` option of a call that reads many pages. It is compiled during validation, before any request. */
export const pageSchemaField = schemaField
  .superRefine((input, context) => {
    try {
      compileSchema(input);
    } catch (error) {
      context.addIssue({ code: "custom", message: (error as Error).message.replace(/^schema:? |\.$/g, "") });
    }
  })
  .optional()
  .describe("Also extract data in this shape from each page: a JSON Schema or a Standard Schema.");

/** Among many pages, one without the required fields still succeeds, so that its text and its links are kept. */
export async function buildPageData(schema: CompiledSchema, pages: readonly PageData[]) {
  const { data, evidence, missing, unsatisfied } = await buildData(schema, mergePages(pages));
  if (unsatisfied.length === 0) return { fields: { data, evidence, missing }, warnings: [] };
  return { fields: { missing }, warnings: [`schema_unsatisfied: ${describeUnsatisfied(unsatisfied)}`] };
}

/** The data for `found`, after the Standard Schema's own validation, which may be asynchronous. */
export async function buildData(
  { root, validate }: CompiledSchema,
  found: FoundValue | undefined,
): Promise<AssembledData> {
  const steps = assembleValidData(root, found);
  let step = steps.next();
  while (!step.done) step = steps.next((await validate?.(step.value)) ?? { value: step.value });
  return step.value;
}

/** `buildData` for a synchronous caller. Throws an `OccamError` if validation is asynchronous. */
export function buildDataSync({ root, validate }: CompiledSchema, found: FoundValue | undefined): AssembledData {
  const steps = assembleValidData(root, found);
  let step = steps.next();
  while (!step.done) {
    const result = validate?.(step.value) ?? { value: step.value };
    if (result instanceof Promise) {
      result.catch(() => {});
      throw new OccamError(
        "invalid_arguments",
        "schema: expected synchronous validation. Use extract for an asynchronous schema.",
      );
    }
    step = steps.next(result);
  }
  return step.value;
}

function describeUnsatisfied(pointers: readonly string[]): string {
  const names = pointers.slice(0, MAX_NAMED_FIELDS).map((pointer) => pointer || "the root");
  const rest = pointers.length > names.length ? ` and ${pointers.length - names.length} more` : "";
  return `The page has no valid value for ${names.join(", ")}${rest}, which the schema requires.`;
}

/** The data fields of a result, or `schema_unsatisfied` with what was found. */
export function toDataResult({ data, evidence, missing, unsatisfied }: AssembledData) {
  if (unsatisfied.length === 0) return { ok: true as const, data, evidence, missing };
  const failed = createFailure("schema_unsatisfied", describeUnsatisfied(unsatisfied), { fields: unsatisfied });
  return { ...failed, data, evidence, missing };
}
