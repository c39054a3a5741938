import { hasType, isObject, type JsonObject, toArray } from "../../html/json-ld.js";
import type { Element } from "../../html/tree.js";
import { getPlainText } from "../fact.js";
import type { Evidence } from "../found-value.js";
import { getConcept } from "../matching/concepts.js";
import type { Phrase } from "../matching/phrase.js";
import type { FieldQuery } from "../matching/query.js";
import { MarkupValue } from "./markup-items.js";
import { type Candidate, type RecordSet, type Scope, splitCandidate } from "./scope.js";

export interface EntityOrigin {
  source: Evidence["source"];
  /** The script that contains the JSON. */
  element: Element;
  byId?: ReadonlyMap<unknown, JsonObject>;
  getPhrase(text: string): Phrase;
}

/** Their properties describe the entity itself. */
const TRANSPARENT_KEYS = /^(?:offers|nutrition|attributes|spec(?:ification)?s|details|pric(?:e|es|ing)|dimensions)$/;
const IGNORED_KEYS = /^(?:@.*|articleBody|__typename)$/;
const ADDRESS_KEYS = ["streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry"];
const MAX_SCORE = 0.92;

export const isEntity = (value: unknown): value is JsonObject => isObject(value) && !(value instanceof MarkupValue);

/** An object in JSON-LD, microdata, RDFa or application state. */
export class EntityScope implements Scope {
  constructor(
    readonly entity: JsonObject,
    readonly origin: EntityOrigin,
  ) {}

