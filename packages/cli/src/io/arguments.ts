import { type OperationInfo, operations } from "@occam/core/operations";
import { type Command, Option } from "commander";
import { normalizeUrl, readJson, readJsonText } from "./input.js";
import { UsageError } from "./invocation.js";
import { toKebabCase } from "./output.js";

/** The subset of JSON Schema that determines a field's command-line syntax. */
interface FieldSchema {
  type?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  items?: FieldSchema;
  anyOf?: FieldSchema[];
}

/** One field of an operation's schema. */
export interface Field {
  name: string;
  kind: "boolean" | "number" | "text" | "list" | "json" | "json-text";
  description: string;
  /** The allowed values of an enum; otherwise empty. */
  choices: string[];
  required: boolean;
}

export function getOperation(name: string): OperationInfo {
  const operation = operations.find((candidate) => candidate.name === name);
  if (!operation) throw new Error(`@occam/core has no ${name} operation.`);
  return operation;
}

export function listFields({ schema }: OperationInfo): Field[] {
  const { properties = {}, required = [] } = schema.toJSONSchema({ io: "input", unrepresentable: "any" });
  return Object.entries(properties as Record<string, FieldSchema>).map(([name, field]) => {
    const variants = field.anyOf ?? [field];
    const defaultNote = field.default && typeof field.default !== "object" ? ` Default: ${field.default}.` : "";
    return {
      name,
      kind: getFieldKind(variants),
      description: `${field.description ?? ""}${defaultNote}`,
      choices: variants.flatMap((variant) => variant.enum ?? variant.const ?? []).map(String),
      required: required.includes(name),
    };
  });
}

function getFieldKind(variants: FieldSchema[]): Field["kind"] {
  const hasType = (type?: string) => variants.some((variant) => variant.type === type);
  if (variants.some(({ items }) => items?.type === "string")) return "list";
  // JSON is passed unparsed to an operation that accepts a string, so that it can report a syntax error's line.
  if (hasType("object") || hasType("array") || hasType(undefined)) return hasType("string") ? "json-text" : "json";
  if (hasType("boolean")) return "boolean";
  return hasType("string") ? "text" : "number";
}

/** Declares a flag for each field. */
export function addFlags(command: Command, fields: readonly Field[]): void {
  for (const option of fields.flatMap(createOptions)) command.addOption(option);
}

function createOptions({ name, kind, description, choices }: Field): Option[] {
  const flag = `--${toKebabCase(name)}`;
  if (kind === "boolean") {
    // Each string value of a boolean flag gets its own flag: an optional value would consume the following URL.
    const valueOptions = choices.map((choice) =>
      new Option(`${flag}-${choice}`, `${flag} with "${choice}".`).implies({ [name]: choice }),
    );
    return [new Option(flag, description), new Option(`--no-${toKebabCase(name)}`).hideHelp(), ...valueOptions];
  }
  if (kind === "list") {
    const option = new Option(`${flag} <item>`, `${description} Repeatable.`);
    return [option.argParser<string[]>((item, previous = []) => [...previous, item])];
  }
  if (choices.length > 0) return [new Option(`${flag} <word>`, `${description} One of: ${choices.join(", ")}.`)];
  return [new Option(`${flag} <${kind === "number" ? "n" : kind === "text" ? "text" : "json|file"}>`, description)];
}

/** Converts command-line strings to option values. The operation's schema validates them. */
export async function parseFieldValues(fields: readonly Field[], input: Record<string, unknown>, signal: AbortSignal) {
  const values: Record<string, unknown> = {};
  for (const field of fields) {
    if (input[field.name] !== undefined) values[field.name] = await parseFieldValue(field, input[field.name], signal);
  }
  return values;
}

async function parseFieldValue({ name, kind }: Field, input: unknown, signal: AbortSignal): Promise<unknown> {
  const normalizeText = (text: string) => (/^urls?$|(?<!clude)Urls?$/.test(name) ? normalizeUrl(text) : text);
  if (Array.isArray(input)) return input.flatMap(parseListItems).map(normalizeText);
  if (typeof input !== "string" || kind === "boolean") return input;
  if (kind === "json") return readJson(input, signal);
  if (kind === "json-text") return readJsonText(input, signal);
  if (kind !== "number") return normalizeText(input);
  if (!/^\s*-?(\d+\.?\d*|\.\d+)\s*$/.test(input))
    throw new UsageError(`--${toKebabCase(name)}: expected a number, received "${input}".`);
  return Number(input);
}

/** A single item, unless `input` is a JSON array of strings. Commas are not separators: selectors contain them. */
function parseListItems(input: string): string[] {
  try {
    const parsed: unknown = JSON.parse(input);
    return Array.isArray(parsed) && parsed.every((item) => typeof item === "string") ? parsed : [input];
  } catch {
    return [input];
  }
}
