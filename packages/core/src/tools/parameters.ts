import type { ToolDefinition } from "./tool-definition.js";

/** The subset of JSON Schema that OpenAI, Anthropic and Gemini all accept. Ranges are stated in `description`. */
export type ParameterSchema = {
  type: "string" | "integer" | "number" | "boolean" | "array";
  description?: string;
  enum?: string[];
  items?: { type: "string" };
};

export type InputSchema = {
  type: "object";
  properties: Record<string, ParameterSchema>;
  required?: string[];
};

export interface Parameter {
  name: string;
  /** The option's name in the SDK. */
  field: string;
  /** `list` and `json` are declared as JSON strings, and also accept the parsed value. */
  kind: "plain" | "list" | "json";
  schema: ParameterSchema;
  listed: boolean;
  required: boolean;
}

interface FieldSchema {
  type?: string;
  /** From the field's `.meta()`: a short text for models, with only what the parameter's name does not convey. */
  toolDescription?: string;
  enum?: string[];
  items?: FieldSchema;
  anyOf?: FieldSchema[];
}

export const toCamelCase = (name: string) => name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

const parameterCache = new WeakMap<ToolDefinition, Parameter[]>();

export const getParameters = (definition: ToolDefinition): Parameter[] =>
  parameterCache.getOrInsertComputed(definition, deriveParameters);

function deriveParameters({ schema, parameters, unlisted = [], fields, arrays }: ToolDefinition): Parameter[] {
  const { properties = {}, required = [] } = schema.toJSONSchema({ io: "input", unrepresentable: "any" });
  return [...parameters, ...unlisted].flatMap((name) => {
    const field = fields?.[name] ?? toCamelCase(name);
    const declared = properties[field] as FieldSchema | undefined;
    if (!declared) return [];
    const description = declared.toolDescription;
    const { kind, ...type } = getParameterType(declared);
    const array = arrays?.includes(name) && ({ type: "array", items: { type: "string" } } as const);
    const schema = { ...type, ...array, ...(description && { description }) };
    return { name, field, kind, schema, listed: parameters.includes(name), required: required.includes(field) };
  });
}

const isFreeText = (variant: FieldSchema) => variant.type === "string" && !("const" in variant || "enum" in variant);

/** Gemini accepts one type per parameter, so only one variant of a union is declared. The operation parses strings. */
function getParameterType(field: FieldSchema): ParameterSchema & Pick<Parameter, "kind"> {
  const { type, enum: choices, items } = field.anyOf?.find(isFreeText) ?? field.anyOf?.[0] ?? field;
  if (type === "string") return { kind: "plain", type, ...(choices && { enum: [...choices] }) };
  if (type === "integer" || type === "number" || type === "boolean") return { kind: "plain", type };
  return { kind: items?.type === "string" ? "list" : "json", type: "string" };
}

export function buildInputSchema(parameters: readonly Parameter[]): InputSchema {
  const listed = parameters.filter(({ listed }) => listed);
  const required = listed.filter(({ required }) => required).map(({ name }) => name);
  return {
    type: "object",
    // Cloned, because frameworks mutate the schemas that they receive.
    properties: Object.fromEntries(listed.map(({ name, schema }) => [name, structuredClone(schema)])),
    ...(required.length > 0 && { required }),
  };
}
