import { OccamError } from "../../failure.js";
import { isObject, type JsonObject, toArray } from "../../html/json-ld.js";
import { describeValue } from "../../validation.js";
import { appendPointer, compilePattern, type Field, FORMATS, isScalarField, type Scalar } from "./field.js";

const MAX_FIELDS = 500;
const MAX_DEPTH = 16;
const MAX_DESCRIPTION_LENGTH = 1000;
/** Marks a `Date` in the JSON Schema of a Standard Schema. */
export const DATE_KEYWORD = "x-date";

const NUMERIC_KEYWORDS =
  "minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems".split(" ");
const SUPPORTED_KEYWORDS = new Set([
  ...NUMERIC_KEYWORDS,
  ...`type properties required additionalProperties propertyNames items uniqueItems enum const format pattern nullable
  anyOf oneOf allOf $ref $defs definitions $schema $id id $comment title description default examples example deprecated
  readOnly writeOnly`.split(/\s+/),
]);
const TYPES = ["string", "number", "integer", "boolean", "object", "array"];

export const createSchemaError = (pointer: string, message: string) =>
  new OccamError("invalid_arguments", `schema${pointer && ` at ${pointer}`}: ${message}.`, {
    reason: "invalid_schema",
  });

/** Compiles the JSON Schema of an object or an array. Throws an `OccamError` that names any unsupported keyword. */
export function parseJsonSchema(root: JsonObject): Field {
  const field = new SchemaParser(root).parseField(root, "", "", 0);
  if (isScalarField(field))
    throw createSchemaError("", `expected the type "object" or "array", received "${field.type}"`);
  return { ...field, isRequired: true };
}

class SchemaParser {
  #visitCount = 0;

  constructor(private readonly root: JsonObject) {}

  parseField(input: unknown, name: string, pointer: string, depth: number): Field {
    const schema = this.#flattenSchema(input, pointer, depth);
    const values = "const" in schema ? [schema.const] : (schema.enum as unknown[] | undefined);
    const types = toArray(schema.type);
    const field: Field = {
      name,
      type: findType(schema, values, pointer),
      isRequired: false,
      isNullable: values
        ? values.includes(null) || schema.nullable === true
        : schema.nullable === true || types.includes("null"),
      ...readConstraints(schema, pointer),
    };
    if (values) field.enum = values.filter((value) => value !== null) as Scalar[];
    if (field.type === "array") {
      field.items = this.parseField(schema.items ?? {}, name, `${pointer}/items`, depth + 1);
      if (field.items.type === "array")
        throw createSchemaError(`${pointer}/items`, "an array of arrays is not supported");
    }
    return field.type === "object" ? this.#parseObject(schema, field, pointer, depth) : field;
  }

