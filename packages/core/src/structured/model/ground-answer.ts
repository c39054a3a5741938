import { isObject } from "../../html/json-ld.js";
import { collapseWhitespace } from "../../html/tree.js";
import type { FoundValue, PageData, SourceText } from "../found-value.js";
import { FieldQuery } from "../matching/query.js";
import { splitTerms } from "../matching/terms.js";
import { appendPointer, type Field, type Scalar, satisfiesField } from "../schema/field.js";
import { type ConversionContext, convertValue } from "../values/convert-value.js";
import { PageLocale } from "../values/locale.js";
import { findQuantities } from "../values/quantity.js";

const MAX_ITEMS = 1000;
/** How many texts may separate the values of one record. */
const MAX_RECORD_SPAN = 12;

/** Keeps the values of a model's answer that the page has. */
export class AnswerGrounder {
  readonly droppedPointers: string[] = [];
  readonly #texts: (SourceText & { url?: string })[];
  readonly #context: ConversionContext;
  readonly #indexes = new Map<FoundValue, number>();

  constructor(pages: readonly PageData[]) {
    this.#texts = pages.flatMap(({ texts = [], url }) =>
      pages.length > 1 ? texts.map((text) => ({ ...text, url })) : texts,
    );
    const getText = () => this.#texts.map(({ text }) => text).join(" | ");
    this.#context = {
      locale: new PageLocale(pages[0]?.language || undefined, undefined, getText),
      baseUrl: pages[0]?.url,
    };
  }

  /** `found`, completed from `answer`. `anchor` is the index of a text in the same record. */
  mergeAnswer(
    field: Field,
    found: FoundValue | undefined,
    answer: unknown,
    pointer: string,
    anchor?: number,
  ): FoundValue | undefined {
    if (answer == null || found?.evidence) return found;
    if (field.properties) {
      const properties = new Map(found?.properties);
      for (const child of field.properties) {
        const value = isObject(answer) && Object.hasOwn(answer, child.name) ? answer[child.name] : undefined;
        const merged = this.mergeAnswer(
          child,
          properties.get(child.name),
          value,
          appendPointer(pointer, child.name),
          anchor,
        );
        if (merged) properties.set(child.name, merged);
      }
      return properties.size > 0 ? { properties } : undefined;
    }
    if (field.items)
      return Array.isArray(answer) ? this.#mergeItems(field.items, found, answer.slice(0, MAX_ITEMS), pointer) : found;
    const grounded = typeof answer === "object" ? undefined : this.#groundValue(field, answer as Scalar, anchor);
    if (!grounded) this.droppedPointers.push(pointer);
    return grounded;
  }

  #mergeItems(item: Field, found: FoundValue | undefined, answers: unknown[], pointer: string): FoundValue | undefined {
    const key = item.properties?.find(({ type }) => type === "string");
    const getKey = (answer: unknown) => key && Object(answer)[key.name];
    const mergeItem = (existing: FoundValue | undefined, answer: unknown, index: number) => {
      const name = key && getKey(answer) != null ? this.#groundValue(key, getKey(answer)) : undefined;
      if (key && !name) {
        if (answer !== undefined) this.droppedPointers.push(appendPointer(pointer, index));
        return existing;
      }
      return this.mergeAnswer(item, existing, answer, appendPointer(pointer, index), name && this.#indexes.get(name));
    };
    const answersByKey = new Map(answers.map((answer) => [getKey(answer), answer]));
    const items = found?.items
      ? found.items.map((existing, i) =>
          mergeItem(existing, key && answersByKey.get(existing.properties?.get(key.name)?.value), i),
        )
      : answers.map((answer, i) => mergeItem(undefined, answer, i));
    const present = items.filter((value) => value !== undefined);
    return present.length > 0 ? { items: present } : undefined;
  }

  #groundValue(field: Field, answer: Scalar, anchor?: number): FoundValue | undefined {
    const query = new FieldQuery(field);
    const value =
      typeof answer === (field.type === "integer" ? "number" : field.type) && !field.format
        ? answer
        : convertValue({ text: String(answer), isMachineReadable: true }, query, this.#context);
    if (value === undefined || value === "" || !satisfiesField(field, value)) return undefined;
    const terms = new Set(query.phrases.flatMap(({ core }) => core));
    const countTerms = (index: number) =>
      splitTerms(this.#texts[index]?.text ?? "").filter((term) => terms.has(term)).length;
    const literal =
      typeof value === "string"
        ? new RegExp(
            String.raw`(?<![\p{Script=Latin}\d])${RegExp.escape(collapseWhitespace(value))}(?![\p{Script=Latin}\d])`,
            "iu",
          )
        : undefined;
    const [start, end] =
      anchor === undefined ? [0, this.#texts.length] : [Math.max(0, anchor - 3), anchor + MAX_RECORD_SPAN];
    const matches = this.#texts.slice(start, end).flatMap(({ text }, offset) => {
      const index = start + offset;
      const isStated = () =>
        literal?.test(text) ||
        (typeof value === "number" &&
          text.length < 5000 &&
          findQuantities(text, this.#context.locale).some(({ amount }) => amount === value)) ||
        convertValue(
          { text: typeof value === "boolean" ? text.replace(/^[^:]*:\s*/, "") : text },
          query,
          this.#context,
        ) === value;
      if (!isStated()) return [];
      const relevance = 2 * countTerms(index) + countTerms(index - 1);
      // "Yes" occurs anywhere, so it counts only beside the field's name.
      if (typeof value === "boolean" && relevance === 0 && query.concept !== "availability") return [];
      return { index, rank: anchor === undefined ? relevance : index < anchor ? -100 : anchor - index };
    });
    const [best] = matches.sort((a, b) => b.rank - a.rank);
    if (!best) return undefined;
    const { text, selector, page, url } = this.#texts[best.index] as SourceText & { url?: string };
    // The page's own spelling replaces the model's.
    const written = (!field.enum && literal?.exec(text)?.[0]) || value;
    const found: FoundValue = {
      value: satisfiesField(field, written) ? written : value,
      evidence: { source: "model", text, selector, ...(page && { page }), ...(url && { url }) },
    };
    this.#indexes.set(found, best.index);
    return found;
  }
}
