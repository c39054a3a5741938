import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { Evidence, FoundValue, PageData } from "./found-value.js";
import { appendPointer, type Field } from "./schema/field.js";

export interface AssembledData {
  data: unknown;
  evidence: Record<string, Evidence>;
  /** The pointer of each field that has no value. */
  missing: string[];
  /** Those of `missing` that are required. */
  unsatisfied: string[];
}

const serializeValues = ({ value, properties, items }: FoundValue): unknown =>
  value ??
  (properties ? Array.from(properties, ([key, child]) => [key, serializeValues(child)]) : items?.map(serializeValues));
const getValueKey = (found: FoundValue) => JSON.stringify(serializeValues(found));

/** The first page's scalars win. Arrays are concatenated, without the items that a later page repeats. */
export function mergeFoundValues(first: FoundValue | undefined, later: FoundValue | undefined): FoundValue | undefined {
  if (first?.items && later?.items) {
    const getKey = (item: FoundValue) => item.recordText ?? getValueKey(item);
    const keys = new Set(first.items.map(getKey));
    return { items: first.items.concat(later.items.filter((item) => !keys.has(getKey(item)))) };
  }
  if (!first?.properties || !later?.properties) return first ?? later;
  const properties = new Map(first.properties);
  for (const [key, child] of later.properties)
    properties.set(key, mergeFoundValues(properties.get(key), child) as FoundValue);
  return { properties };
}

export function mergePages(pages: readonly PageData[]): FoundValue | undefined {
  const addUrl = ({ evidence, properties, items }: FoundValue, url: string) => {
    if (evidence) evidence.url = url;
    for (const child of properties?.values() ?? items ?? []) addUrl(child, url);
  };
  if (pages.length > 1) for (const { found, url } of pages) if (found && url) addUrl(found, url);
  return pages.map(({ found }) => found).reduce(mergeFoundValues, undefined);
}

/** Builds the data for `root`. The values at `rejectedPointers` count as missing. */
export function assembleData(
  root: Field,
  rootValue: FoundValue | undefined,
  rejectedPointers: ReadonlySet<string> = new Set(),
): AssembledData {
  const evidence: [string, Evidence][] = [];
  const [missing, unsatisfied]: [string[], string[]] = [[], []];
  const buildValue = (field: Field, input: FoundValue | undefined, pointer: string, isInRecord: boolean): unknown => {
    const found = rejectedPointers.has(pointer) && pointer ? undefined : input;
    const isRequired = field.isRequired && !field.isNullable;
    const marks = [evidence.length, missing.length, unsatisfied.length] as const;
    let value: unknown;
    if (field.type === "object" && (found || isRequired)) {
      const entries = (field.properties ?? []).map((child) => [
        child.name,
        buildValue(child, found?.properties?.get(child.name), appendPointer(pointer, child.name), isInRecord),
      ]);
      value = Object.fromEntries(entries.filter(([, child]) => child !== undefined));
      // An optional object that lacks a required property is absent as a whole.
      if (isRequired || unsatisfied.length === marks[2]) return value;
      [evidence.length, missing.length, unsatisfied.length] = marks;
    } else if (found?.properties) {
      return Object.fromEntries(
        Array.from(found.properties, ([key, child]) => [
          key,
          buildValue(field.items as Field, child, appendPointer(pointer, key), true),
        ]),
      );
    } else if (found?.items && found.items.length >= (field.minItems ?? 0)) {
      const items = field.uniqueItems
        ? [...new Map(found.items.map((item) => [getValueKey(item), item])).values()]
        : found.items;
      const itemField = { ...(field.items as Field), isRequired: true };
      if (items.length >= (field.minItems ?? 0))
        return items
          .slice(0, field.maxItems)
          .map((item, i) => buildValue(itemField, item, appendPointer(pointer, i), true));
    } else if (found?.evidence) {
      evidence.push([pointer, found.evidence]);
      return field.isDate ? new Date(found.value as string) : found.value;
    }
    missing.push(pointer);
    // Among many records, one without tags has none.
    if (isRequired && isInRecord && field.type === "array" && !field.minItems) return [];
    if (isRequired) unsatisfied.push(pointer);
    return field.isRequired && field.isNullable ? null : undefined;
  };
  const data = buildValue(root, rootValue, "", false);
  return { data, evidence: Object.fromEntries(evidence), missing, unsatisfied };
}

/** Assembles the data, and yields it for validation by a Standard Schema. A value that fails counts as missing. */
export function* assembleValidData(
  root: Field,
  found: FoundValue | undefined,
): Generator<unknown, AssembledData, StandardSchemaV1.Result<unknown>> {
  let assembled = assembleData(root, found);
  for (let attempt = 0; assembled.unsatisfied.length === 0; attempt++) {
    const result = yield assembled.data;
    if (!result.issues) return { ...assembled, data: result.value };
    const pointers = result.issues.map(({ path = [] }) =>
      path.reduce<string>(
        (pointer, step) => appendPointer(pointer, String(typeof step === "object" ? step.key : step)),
        "",
      ),
    );
    if (attempt > 0) return { ...assembled, unsatisfied: [...new Set(pointers)] };
    assembled = assembleData(root, found, new Set(pointers));
  }
  return assembled;
}
