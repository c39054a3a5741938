const SHORT_ESCAPES: Record<string, string> = {
  "\\": "\\\\",
  "\b": "\\b",
  "\t": "\\t",
  "\n": "\\n",
  "\f": "\\f",
  "\r": "\\r",
};

function quoteString(text: string): string {
  const escaped = text.replace(
    /[^ -~]|["&'+<>`\\]/g,
    (unit) => SHORT_ESCAPES[unit] ?? `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`,
  );
  return `"${escaped}"`;
}

/**
 * Serializes the signed text: ASCII, without whitespace or null fields. Escaping differs from `JSON.stringify`.
 * `fields` selects and orders the properties of an object; the default is insertion order.
 */
export function toCanonicalJson(value: unknown, fields?: readonly string[]): string {
  if (typeof value === "string") return quoteString(value);
  if (Array.isArray(value)) return `[${value.map((item) => toCanonicalJson(item)).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  const record = value as Record<string, unknown>;
  const presentFields = (fields ?? Object.keys(record)).filter((name) => record[name] != null);
  return `{${presentFields.map((name) => `${quoteString(name)}:${toCanonicalJson(record[name])}`).join(",")}}`;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/**
 * Canonicalizes valid JSON text that users edit, such as a playbook: sorts keys at every depth, and preserves nulls and
 * number literals. `omittedKey` is a top-level key to exclude.
 */
export function toSortedJson(json: string, omittedKey?: string): string {
  // JSON.parse does not distinguish `1.0` from `1`, so each token becomes a string with the type prefix `s` or `n`.
  const taggedJson = json.replace(STRING_OR_NUMBER, (token) =>
    token[0] === '"' ? `"s${token.slice(1)}` : `"n${token}"`,
  );
  return serializeTaggedValue(JSON.parse(taggedJson), omittedKey === undefined ? undefined : `s${omittedKey}`);
}

function serializeTaggedValue(value: unknown, omittedKey?: string): string {
  if (typeof value === "string") return value[0] === "s" ? quoteString(value.slice(1)) : value.slice(1);
  if (Array.isArray(value)) return `[${value.map((item) => serializeTaggedValue(item)).join(",")}]`;
  if (typeof value !== "object" || value === null) return String(value);
  const entries = Object.entries(value).filter(([key]) => key !== omittedKey);
  entries.sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${entries.map(([key, item]) => `${serializeTaggedValue(key)}:${serializeTaggedValue(item)}`).join(",")}}`;
}
