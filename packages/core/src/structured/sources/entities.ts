import { hasType, type JsonObject, parseJson, readJsonLd, toArray } from "../../html/json-ld.js";
import { toMatchKey } from "../../html/metadata/site-name.js";
import { parseScriptData } from "../../html/recover/page-data.js";
import { type EntityOrigin, EntityScope, isEntity } from "./entity-scope.js";
import { readMarkupItems } from "./markup-items.js";
import type { PageContext } from "./page-context.js";

const ANCILLARY_TYPE =
  /(?:Breadcrumb\w*|WebSite|Page|NavigationElement|WP\w+|ImageObject|ItemList|ListItem|Action|Review|Comment)$/;
/** These describe the site or the author, unless the page is named after them. */
const PUBLISHER_TYPE = /(?:Organization|Corporation|Person|Business|Store|Brand|Place|PostalAddress|VideoObject)$/;
const MAX_STATE_VALUES = 200_000;
const MAX_NAME_LENGTH = 500;

export const getEntityType = ({ entity }: EntityScope) => String(toArray(entity["@type"])[0]);

/** The top-level entities of the page's JSON-LD, microdata and RDFa. */
export function listDeclaredEntities({ page, getPhrase }: PageContext): EntityScope[] {
  const byId = new Map<unknown, JsonObject>();
  const indexEntity = (value: unknown, depth: number) => {
    if (!isEntity(value) || depth > 4) return;
    if (value["@id"] && Object.keys(value).length > 2 && !byId.has(value["@id"])) byId.set(value["@id"], value);
    for (const child of Object.values(value).flat()) indexEntity(child, depth + 1);
  };
  const scopes = page.scripts.flatMap((element) =>
    readJsonLd([element]).flatMap((entity) => {
      indexEntity(entity, 0);
      const main = toArray(entity.mainEntity).filter((item): item is JsonObject => isEntity(item) && "@type" in item);
      return [entity, ...(main.length === 1 ? main : [])].map(
        (item) => new EntityScope(item, { source: "json-ld", element, byId, getPhrase }),
      );
    }),
  );
  for (const [source, marker] of [
    ["microdata", "itemscope"],
    ["rdfa", " typeof="],
  ] as const) {
    if (!page.html.includes(marker)) continue;
    for (const item of readMarkupItems(page.document, source))
      for (const entity of [item, ...toArray(item.mainEntity).filter(isEntity)])
        scopes.push(new EntityScope(entity, { source, element: page.body, getPhrase }));
  }
  return scopes;
}

/** The share of the entity's name that is in the page's titles, reduced if the name is only part of them. */
function computeTitleSimilarity({ name, headline, title }: JsonObject, { titles }: PageContext): number | undefined {
  const text = String(toArray(headline ?? name ?? title)[0] ?? "").slice(0, MAX_NAME_LENGTH);
  const words = text
    .split(/\s+|&#?\w+;/)
    .map(toMatchKey)
    .filter(Boolean);
  if (words.length === 0 || titles.length === 0) return undefined;
  const nameLength = words.join("").length;
  const compareTitle = (key: string) => {
    const sharedLength = words.filter((word) => key.includes(word)).join("").length;
    return (
      Math.max(sharedLength / nameLength, sharedLength / key.length - 0.3) *
      (0.8 + 0.2 * Math.min(1, nameLength / key.length))
    );
  };
  return Math.max(...titles.map(compareTitle));
}

/** The entities that describe the page's own subject, and not a related product, the site or a list. */
export function selectMainEntities(entities: EntityScope[], context: PageContext): EntityScope[] {
  const subjects = entities.filter(({ entity }) => !hasType(entity, ANCILLARY_TYPE));
  const groups = Map.groupBy(subjects, (scope) => `${scope.origin.source} ${getEntityType(scope)}`);
  return [...groups.values()].flatMap((scopes) => {
    const isPublisher = PUBLISHER_TYPE.test(getEntityType(scopes[0] as EntityScope));
    const similarities = scopes.map(
      ({ entity }) => computeTitleSimilarity(entity, context) ?? (scopes.length === 1 ? 0.5 : 0),
    );
    const best = similarities.reduce((a, b) => Math.max(a, b));
    if (best < (isPublisher ? 0.97 : scopes.length > 1 ? 0.7 : 0.25)) return [];
    return scopes.filter((_, i) => similarities[i] === best).slice(0, 20);
  });
}

/** The objects in embedded application state that describe the page's subject, and its arrays of objects. */
export function readAppState(context: PageContext): {
  subjects: EntityScope[];
  lists: { key: string; scopes: EntityScope[] }[];
} {
  const { page, getPhrase } = context;
  const [subjects, unlisted]: [EntityScope[], EntityScope[]] = [[], []];
  const lists: { key: string; scopes: EntityScope[] }[] = [];
  let valueCount = 0;
  const visitValue = (value: unknown, key: string, origin: EntityOrigin, depth: number, isListed: boolean) => {
    if (typeof value !== "object" || value === null || depth > 20 || ++valueCount > MAX_STATE_VALUES) return;
    if (/i18n|translation|messages|menu|nav|related|recommend|similar|breadcrumb|^user|session|config/i.test(key))
      return;
    if (Array.isArray(value)) {
      if (isEntity(value[0]))
        lists.push({ key, scopes: value.filter(isEntity).map((item) => new EntityScope(item, origin)) });
      for (const item of value) visitValue(item, key, origin, depth + 1, true);
      return;
    }
    const entity = value as JsonObject;
    if (typeof (entity.name ?? entity.title ?? entity.headline) === "string") {
      if ((computeTitleSimilarity(entity, context) ?? 0) >= 0.88) subjects.push(new EntityScope(entity, origin));
      else if (!isListed) unlisted.push(new EntityScope(entity, origin));
    }
    for (const name in entity) visitValue(entity[name], name, origin, depth + 1, isListed);
  };
  for (const element of page.scripts)
    visitValue(parseScriptData(element), "", { source: "app-state", element, getPhrase }, 0, false);
  for (const payload of page.payloads)
    visitValue(parseJson(payload), "", { source: "app-state", element: page.body, getPhrase }, 0, false);
  // A script shell has no title to compare, so its only named object is its subject.
  const isShell = context.segments.length < 5 && subjects.length === 0;
  const outermost = unlisted.filter(
    ({ entity }) => !unlisted.slice(0, 1).some((first) => Object.values(first.entity).includes(entity)),
  );
  return { subjects: isShell && outermost.length === 1 ? outermost : subjects.slice(0, 20), lists };
}
