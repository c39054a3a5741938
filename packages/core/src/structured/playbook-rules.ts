import type { Page } from "../html/page.js";
import { parseHtml } from "../html/parse/parse.js";
import { type Element, getParent } from "../html/tree.js";
import { createQuery, type Query } from "../select/css.js";
import { type FieldRule, getRuleAttribute, validateFieldRule } from "./field-rule.js";
import { iterateValues, readElementValue } from "./fields.js";
import type { FoundValue } from "./found-value.js";
import { FieldQuery } from "./matching/query.js";
import type { FieldResolver } from "./resolve-field.js";
import { type Field, isScalarField } from "./schema/field.js";
import { createCandidate } from "./sources/page-context.js";

/** The name of each field in a playbook, such as `price` or `author.name`. A root array is `items`. */
export function listRuleNames(field: Field, name = field.type === "array" ? "items" : ""): [Field, string][] {
  const children = (field.items ?? field).properties ?? [];
  return [
    [field, name],
    ...children.flatMap((child) => listRuleNames(child, name ? `${name}.${child.name}` : child.name)),
  ];
}

/**
 * Returns a function that reads a field by its playbook rule. The rule of an array of objects selects its records, and
 * the rules of their properties select elements in them.
 */
export function createRuleOverride(page: Page, root: Field, rules: Record<string, FieldRule>) {
  const rulesByField = new Map(
    listRuleNames(root).flatMap(([field, name]) => {
      const rule = Object.hasOwn(rules, name) ? rules[name] : undefined;
      // A constant is not on the page.
      return rule && getRuleAttribute(rule) !== "const" && !validateFieldRule(rule) ? [[field, rule] as const] : [];
    }),
  );
  const recordFields = new Set(
    listRuleNames(root).flatMap(([{ items }]) => (items ? listRuleNames(items).map(([field]) => field) : [])),
  );
  let query: Query | undefined;
  const readValues = (field: Field, rule: FieldRule, resolver: FieldResolver, select: Query) => {
    const fieldQuery = new FieldQuery(field);
    const attribute = getRuleAttribute(rule);
    const matches =
      attribute === "regex"
        ? Array.from(iterateValues(rule, select, page.html, "").take(1000), (text) => ({ text, element: page.body }))
        : select(rule.selector).map((element) => ({ text: readElementValue(element, attribute), element }));
    return matches.flatMap(({ text, element }) => {
      const candidate = {
        ...createCandidate(element, text, "playbook", 1),
        isMachineReadable: attribute !== "text" && field.type === "string",
      };
      const found = resolver.convertCandidate(candidate, fieldQuery);
      return found ? { found, element } : [];
    });
  };
  return (field: Field, resolver: FieldResolver): FoundValue | undefined => {
    const rule = recordFields.has(field) ? undefined : rulesByField.get(field);
    if (!rule) return undefined;
    // Selectors refer to the original tree, which repair has changed.
    query ??= createQuery(parseHtml(page.html));
    if (isScalarField(field)) return readValues(field, rule, resolver, query)[0]?.found;
    const { items } = field;
    if (!items || field.type !== "array") return undefined;
    if (isScalarField(items)) {
      const found = readValues(items, rule, resolver, query).map((match) => match.found);
      return found.length > 0 ? { items: found } : undefined;
    }
    const containers = getRuleAttribute(rule) === "regex" ? [] : query(rule.selector);
    const records = new Map<Element, Map<string, FoundValue>>(containers.map((element) => [element, new Map()]));
    for (const child of items.properties?.filter(isScalarField) ?? []) {
      const childRule = rulesByField.get(child);
      for (const { found, element } of childRule ? readValues(child, childRule, resolver, query) : []) {
        let outer: Element | undefined = element;
        while (outer && !records.has(outer)) outer = getParent(outer);
        if (outer) records.get(outer)?.getOrInsert(child.name, found);
      }
    }
    const found = [...records.values()].flatMap((properties) => (properties.size > 0 ? { properties } : []));
    return found.length > 0 ? { items: found } : undefined;
  };
}
