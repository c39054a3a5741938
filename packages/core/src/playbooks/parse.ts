import { isObject, type JsonObject } from "../html/json-ld.js";
import { findMaxByBisection } from "../shape/bisection.js";
import { playbookSchema, type ValidPlaybook } from "./schema.js";

export interface LintIssue {
  severity: "error" | "warning" | "info";
  /** A path such as `extract.contentSelectors`, or `(root)`. */
  field: string;
  code: string;
  message: string;
}

export interface ParsedPlaybook {
  /** The original JSON text, which the signature covers. */
  text: string;
  /** Includes unknown fields and excludes null ones. Absent unless the text is a JSON object. */
  json?: JsonObject;
  /** Absent if there are `errors`. */
  playbook?: ValidPlaybook;
  errors: LintIssue[];
}

export const MAX_PLAYBOOK_BYTES = 1 << 20;
const MAX_DEPTH = 32;
const SECRET_KEY =
  /^(cookies?|set[-_]cookie|authorization|bearer(_token)?|api_?key|password|secret_key|(session|access|refresh)_token)$/i;

export const createLintError = (field: string, code: string, message: string): LintIssue => ({
  severity: "error",
  field,
  code,
  message,
});

/** Parses a playbook from JSON text or an object. Messages omit values, which may be secrets. */
export function parsePlaybook(input: unknown): ParsedPlaybook {
  const text = (typeof input === "string" ? input : serializeJson(input))?.trimEnd().replace(/^\uFEFF/, "");
  const createErrorResult = (code: string, message: string) => ({
    text: text ?? "",
    errors: [createLintError("(root)", code, message)],
  });
  if (text === undefined) return createErrorResult("json_invalid", "The playbook cannot be serialized as JSON.");
  if (text === "") return createErrorResult("empty_input", "The playbook is empty.");
  if (Buffer.byteLength(text) > MAX_PLAYBOOK_BYTES)
    return createErrorResult("too_large", "The playbook is larger than 1 MiB.");

  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return createErrorResult("json_invalid", `The playbook is not valid JSON at ${locateSyntaxError(text)}.`);
  }
  if (!isObject(json)) return createErrorResult("not_object", "The playbook must be a JSON object.");
  const secretPaths: string[] = [];
  if (!normalizeJson(json, [], secretPaths))
    return createErrorResult("too_deep", `The playbook is nested more than ${MAX_DEPTH} levels deep.`);

  const validation = playbookSchema.safeParse(json, { reportInput: true });
  const errors = [
    ...secretPaths.map((path) =>
      createLintError(
        "(root)",
        "forbidden_secret_key",
        `The key ${path} is not allowed: store secrets in a session profile.`,
      ),
    ),
    ...(validation.error?.issues ?? []).map(({ path, code, input, message }) => {
      const field = path.join(".");
      if (input === undefined || input === "") return createLintError(field, "missing", `${field} is missing.`);
      if (field === "schema_version")
        return createLintError(field, "unsupported", `${field} must be a string such as "1.0".`);
      if (field === "hosts" && code === "custom")
        return createLintError(field, "empty", "hosts: expected at least one host.");
      return createLintError(field, "invalid_value", `${field}: ${message}.`);
    }),
  ];
  return { text, json, errors, ...(errors.length === 0 && { playbook: validation.data }) };
}

function serializeJson(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}

/** Deletes null fields and appends secret keys to `secretPaths`. Returns false beyond `MAX_DEPTH`. */
function normalizeJson(value: unknown, path: string[], secretPaths: string[]): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (path.length >= MAX_DEPTH) return false;
  return Object.entries(value).every(([key, item]) => {
    if (SECRET_KEY.test(key.trim())) secretPaths.push([...path, key].join("."));
    if (item === null && isObject(value)) delete value[key];
    return typeof item !== "object" || normalizeJson(item, [...path, key], secretPaths);
  });
}

/** `JSON.parse` omits the position of some errors, so this bisects for the longest valid prefix. */
function locateSyntaxError(text: string): string {
  const offset = findMaxByBisection(text.length, (length) => {
    try {
      JSON.parse(text.slice(0, length));
      return true;
    } catch (error) {
      const { message } = error as Error;
      return message.startsWith("Unexpected end") || Number(/at position (\d+)/.exec(message)?.[1]) >= length;
    }
  });
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