  findValues(query: FieldQuery): Candidate[] {
    return this.#findProperties(query).flatMap(({ values, score }) => {
      const candidates = values.flatMap((value) => this.#toCandidates(value, query, score));
      const [first] = candidates;
      if (!first || candidates.length === 1 || query.concept === "price" || query.concept === "sku") return candidates;
      if (query.concept === "availability")
        return candidates.map((item) => ({ ...item, score: score + (/InStock/i.test(item.text) ? 0.03 : 0) }));
      const isJoined =
        query.field.type === "string" &&
        !query.isUrl &&
        !query.isDate &&
        !query.field.enum &&
        !/^(?:currency|title|description)$/.test(query.concept ?? "");
      return isJoined ? [{ ...first, text: [...new Set(candidates.map(({ text }) => text))].join(", ") }] : [first];
    });
  }

  findLists(query: FieldQuery): Candidate[][] {
    return this.#findProperties(query).map(({ values, score }) => {
      const items = values.flatMap((value) =>
        isEntity(value) && value.itemListElement ? this.#followKey([value], "itemListElement") : value,
      );
      const candidates = items.flatMap((value) => this.#toCandidates(value, query, score));
      const isDelimited =
        candidates.length === 1 && !query.isUrl && /^(?:tags|category|cuisine)$/.test(query.concept ?? "");
      return isDelimited ? candidates.flatMap(splitCandidate) : candidates;
    });
  }

  findRecordSets(query: FieldQuery): RecordSet[] {
    const toScopes = (values: unknown[]) =>
      values.filter(isEntity).map((value) => {
        const item = hasType(value, /ListItem$/) ? this.#followKey([value], "item").find(isEntity) : undefined;
        return new EntityScope(item ? { ...value, ...item } : value, this.origin);
      });
    const named = this.#findProperties(query).map(({ values }) => ({ scopes: toScopes(values), weight: 1.2 }));
    const lists = ["itemListElement", "mainEntity.itemListElement", "mainEntity"].map((path) => this.#followPath(path));
    return [...named, ...lists.map((values) => ({ scopes: values.length > 1 ? toScopes(values) : [], weight: 0.8 }))];
  }

  #findProperties(query: FieldQuery): { values: unknown[]; score: number }[] {
    const { getPhrase, source } = this.origin;
    const weight = source === "app-state" ? 0.7 : MAX_SCORE;
    const paths = getConcept(query.concept).paths?.split(" ") ?? [];
    const matches = paths.map((path, i) => ({ values: this.#followPath(path), score: weight - 0.03 * i }));
    const known = matches.filter(({ values }) => values.some((value) => value !== ""));
    if (known.length > 0) return known.slice(0, query.concept === "price" || query.concept === "salary" ? 3 : 1);
    const found: typeof matches = [];
    const visitEntity = (entity: JsonObject, prefix: string, depth: number) => {
      for (const key of Object.keys(entity)) {
        // In application state, `id` is a database key and not a product code.
        if (IGNORED_KEYS.test(key) || (key === "id" && query.concept === "sku" && !/id$/i.test(query.field.name)))
          continue;
        const values = this.#followKey([entity], key);
        const phrase = getPhrase(prefix + key);
        const score = query.scoreLabel(phrase);
        if (score >= 0.85 || (score > 0 && source !== "app-state")) found.push({ values, score: score * weight });
        if (key === "additionalProperty") {
          for (const property of values.filter(isEntity))
            found.push({
              values: [{ ...property, name: undefined }],
              score: weight * query.scoreLabel(getPhrase(String(property.name))),
            });
        }
        const [child] = values;
        if (depth >= 2 || values.length > 1 || !isEntity(child)) continue;
        if (TRANSPARENT_KEYS.test(key)) visitEntity(child, "", depth + 1);
        // `companyUrl` is the `url` of `hiringOrganization`.
        const owner = query.phrases[0]?.terms.find((term) =>
          phrase.concept ? getPhrase(term).concept === phrase.concept : phrase.core.includes(term),
        );
        if (owner && !prefix) visitEntity(child, `${owner} `, depth + 1);
      }
    };
    visitEntity(this.entity, "", 0);
    return found.filter(({ score }) => score > 0);
  }

  #followPath(path: string): unknown[] {
    return path.split(".").reduce<unknown[]>((values, key) => this.#followKey(values, key), [this.entity]);
  }

  /** The values of `key` in `parents`, with references resolved and list prices omitted. */
  #followKey(parents: unknown[], key: string): unknown[] {
    return parents
      .flatMap((parent) => (isEntity(parent) && Object.hasOwn(parent, key) ? toArray(parent[key]).flat() : []))
      .map((value) => (isEntity(value) && value["@id"] ? { ...this.origin.byId?.get(value["@id"]), ...value } : value))
      .filter((value) => value != null && !(isEntity(value) && /List|Strike|MSRP/.test(String(value.priceType))));
  }

  #toCandidates(value: unknown, query: FieldQuery, score: number, depth = 0): Candidate[] {
    const { source, element } = this.origin;
    if (value instanceof MarkupValue) {
      const href = /^(?:a|img)$/.test(value.element.tagName) ? value.attribute : undefined;
      const isLinkText = value.element.tagName === "a" && !query.isUrl;
      const text = isLinkText ? getPlainText(value.element) : String(value);
      return [{ text, href, source, element: value.element, score, isMachineReadable: value.attribute !== undefined }];
    }
    if (!isEntity(value)) return [{ text: String(value), source, element, score, isMachineReadable: true }];
    if (depth > 3) return [];
    const readProperty = (key: string) =>
      this.#followKey([value], key)
        .slice(0, 1)
        .flatMap((inner) => this.#toCandidates(inner, query, score, depth + 1));
    const joinParts = (parts: Candidate[], separator: string) =>
      parts[0]
        ? [
            {
              ...parts[0],
              text: parts
                .map(({ text }) => text)
                .filter(Boolean)
                .join(separator),
            },
          ]
        : [];
    if (query.isUrl) return ["url", "contentUrl", "src"].flatMap(readProperty).slice(0, 1);
    const alternatives = [
      joinParts(["value", "unitText"].flatMap(value.value === undefined ? () => [] : readProperty), " "),
      joinParts(["minValue", "maxValue"].flatMap(readProperty), "–"),
      ...["@value", "text", "name", "amount", "address"].map(readProperty),
      joinParts(ADDRESS_KEYS.flatMap(readProperty), ", "),
    ];
    return alternatives.find((candidates) => candidates.length > 0) ?? [];
  }
}
