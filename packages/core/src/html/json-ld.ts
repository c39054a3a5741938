import { type Element, getAttribute, getText } from "./tree.js";

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Any JSON-LD property may have a single value or an array. */
export const toArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

export const hasType = (item: JsonObject, pattern: RegExp) =>
  toArray(item["@type"]).some((type) => typeof type === "string" && pattern.test(type));

/** Parses the JSON in a script. Returns `undefined` if it is invalid. */
export function parseJson(text: string): unknown {
  try {
    // Templates often leave raw line breaks in strings.
    return JSON.parse(text.replace(/[\n\r\t]/g, " "));
  } catch {
    return undefined;
  }
}

/** Every JSON-LD object of the page, with arrays and `@graph` flattened. */
export function readJsonLd(scripts: readonly Element[]): JsonObject[] {
  const objects: JsonObject[] = [];
  for (const script of scripts) {
    if (!/ld\+json/i.test(getAttribute(script, "type") ?? "")) continue;
    const text = getText(script);
    const start = text.search(/\{|\[\s*\{/);
    const queue = [parseJson(text.slice(start, text.lastIndexOf(text[start] === "{" ? "}" : "]") + 1))];
    for (const value of queue) {
      if (isObject(value) && !(value["@graph"] && !value["@type"])) objects.push(value);
      const inner = isObject(value) ? toArray(value["@graph"]) : Array.isArray(value) ? value : [];
      for (const item of inner) queue.push(item);
    }
  }
  return objects;
}

/** The names of the people or organisations in a property such as `author`. */
export function getEntityNames(value: unknown): string[] {
  return toArray(value)
    .map((entity) => (isObject(entity) ? entity.name : entity))
    .filter((name) => typeof name === "string");
}
