import type { DetectedSource } from "../../formats/format.js";
import { loadHtml } from "../../formats/html/load-html.js";
import { findLanguage } from "../../html/metadata/page-meta.js";
import { parseHtml } from "../../html/parse/parse.js";
import { type Element, findElement, getParent } from "../../html/tree.js";
import { createQuery, type Query } from "../../select/css.js";
import { getPlainText } from "../fact.js";
import type { FieldRule } from "../field-rule.js";
import type { FoundValue } from "../found-value.js";
import { createRuleOverride, listRuleNames } from "../playbook-rules.js";
import { FieldResolver } from "../resolve-field.js";
import type { Field } from "../schema/field.js";
import { findStableSelector, listSimpleSelectors } from "../stable-selector.js";
import { PageLocale } from "../values/locale.js";

type Rules = Record<string, FieldRule>;

const listLeaves = (found: FoundValue): FoundValue[] =>
  found.evidence ? [found] : [...(found.properties?.values() ?? found.items ?? [])].flatMap(listLeaves);
const serializeLeaves = (found: FoundValue | undefined) =>
  JSON.stringify(
    found &&
      listLeaves(found)
        .map(({ value }) => String(value))
        .sort(),
  );

/** Playbook rules for the values that a model found. A rule is returned only if it reproduces them on this page. */
export function deriveSelectors(source: DetectedSource, { root, found }: { root: Field; found: FoundValue }): Rules {
  if (source.format.kind !== "html") return {};
  const { page } = loadHtml(source);
  const query = createQuery(parseHtml(page.html));
  const names = new Map(listRuleNames(root));
  const resolver = new FieldResolver({
    locale: new PageLocale(findLanguage(page), page.url, () => getPlainText(page.body)),
    baseUrl: page.baseUrl,
  });
  const deriveRules = (field: Field, value: FoundValue | undefined): Rules => {
    if (!value || listLeaves(value).every(({ evidence }) => evidence?.source !== "model")) return {};
    if (field.properties)
      return Object.assign(
        {},
        ...field.properties.map((child) => deriveRules(child, value.properties?.get(child.name))),
      );
    const name = names.get(field) as string;
    const proposals = value.items
      ? proposeListRules(name, value.items, query)
      : proposeRules(value, query).map((rule) => ({ [name]: rule }));
    return (
      proposals.find(
        (rules) => serializeLeaves(createRuleOverride(page, root, rules)(field, resolver)) === serializeLeaves(value),
      ) ?? {}
    );
  };
  return deriveRules(root, found);
}

/** The innermost element that has the value. */
function locateValue({ value, evidence }: FoundValue, query: Query): Element | undefined {
  let [element] = evidence ? query(evidence.selector) : [];
  for (let inner = element; inner; inner = findElement(inner, (child) => getPlainText(child).includes(String(value))))
    element = inner;
  return element;
}

/** A CSS selector, or for a value inside a sentence a regular expression with the words around it. */
function proposeRules(found: FoundValue, query: Query): FieldRule[] {
  const element = locateValue(found, query);
  const selector = element && (findStableSelector(element, query) ?? found.evidence?.selector);
  const [before = "", after] = (found.evidence?.text ?? "").split(String(found.value));
  const toPattern = (words: string) =>
    words
      .split(" ")
      .map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"))
      .join(String.raw`\s+`);
  const [prefix, suffix] = [/(?:[^\s\d]+ ){1,3}\p{Sc}?$/u.exec(before)?.[0], /^ ?[^\s\d]+/.exec(after ?? "")?.[0]];
  const pattern =
    prefix &&
    after !== undefined &&
    `${toPattern(prefix)}([^<]{1,200}?)${suffix ? `${toPattern(suffix)}(?!\\d)` : "<"}`;
  const rules = [...(selector ? [{ selector }] : []), ...(pattern ? [{ selector: pattern, attr: "regex" }] : [])];
  // A position is less likely to hold on the next page than the words around the value.
  return selector?.includes(":nth-") ? rules.reverse() : rules;
}

/** Rules for each ancestor of the first item that may be the repeated element. */
function proposeListRules(name: string, items: FoundValue[], query: Query): Rules[] {
  const [first] = items as [FoundValue];
  const describeElement = (element: Element) =>
    listSimpleSelectors(element).find((selector) => !selector.startsWith("#")) ?? element.tagName;
  const proposals: Rules[] = [];
  for (
    let outer = locateValue(listLeaves(first)[0] as FoundValue, query);
    outer && proposals.length < 5;
    outer = getParent(outer)
  ) {
    const parent = getParent(outer);
    const selector = `${(parent && findStableSelector(parent, query)) ?? "*"} > ${describeElement(outer)}`;
    const children = Array.from(first.properties ?? [], ([key, value]) => {
      const element = locateValue(value, query);
      return [
        `${name}.${key}`,
        {
          selector: element && element !== outer ? `${selector} ${describeElement(element)}` : selector,
          multiple: true,
        },
      ];
    });
    proposals.push({ [name]: { selector, multiple: true }, ...Object.fromEntries(children) });
  }
  return proposals;
}