  #parseObject(schema: JsonObject, field: Field, pointer: string, depth: number): Field {
    const { properties = {}, required = [], additionalProperties = true, propertyNames = {} } = schema;
    if (!isObject(properties)) throw createKeywordError(pointer, "properties", "an object", properties);
    if (!Array.isArray(required)) throw createKeywordError(pointer, "required", "an array of names", required);
    if (Object.keys(Object(propertyNames)).some((keyword) => keyword !== "type"))
      throw createSchemaError(pointer, 'the keyword "propertyNames" is not supported');
    const undeclared = required.find((name) => !Object.hasOwn(properties, name));
    if (undeclared !== undefined)
      throw createSchemaError(pointer, `"required" lists ${describeValue(undeclared)}, which is not in "properties"`);
    if (Object.keys(properties).length === 0) {
      const items =
        additionalProperties &&
        this.parseField(additionalProperties, field.name, `${pointer}/additionalProperties`, depth + 1);
      if (items && isScalarField(items as Field)) return { ...field, type: "map", items: items as Field };
      throw createSchemaError(pointer, 'expected "properties", or "additionalProperties" with a scalar type');
    }
    const children = Object.entries(properties).map(([name, child]) => ({
      ...this.parseField(child, name, appendPointer(`${pointer}/properties`, name), depth + 1),
      isRequired: required.includes(name),
    }));
    return { ...field, properties: children };
  }

  /** Resolves `$ref`, `allOf`, `anyOf` and `oneOf` to one schema without them. */
  #flattenSchema(input: unknown, pointer: string, depth: number): JsonObject {
    if (depth > MAX_DEPTH)
      throw createSchemaError(
        "",
        `expected at most ${MAX_DEPTH} levels of nesting; a recursive "$ref" is not supported`,
      );
    if (++this.#visitCount > MAX_FIELDS) throw createSchemaError("", `expected at most ${MAX_FIELDS} subschemas`);
    if (input === true) return {};
    if (!isObject(input))
      throw createSchemaError(pointer, `expected a schema object, received ${describeValue(input)}`);
    const unsupported = Object.keys(input).find((key) => !SUPPORTED_KEYWORDS.has(key) && !key.startsWith("x-"));
    if (unsupported) throw createSchemaError(pointer, `the keyword ${describeValue(unsupported)} is not supported`);

    const { $ref, allOf, anyOf, oneOf, ...own } = input;
    const flattenSchemas = (keyword: string, schemas: unknown) =>
      toArray(schemas).map((schema, i) => this.#flattenSchema(schema, `${pointer}/${keyword}/${i}`, depth + 1));
    const parts = [
      ...($ref === undefined
        ? []
        : [this.#flattenSchema(this.#resolveReference($ref, pointer), String($ref).slice(1), depth + 1)]),
      ...flattenSchemas("allOf", allOf),
      ...(anyOf ? [mergeVariants(flattenSchemas("anyOf", anyOf), "anyOf", pointer)] : []),
      ...(oneOf ? [mergeVariants(flattenSchemas("oneOf", oneOf), "oneOf", pointer)] : []),
    ];
    return parts.reduce((merged, part) => intersectSchemas(part, merged, pointer), own);
  }

  #resolveReference(reference: unknown, pointer: string): unknown {
    const keys =
      typeof reference === "string" && /^#(?:\/|$)/.test(reference) ? reference.split("/").slice(1) : undefined;
    const target = keys?.reduce<unknown>(
      (parent, key) => Object(parent)[key.replaceAll("~1", "/").replaceAll("~0", "~")],
      this.root,
    );
    if (target === undefined) throw createKeywordError(pointer, "$ref", "a pointer into this schema", reference);
    return target;
  }
}

const createKeywordError = (pointer: string, keyword: string, expected: string, received: unknown) =>
  createSchemaError(pointer, `the keyword "${keyword}" expects ${expected}, received ${describeValue(received)}`);

function intersectSchemas(base: JsonObject, own: JsonObject, pointer: string): JsonObject {
  const assertNoConflict = (a: JsonObject, b: JsonObject, ignored?: RegExp) => {
    const conflict = Object.keys(a).find(
      (key) => Object.hasOwn(b, key) && !ignored?.test(key) && JSON.stringify(a[key]) !== JSON.stringify(b[key]),
    );
    if (conflict)
      throw createSchemaError(pointer, `"allOf" or "$ref" with two definitions of "${conflict}" is not supported`);
  };
  assertNoConflict(
    base,
    own,
    /^(?:properties|required|additionalProperties|title|description|default|examples?|id|\$.*)$/,
  );
  assertNoConflict(Object(base.properties), Object(own.properties));
  const merged = { ...base, ...own };
  if (base.properties && own.properties) merged.properties = { ...base.properties, ...own.properties };
  if (base.required && own.required) merged.required = [...toArray(base.required), ...toArray(own.required)];
  return merged;
}

/** A union is supported if it adds `null`, lists constants, or has only scalars, of which the first is extracted. */
function mergeVariants(variants: JsonObject[], keyword: string, pointer: string): JsonObject {
  const nonNull = variants.filter((variant) => variant.type !== "null" && variant.const !== null);
  const nullable = nonNull.length < variants.length ? { nullable: true } : {};
  if (nonNull.length > 1 && nonNull.every((variant) => "const" in variant || variant.enum))
    return { enum: nonNull.flatMap((variant) => toArray(variant.enum ?? variant.const)), ...nullable };
  const isContainer = (variant: JsonObject) => variant.properties || /object|array/.test(String(variant.type));
  const overlaps =
    keyword === "oneOf" &&
    new Set(nonNull.map(({ type }) => (type === "integer" ? "number" : type))).size < nonNull.length;
  if (
    nonNull.length === 0 ||
    overlaps ||
    (nonNull.length > 1 && nonNull.some((variant) => isContainer(variant) || !variant.type))
  )
    throw createSchemaError(
      pointer,
      `the keyword "${keyword}" is supported only with null, constants or distinct scalar types`,
    );
  return { ...nonNull[0], ...nullable };
}

function findType(schema: JsonObject, values: unknown[] | undefined, pointer: string): Field["type"] {
  if (values && (!Array.isArray(values) || values.some((value) => typeof value === "object" && value !== null)))
    throw createKeywordError(pointer, "enum", "an array of scalars", values);
  const implied = schema.properties
    ? "object"
    : schema.items
      ? "array"
      : typeof (values?.find((value) => value !== null) ?? "");
  const type = schema.type === undefined ? implied : toArray(schema.type).find((name) => name !== "null");
  if (!TYPES.includes(type as string))
    throw createKeywordError(pointer, "type", `one of ${TYPES.join(", ")}`, schema.type);
  return type as Field["type"];
}

function readConstraints(schema: JsonObject, pointer: string): Partial<Field> {
  const constraints: JsonObject = {};
  const copyKeywords = (keywords: string[], type: string) => {
    for (const keyword of keywords.filter((name) => schema[name] !== undefined)) {
      if (typeof schema[keyword] !== type) throw createKeywordError(pointer, keyword, `a ${type}`, schema[keyword]);
      constraints[keyword] = schema[keyword];
    }
  };
  copyKeywords(NUMERIC_KEYWORDS, "number");
  copyKeywords(["title", "description", "format", "pattern"], "string");
  copyKeywords(["uniqueItems"], "boolean");
  const { format, pattern, description } = constraints as Partial<Field>;
  // zod gives a format to string checks such as `startsWith`, which their pattern implements.
  if (format && !Object.hasOwn(FORMATS, format)) {
    if (!pattern && !/^(?:float|double|int32|int64)$/.test(format))
      throw createKeywordError(pointer, "format", `one of ${Object.keys(FORMATS).join(", ")}`, format);
    constraints.format = undefined;
  }
  try {
    if (pattern) compilePattern(pattern);
  } catch {
    throw createKeywordError(pointer, "pattern", "a regular expression", pattern);
  }
  return {
    ...constraints,
    description: description?.slice(0, MAX_DESCRIPTION_LENGTH),
    isDate: schema[DATE_KEYWORD] === true,
  };
}
