import { getCssPath } from "../html/css-path.js";
import { getAttribute, getParent } from "../html/tree.js";
import type { FoundValue } from "./found-value.js";
import { FieldQuery, type QueryOptions } from "./matching/query.js";
import { type Field, isScalarField, type Scalar } from "./schema/field.js";
import type { Candidate, RecordSet, Scope } from "./sources/scope.js";
import { type ConversionContext, convertValue } from "./values/convert-value.js";

/** Added to a value's score for each further source that states it. */
const AGREEMENT_BONUS = 0.15;
const MIN_SCORE = 0.4;
const SAMPLE_SIZE = 6;
/** A set with at least this weight has a heading, class or key that matches the array's name. */
const NAMED_WEIGHT = 1.1;
/** Such a list accompanies a page's subject, so the page's other lists are no substitute for it. */
const SECONDARY_LIST = /review|comment|faq|question|variant|ingredient|step|author|speaker|offer|spec|image|ticket/i;
/** The attribute that carries a block's page number in the tree of a document that is not HTML. */
export const PAGE_ATTRIBUTE = "data-occam-page";

/** Finds the fields of a schema in a page's scopes. */
export class FieldResolver {
  /** The templates of the record sets that were chosen. */
  readonly recordTemplates = new Set<string>();
  readonly #queries = new Map<Field, FieldQuery>();

  /** `findOverride` supplies the value of a field that a playbook has a selector for. */
  constructor(
    private readonly context: ConversionContext & { recordTemplates?: readonly string[] },
    private readonly findOverride?: (field: Field, resolver: FieldResolver) => FoundValue | undefined,
  ) {}

  resolveField(field: Field, scope: Scope, options: QueryOptions = {}): FoundValue | undefined {
    const query = this.#queries.getOrInsertComputed(field, () => new FieldQuery(field, options));
    const override = this.findOverride?.(field, this);
    if (override) return override;
    if (isScalarField(field)) return this.#resolveScalar(query, scope);
    if (field.type === "object") return this.#resolveObject(field, scope, { parent: field, subject: options.subject });
    const items = field.items as Field;
    if (field.type === "array" && !isScalarField(items))
      return this.#resolveRecords(items, scope.findRecordSets?.(query) ?? []);
    const itemQuery = this.#queries.getOrInsertComputed(
      items,
      () => new FieldQuery({ ...items, description: items.description ?? field.description }, options),
    );
    if (field.type === "map") {
      const entries = (scope.findEntries?.(query) ?? []).flatMap(([label, candidate]) => {
        const found = this.convertCandidate(candidate, itemQuery);
        return found ? [[label, found] as const] : [];
      });
      return entries.length > 0 ? { properties: new Map(entries) } : undefined;
    }
    const lists = (scope.findLists?.(itemQuery) ?? []).filter(([first]) => first && first.score >= MIN_SCORE);
    for (const list of lists.sort((a, b) => (b[0]?.score ?? 0) - (a[0]?.score ?? 0))) {
      const found = list.flatMap((candidate) => this.convertCandidate(candidate, itemQuery) ?? []);
      if (found.length > 0) return { items: found };
    }
    return undefined;
  }

  convertCandidate(candidate: Candidate, query: FieldQuery): FoundValue | undefined {
    const value = convertValue(candidate, query, this.context);
    return value === undefined ? undefined : toFoundValue(value, candidate);
  }

  #resolveObject(field: Field, scope: Scope, options: QueryOptions): FoundValue | undefined {
    const properties = new Map<string, FoundValue>();
    for (const child of field.properties ?? []) {
      const found = this.resolveField(child, scope, options);
      if (found) properties.set(child.name, found);
    }
    return properties.size > 0 ? { properties } : undefined;
  }

  /** Takes the best-scored value. If another value has the same score, the page is ambiguous and there is none. */
  #resolveScalar(ownQuery: FieldQuery, scope: Scope): FoundValue | undefined {
    for (const query of [ownQuery, ...ownQuery.fallbacks]) {
      const candidates = scope.findValues(query).filter(({ score }) => score >= MIN_SCORE);
      const byValue = new Map<Scalar, Candidate[]>();
      for (const candidate of candidates.sort((a, b) => b.score - a.score)) {
        const value = convertValue(candidate, query, this.context);
        if (value !== undefined) byValue.getOrInsert(value, []).push(candidate);
      }
      const [best, second] = Array.from(byValue, ([value, supporters]) => {
        const candidate = supporters[0] as Candidate;
        const sourceCount = new Set(supporters.map(({ source }) => source)).size;
        // Markup states a value exactly, so it is the evidence for one that the page confirms.
        const cited = supporters.find(({ isMachineReadable }) => isMachineReadable) ?? candidate;
        return { value, candidate: cited, score: candidate.score + AGREEMENT_BONUS * Math.min(sourceCount - 1, 1) };
      }).sort((a, b) => b.score - a.score);
      if (best)
        return second && best.score - second.score < 0.005 ? undefined : toFoundValue(best.value, best.candidate);
    }
    return undefined;
  }

  /** Takes the set whose sample fills the most fields. */
  #resolveRecords(item: Field, sets: RecordSet[]): FoundValue | undefined {
    const resolveRecord = (scope: Scope) => this.#resolveObject(item, scope, { subject: item.name });
    const fieldCount = item.properties?.length ?? 1;
    let best: { scopes: Scope[]; score: number; template?: string } | undefined;
    for (const { scopes, weight, template } of sets.sort((a, b) => b.weight - a.weight)) {
      const sizeFactor = scopes.length > 2 ? 1 + 0.04 * Math.log2(scopes.length) : 0.95;
      if (scopes.length === 0 || weight * sizeFactor <= (best?.score ?? 0)) continue;
      const step = Math.ceil(scopes.length / SAMPLE_SIZE);
      const counts = scopes
        .filter((_, i) => i % step === 0)
        .map((scope) => resolveRecord(scope)?.properties?.size ?? 0);
      const fill = counts.reduce((sum, count) => sum + count) / counts.length / fieldCount;
      // Any list has names and links, so those alone do not identify one in a schema of many fields.
      const minFill = SECONDARY_LIST.test(item.name) ? (weight < NAMED_WEIGHT ? 0.7 : 0.45) : 0.3;
      const score = fill > minFill ? weight * sizeFactor * (0.4 + 0.6 * fill) : 0;
      if (score > (best?.score ?? 0)) best = { scopes, score, template };
    }
    if (best?.template) this.recordTemplates.add(best.template);
    const items = best?.scopes.flatMap((scope) => {
      const record = resolveRecord(scope);
      if (record && this.context.recordTemplates) record.recordText = scope.getText?.();
      return record ?? [];
    });
    return items?.length ? { items } : undefined;
  }
}

function toFoundValue(value: Scalar, { source, text, element }: Candidate): FoundValue {
  const page = findPageNumber(element);
  return { value, evidence: { source, text, selector: getCssPath(element), ...(page && { page }) } };
}

export function findPageNumber(element: Candidate["element"]): number | undefined {
  const parent = getParent(element);
  const page = parent?.tagName === "body" ? getAttribute(element, PAGE_ATTRIBUTE) : undefined;
  return page ? Number(page) : parent && findPageNumber(parent);
}
