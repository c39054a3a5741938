import { hasType } from "../../html/json-ld.js";
import { type Element, getAttribute, getParent, isElement } from "../../html/tree.js";
import { TAG } from "../../select/element-names.js";
import type { Group, Segment } from "../../select/segment-tree.js";
import { getPlainText } from "../fact.js";
import type { FieldQuery } from "../matching/query.js";
import { getEntityType } from "./entities.js";
import type { EntityScope } from "./entity-scope.js";
import type { PageContext } from "./page-context.js";
import { RecordScope } from "./record-scope.js";
import type { RecordSet } from "./scope.js";
import { listTableRecords } from "./table-scope.js";

/** The sets of records in a page's lists, tables and markup, weighted for the array that `query` names. */
export function listRecordSets(context: PageContext, entities: EntityScope[], query: FieldQuery): RecordSet[] {
  const { segments, getPhrase } = context;
  const isNamed = (text: string | undefined) =>
    !!text && query.scoreLabel(getPhrase(text.slice(0, 100))) >= MIN_NAME_SCORE;
  const getNameBonus = (start: number, element: Element | undefined) => {
    const heading = segments.slice(Math.max(0, start - 3), start).findLast(({ level }) => level > 0);
    const classes = [element, element && getParent(element)].flatMap(
      (outer) => (outer && getAttribute(outer, "class")?.split(" ")) || [],
    );
    return [heading?.getText(), ...classes].some(isNamed) ? 0.5 : 0;
  };
  const starts = new Map(
    context.labels?.layout.groups.flatMap(({ element, tags, start }) => (tags & TAG.table ? [[element, start]] : [])),
  );
  const cards = context.recordLists.map(({ items, start }, i) => ({
    scopes: items.map(({ group, name, href }) => new RecordScope(context, group, name, href)),
    template: getTemplate(items[0]?.group.element),
    weight:
      (items[0]?.group.element?.tagName === "tr" ? 0.75 : i === 0 ? 1 : 0.7) +
      getNameBonus(start, items[0]?.group.element),
  }));
  const hasNamedCaption = (table: Element) => {
    const caption = table.childNodes.filter(isElement).find(({ tagName }) => tagName === "caption");
    return isNamed(caption && getPlainText(caption));
  };
  let namedLevel = 0;
  const isInNamedSection = segments.map((segment) => {
    const { level } = segment;
    if (level > 0 && (namedLevel === 0 || level <= namedLevel)) namedLevel = isNamed(segment.getText()) ? level : 0;
    return namedLevel > 0;
  });
  const isNamedTable = (table: Element) => hasNamedCaption(table) || isInNamedSection[starts.get(table) ?? -1] === true;
  const tables = listTableRecords(context, isNamedTable).map(({ table, scopes, isTransposed }) => ({
    scopes,
    weight: (isTransposed ? 0.9 : 0.95) + (hasNamedCaption(table) ? 0.5 : getNameBonus(starts.get(table) ?? 0, table)),
  }));
  const siblings = [...listSiblingGroups(context), ...listLoneRecords(context)].map((groups) => ({
    scopes: groups.map((group) => {
      const parts = segments.slice(group.start, group.end);
      const name =
        parts.find(({ level }) => level > 0) ??
        parts.find(({ href }) => href) ??
        (group.element?.tagName === "details" ? parts[0] : undefined);
      return new RecordScope(context, group, name, name?.href || parts.find(({ href }) => href)?.href);
    }),
    template: getTemplate(groups[0]?.element),
    weight: 0.65 + getNameBonus((groups[0] as Group).start, groups[0]?.element),
  }));
  const listable = entities.filter(({ entity }) => !hasType(entity, /Breadcrumb|Navigation|ImageObject/));
  const declared = Map.groupBy(listable, (scope) => `${scope.origin.source} ${getEntityType(scope)}`).values();
  return [
    ...cards,
    ...tables,
    ...siblings,
    ...declared.filter((scopes) => scopes.length > 1).map((scopes) => ({ scopes, weight: 0.85 })),
    ...listable.flatMap((scope) => (hasType(scope.entity, /ItemList|Page/) ? scope.findRecordSets(query) : [])),
  ];
}

const MIN_NAME_SCORE = 0.65;

/** Siblings from one template in the content. Unlike the page's record lists, they may be two and need no link. */
function listSiblingGroups({ labels, segments }: PageContext): Group[][] {
  if (!labels) return [];
  const { groups, inheritedTags, title } = labels.layout;
  const isItem = ({ start, end, element, index }: Group) =>
    element &&
    !((inheritedTags[index] as number) & (TAG.nav | TAG.footer | TAG.table)) &&
    (title < start || title >= end) &&
    (end - start > 1 ? end - start <= 60 : element.tagName === "li" && (segments[start] as Segment).nodes.length > 1);
  return groups.flatMap(({ children }) =>
    children.length < 2
      ? []
      : [...Map.groupBy(children.filter(isItem), ({ kind }) => kind).values()].filter(({ length }) => length > 1),
  );
}

function getTemplate(element: Element | undefined): string | undefined {
  const formatStep = (outer?: Element) =>
    `${outer?.tagName}.${outer && getAttribute(outer, "class")?.split(" ", 1)[0]}`;
  return element && `${formatStep(getParent(element))} > ${formatStep(element)}`;
}

/** The last page of a list may have one record, which nothing but the first page's template identifies. */
function listLoneRecords({ labels, recordTemplates }: PageContext): Group[][] {
  if (!labels || !recordTemplates?.length) return [];
  const { groups, inheritedTags } = labels.layout;
  // A group's element is the outermost one with the same text, such as the list around its only item.
  const isRecord = (element: Element | undefined): boolean => {
    if (!element || recordTemplates.includes(getTemplate(element) ?? "")) return element !== undefined;
    const children = element.childNodes.filter(isElement).filter(getPlainText);
    return children.length === 1 && isRecord(children[0]);
  };
  return groups
    .filter(({ element, index }) => !((inheritedTags[index] as number) & (TAG.nav | TAG.footer)) && isRecord(element))
    .map((group) => [group]);
}
