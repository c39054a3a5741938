import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { toJsonSchema } from "@valibot/to-json-schema";
import * as z from "zod";
import { OccamError } from "../../failure.js";
import { isObject, type JsonObject } from "../../html/json-ld.js";
import { describeValue } from "../../validation.js";
import type { Field } from "./field.js";
import { createSchemaError, DATE_KEYWORD, parseJsonSchema } from "./parse-json-schema.js";

export interface CompiledSchema {
  root: Field;
  /** Applies a Standard Schema's refinements, defaults and transforms. */
  validate?: StandardSchemaV1.Props["validate"];
}

const DATE_SCHEMA = { type: "string", format: "date-time", [DATE_KEYWORD]: true } as const;
const UNSUPPORTED_TYPE = /^(?:bigint|symbol|map|set|file|blob|function|promise|nan|custom|instance)$/;

/** A Standard Schema is immutable, and converting it takes longer than extracting from a small page. */
const compiledSchemas = new WeakMap<object, CompiledSchema>();

/** Compiles a JSON Schema, its JSON text, or a Standard Schema. Throws an `OccamError` for anything unsupported. */
export function compileSchema(input: unknown): CompiledSchema {
  try {
    if (Object(input)["~standard"]) return compiledSchemas.getOrInsertComputed(input as object, compileStandardSchema);
    const schema = typeof input === "string" ? JSON.parse(input) : input;
    if (isObject(schema)) return { root: parseJsonSchema(schema) };
    throw createSchemaError("", `expected a JSON Schema or a Standard Schema, received ${describeValue(schema)}`);
  } catch (error) {
    // JSON.parse and the schema libraries throw their own errors.
    throw error instanceof OccamError ? error : createSchemaError("", (error as Error).message.replace(/\.$/, ""));
  }
}

function compileStandardSchema(schema: object): CompiledSchema {
  const standard = (schema as StandardSchemaV1 & Partial<StandardJSONSchemaV1>)["~standard"];
  return {
    root: parseJsonSchema(convertToJsonSchema(schema, standard)),
    validate: (value) => standard.validate(value),
  };
}

function convertToJsonSchema(schema: object, { vendor, jsonSchema }: Partial<StandardJSONSchemaV1.Props>): JsonObject {
  const overrideType = (type: string) => {
    if (UNSUPPORTED_TYPE.test(type)) throw createSchemaError("", `the ${vendor} type "${type}" is not supported`);
    return type === "date" ? DATE_SCHEMA : undefined;
  };
  if (vendor === "valibot") {
    // The actions that JSON Schema cannot express still run in `validate`.
    return toJsonSchema(schema as Parameters<typeof toJsonSchema>[0], {
      typeMode: "input",
      errorMode: "ignore",
      overrideSchema: ({ valibotSchema }) => overrideType(valibotSchema.type),
    }) as JsonObject;
  }
  const libraryOptions: z.core.ToJSONSchemaParams = {
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema }) => void Object.assign(jsonSchema, overrideType(zodSchema._zod.def.type)),
  };
  const target = "draft-2020-12";
  if (jsonSchema)
    return jsonSchema.input({ target, ...(vendor === "zod" && { libraryOptions: { ...libraryOptions } }) });
  // zod/mini and early versions of zod 4 have no converter of their own.
  if ("_zod" in schema) return { ...z.toJSONSchema(schema as z.ZodType, { ...libraryOptions, io: "input" }) };
  throw createSchemaError(
    "",
    `this version of ${vendor} does not implement Standard JSON Schema; pass its JSON Schema`,
  );
}
