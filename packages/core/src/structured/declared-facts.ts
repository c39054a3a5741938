import { type JsonObject, toArray } from "../html/json-ld.js";
import { collapseWhitespace, getAttribute, isElement, type ParentNode } from "../html/tree.js";
import { type Fact, joinValues } from "./fact.js";
import { isEntity } from "./sources/entity-scope.js";
import { MarkupValue, readMarkupItems } from "./sources/markup-items.js";
import { truncateText } from "./truncate-text.js";

const MAX_FACTS = 200;
const MAX_VALUE_LENGTH = 2000;
const MAX_DEPTH = 8;
/** `articleBody` is left to `transcode`, which detects paywalls. */
const IGNORED_KEYS = /^(@(context|type|id|graph)|articleBody)$/;
const OPEN_GRAPH = /^(og|article|book|profile|product|music|video):/;
const SELECTORS = { "json-ld": 'script[type="application/ld+json"]', microdata: "[itemscope]" };

/** Extracts JSON-LD, microdata and OpenGraph as facts with names such as `Product.offers.price`. */
export function extractDeclaredFacts(document: ParentNode, jsonLd: readonly JsonObject[]) {
  const bySource = [
    flattenItems(jsonLd, "json-ld"),
    flattenItems(readMarkupItems(document, "microdata"), "microdata"),
    [...collectOpenGraph(document)].map(([name, values]) =>
      createFact(name, values, `meta[property=${JSON.stringify(name)}]`, "opengraph"),
    ),
  ];
  const isTruncated = bySource.some((facts) => facts.length > MAX_FACTS);
  return {
    facts: bySource.flatMap((facts) => facts.slice(0, MAX_FACTS)),
    warnings: isTruncated ? [`facts_cut: only the first ${MAX_FACTS} facts of each source are returned.`] : [],
  };
}

function createFact(name: string, values: string[], selector: string, source: Fact["source"]): Fact {
  return { name: truncateText(name, 200), value: truncateText(joinValues(values), MAX_VALUE_LENGTH), selector, source };
}

function flattenItems(items: readonly JsonObject[], source: keyof typeof SELECTORS): Fact[] {
  const facts: Fact[] = [];
  const addFacts = (name: string, value: unknown, depth: number) => {
    if (facts.length > MAX_FACTS || depth > MAX_DEPTH) return;
    const values = toArray(value).flat();
    const scalars = values
      .filter((item) => typeof item !== "object" || item instanceof MarkupValue)
      .map((item) => collapseWhitespace(String(item)));
    if (scalars.some(Boolean)) facts.push(createFact(name, scalars.filter(Boolean), SELECTORS[source], source));
    const objects = values.filter(isEntity);
    for (const [i, object] of objects.entries()) {
      const path = objects.length > 1 ? `${name}[${i}]` : name;
      for (const [key, child] of Object.entries(object)) {
        if (!IGNORED_KEYS.test(key)) addFacts(key === "@value" ? path : `${path}.${key}`, child, depth + 1);
      }
    }
  };
  for (const [type, ofType] of Map.groupBy(items, getTypeName)) addFacts(type, ofType, 0);
  return facts;
}

function getTypeName(item: JsonObject): string {
  const [type] = toArray(item["@type"]);
  return (typeof type === "string" && type.split(/[/#]/).at(-1)) || "Thing";
}

function collectOpenGraph(parent: ParentNode, tags = new Map<string, string[]>()): Map<string, string[]> {
  for (const element of parent.childNodes.filter(isElement)) {
    collectOpenGraph(element, tags);
    if (element.tagName !== "meta") continue;
    const property = (getAttribute(element, "property") ?? getAttribute(element, "name") ?? "").trim().toLowerCase();
    const content = collapseWhitespace(getAttribute(element, "content") ?? "");
    if (content && OPEN_GRAPH.test(property)) tags.getOrInsert(property, []).push(content);
  }
  return tags;
}
