import { OccamError } from "../failure.js";
import { MIN_TOKENS_PER_PAGE } from "../operations/digest/budget.js";
import { MAX_DIGEST_URLS } from "../operations/map/map.js";
import { convertFields } from "../pipeline/options.js";
import { resolveCursor, shapeFields } from "../shape/shape.js";
import type { ParameterPolicy } from "./parameter-policy.js";
import { getParameters, type Parameter } from "./parameters.js";
import { formatReceived } from "./text.js";
import type { ToolArguments, ToolDefinition } from "./tool-definition.js";

const createArgumentError = (message: string) => new OccamError("invalid_arguments", message);

/**
 * Converts a model's `input` to SDK arguments, with the defaults and fixed values of `policy`. Throws an `OccamError`.
 */
export function parseArguments(
  definition: ToolDefinition,
  policy: ParameterPolicy,
  input: unknown,
): { args: ToolArguments; warnings: string[] } {
  if (typeof input !== "object" || Array.isArray(input))
    throw createArgumentError(
      `arguments: expected an object, received ${Array.isArray(input) ? "array" : typeof input}.`,
    );
  const provided: ToolArguments = {};
  const warnings: string[] = [];
  for (const [name, value] of omitAbsentValues({ ...input }, policy.exposed)) {
    const parameter = policy.exposed.find((candidate) => candidate.name === name);
    if (parameter) provided[parameter.field] = decodeArgument(parameter, value);
    else if (isFixed(definition, policy, name))
      warnings.push(`option_fixed: the application sets ${name}; yours was not used.`);
    else if (!definition.unsupported?.includes(name)) throw createUnknownParameterError(definition, policy, name);
    else if (value !== false) throw createArgumentError(`${name}: Occam does not support this. Leave it out.`);
  }
  return {
    args: { ...resolveDefaults(definition, policy, provided), ...provided, ...policy.fixed },
    warnings,
  };
}

/**
 * Removes placeholder values. In OpenAI's strict mode a model must send every parameter, and pads with `0`, `[]` and
 * `""`. In a call that is not padded, `0` and `[]` are real values.
 */
function omitAbsentValues(input: ToolArguments, exposed: readonly Parameter[]): [string, unknown][] {
  const isPadded = Object.values(input).includes("") || exposed.every(({ name, listed }) => !listed || name in input);
  const isPadding = (value: unknown) => value === 0 || (Array.isArray(value) && value.length === 0);
  // In mode "prove", `block_index` is required and 0 is valid.
  const acceptsZero = (name: string) => name === "block_index" && input.mode === "prove";
  const isRequired = (name: string) => exposed.some((parameter) => parameter.name === name && parameter.required);
  const isAbsent = (name: string, value: unknown) =>
    value === "" || (isPadded && isPadding(value) && !acceptsZero(name));
  return Object.entries(input).filter(([name, value]) => value != null && (isRequired(name) || !isAbsent(name, value)));
}

function decodeArgument({ name, field, kind, schema }: Parameter, value: unknown): unknown {
  if (field === "sessionProfile" && schema.enum && !schema.enum.some((id) => id === value)) {
    throw createArgumentError(`${name}: expected one of ${schema.enum.join(", ")}, received ${formatReceived(value)}.`);
  }
  if (kind === "plain" || typeof value !== "string") return value;
  try {
    const parsed: unknown = JSON.parse(value);
    if (kind === "json" || Array.isArray(parsed)) return parsed;
  } catch (error) {
    if (kind === "json" || /^\s*\[\s*"/.test(value))
      throw createArgumentError(`${name}: expected valid JSON. ${error}`);
  }
  // A comma inside a URL is not a separator.
  const separator = field === "urls" ? /[,;]*\s[\s,;]*|[,;]+(?=https?:|[SH][\dA-F]+\b)/i : ",";
  return value.split(separator).flatMap((item) => item.trim() || []);
}

function isFixed(definition: ToolDefinition, { fixed }: ParameterPolicy, name: string): boolean {
  return getParameters(definition).some((parameter) => parameter.name === name && parameter.field in fixed);
}

function createUnknownParameterError(
  definition: ToolDefinition,
  { exposed }: ParameterPolicy,
  name: string,
): OccamError {
  const names = exposed.flatMap((parameter) => (parameter.listed ? parameter.name : []));
  return createArgumentError(
    `${JSON.stringify(name.slice(0, 60))} is not a parameter of ${definition.name}. It takes: ${names.join(", ")}.`,
  );
}

function resolveDefaults({ schema }: ToolDefinition, policy: ParameterPolicy, provided: ToolArguments): ToolArguments {
  const hasCursor = typeof provided.cursor === "string";
  const appliesToCall = ([field]: [string, unknown]) =>
    field in schema.shape &&
    // A cursor continues with the options of its first page, so defaults must not override them.
    !(hasCursor && (field in shapeFields || field in convertFields)) &&
    !(field === "session" && provided.sessionProfile !== undefined);
  return Object.fromEntries(Object.entries({ images: "alt", ...policy.defaults }).filter(appliesToCall));
}

/** The content budget that a call requests, or `fallback` if it sets none. Throws an `OccamError`. */
export function getRequestedBudget(
  { maxTokens, cursor, perUrlMaxTokens, urls, maxPages }: ToolArguments,
  fallback: number,
): number {
  if (maxTokens !== undefined) {
    const parsed = shapeFields.maxTokens.unwrap().safeParse(maxTokens);
    if (parsed.success) return parsed.data;
    throw createArgumentError(`maxTokens: ${parsed.error.issues[0]?.message}, received ${formatReceived(maxTokens)}.`);
  }
  if (typeof cursor === "string") return resolveCursor({ cursor }).options.maxTokens ?? fallback;
  if (!Number.isSafeInteger(perUrlMaxTokens)) return fallback;
  const urlCount = Math.min(MAX_DIGEST_URLS, (Array.isArray(urls) && urls.length) || MAX_DIGEST_URLS);
  const pageCount = Number.isSafeInteger(maxPages) ? Number(maxPages) : urlCount;
  return Math.max(fallback, pageCount * (Number(perUrlMaxTokens) + MIN_TOKENS_PER_PAGE));
}

/** Replaces the SDK's camelCase option names in `message` with the tool's parameter names. */
export function toParameterNames(definition: ToolDefinition, message: string): string {
  const getParameterName = (word: string) =>
    getParameters(definition).find(({ field }) => field === word)?.name ?? word;
  return message.replace(/\b[a-z]+[A-Z]\w*/g, getParameterName);
}
