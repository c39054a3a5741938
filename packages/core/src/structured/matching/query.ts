import type { Field } from "../schema/field.js";
import type { Unit } from "../values/units.js";
import { type ConceptName, getConcept } from "./concepts.js";
import { type Phrase, parsePhrase } from "./phrase.js";
import { QUALIFIERS, removeFillers, splitTerms } from "./terms.js";

/** Properties that every entity has, so `author.name` must not fall back to the page's `name`. */
const IDENTITY_CONCEPTS = new Set<ConceptName | undefined>(["title", "url", "image", "description", "sku", undefined]);
const LIST_CONCEPTS = new Set<ConceptName | undefined>(["ingredients", "steps", "tags", "features", "author", "image"]);
const NEGATED_NAME = /^(?:is)?(?:soldout|outofstock|unavailable)$/;
const DATE_CONCEPTS = new Set<ConceptName | undefined>(["date", "start", "end", "published", "modified", "deadline"]);

export interface QueryOptions {
  /** The object or array that contains the field, if its scope is not already that of the parent. */
  parent?: Field;
  /** The name of the array whose item the field describes. */
  subject?: string;
  /** Replaces the field's name and description. */
  name?: string;
  bound?: "min" | "max";
}

/** What a field asks for: the phrases that name it, its concept and its unit. */
export class FieldQuery {
  readonly phrases: Phrase[];
  readonly concept: ConceptName | undefined;
  readonly unit: Unit | undefined;
  /** Which end of a range the field takes. Without it, a range has no single value. */
  readonly bound: "min" | "max" | undefined;
  /** The field is true if the product is not available. */
  readonly isNegated: boolean;
  readonly #descriptionTerms: ReadonlySet<string>;
  readonly #scores = new Map<Phrase, number>();
  #fallbacks: FieldQuery[] | undefined;

  constructor(
    readonly field: Field,
    private readonly options: QueryOptions = {},
  ) {
    this.isNegated = NEGATED_NAME.test(field.name.toLowerCase().replace(/[^a-z]/g, ""));
    this.bound = options.bound;
    const names = this.isNegated ? ["availability"] : options.name ? [options.name] : listNames(field, options);
    this.phrases = names.map(parsePhrase).filter(({ terms }) => terms.length > 0);
    this.concept = this.phrases.find(({ concept }) => concept)?.concept;
    const describedUnit = /\bin (\p{L}+)/u.exec(field.description ?? "")?.[1];
    this.unit = parsePhrase(field.name).unit ?? (describedUnit ? parsePhrase(`(${describedUnit})`).unit : undefined);
    this.#descriptionTerms = new Set(options.name ? [] : removeFillers(splitTerms(getFirstClause(field.description))));
  }

  get isDate(): boolean {
    return /^date/.test(this.field.format ?? "") || DATE_CONCEPTS.has(this.concept);
  }

  get isUrl(): boolean {
    const { field, concept, phrases } = this;
    return (
      /^ur[il]/.test(field.format ?? "") ||
      concept === "image" ||
      phrases[0]?.terms.at(-1) === "url" ||
      concept === "url"
    );
  }

  /** Queries to try if this one finds nothing: related concepts, and the range of which the field is one end. */
  get fallbacks(): FieldQuery[] {
    this.#fallbacks ??= this.options.name ? [] : this.#createFallbacks();
    return this.#fallbacks;
  }

  /** How well `label` names the field, from 0 to 1. `context` is the heading or caption that it is under. */
  scoreLabel(label: Phrase, context?: Phrase): number {
    const score = this.#scores.getOrInsertComputed(label, () =>
      Math.max(
        this.#scoreDescription(label),
        ...this.phrases.map((phrase, i) => comparePhrases(phrase, label) - 0.02 * i),
      ),
    );
    if (!context || score >= 0.85) return score;
    const isCompleted = ({ core }: Phrase) =>
      label.core.every((term) => core.includes(term)) &&
      core.every((term) => label.core.includes(term) || context.core.includes(term));
    return label.core.length > 0 && this.phrases.some(isCompleted) ? 0.85 : score;
  }

  #scoreDescription({ core, concept }: Phrase): number {
    const terms = this.#descriptionTerms;
    if (terms.size === 0 || core.length === 0 || !core.every((term) => terms.has(term))) return 0;
    if (concept && this.concept && concept !== this.concept) return 0;
    if ([...terms].some((term) => QUALIFIERS.has(term) && !core.includes(term)) && core.length < 2) return 0;
    return core.length >= 2 || terms.size <= 2 ? 0.6 + (0.15 * core.length) / terms.size : 0;
  }

  #createFallbacks(): FieldQuery[] {
    const { field, concept } = this;
    const names = getConcept(concept).fallbacks?.split(" ") ?? [];
    const queries = names.map((name) => new FieldQuery(field, { name, ...(concept === "start" && { bound: "min" }) }));
    if (concept === "end") queries.push(new FieldQuery(field, { name: "date", bound: "max" }));
    const terms = this.phrases[0]?.core ?? [];
    const bound = terms.find((term) => term === "min" || term === "max");
    const rest = terms.filter((term) => term !== bound).join(" ");
    if (bound && rest) queries.push(new FieldQuery(field, { name: rest, bound }));
    // `monthlyPrice` is the price, if that is stated per month.
    if (!concept && findBillingPeriod(field)) queries.push(new FieldQuery(field, { name: "price" }));
    return queries;
  }
}

/** The period that a price field names, as `pricePerMonth` does. */
export function findBillingPeriod({ name }: Field): "month" | "year" | undefined {
  if (!/month|year|annual/i.test(name) || !/price|cost|fee|rent|rate|usd|eur|gbp|^monthly$|^yearly$/i.test(name))
    return undefined;
  return /month/i.test(name) ? "month" : "year";
}

const getFirstClause = (description = "") =>
  description.split(/[.,;:(]| in \p{L}+$| as an? | such as | e\.g/u, 1)[0] ?? "";

/** The field's name, then what its title and description call it. */
function listNames({ name, title, description = "" }: Field, { parent, subject }: QueryOptions): string[] {
  const own = parsePhrase(name);
  const names = [name];
  if (parent?.name) {
    const { concept } = parsePhrase(parent.name);
    const isGeneric = IDENTITY_CONCEPTS.has(own.concept) && (own.concept !== undefined || concept !== undefined);
    const isWrapper =
      /^(?:product|item|article|job|event|recipe|page|data|result|details?|info|meta|metadata|book)$/i.test(
        parent.name,
      );
    const standsAlone = isWrapper || (!getConcept(concept).isParty && !isGeneric);
    names.splice(0, standsAlone ? 0 : 1, `${parent.name} ${name}`);
    if (isWrapper) names.reverse();
  }
  if (subject && own.core.length > 0) {
    // In `speakers`, `speakerName` and `speaker` are the item's name, and `speakerUrl` is its URL.
    const subjectTerms = splitTerms(subject);
    const rest = own.terms.filter((term) => !subjectTerms.includes(term));
    if (rest.length < own.terms.length) names.unshift(rest.join(" ") || "name");
  }
  // In `yearsOfExperience`, the first word is a unit.
  const measured = /^(?:years|months|days|hours)[_ ]?(?:of)?[_ ]?(?=\p{L}{4})/iu.exec(name)?.[0];
  if (measured && !parent?.name) names.push(name.slice(measured.length));
  const quoted = Array.from(description.matchAll(/["“]([^"”]{2,60})["”]/g), (match) => match[1] as string);
  const clause = getFirstClause(description);
  // "The name of the company" describes `company`, but the description of `seller.name` may be just "The name".
  const descriptions = [title ?? "", clause].filter(
    (text) => text && !(parent && parsePhrase(text).concept === own.concept),
  );
  return [...names, ...quoted, ...descriptions];
}

function comparePhrases(field: Phrase, label: Phrase): number {
  if (field.key === label.key || field.terms.join("") === label.terms.join("")) return 1;
  if (field.concept && label.concept)
    return field.concept !== label.concept ? 0 : field.coreKey === label.coreKey ? 0.95 : 0.9;
  if (field.coreKey === label.coreKey)
    return field.concept === "title" || field.concept === "sku" || LIST_CONCEPTS.has(label.concept) ? 0 : 0.9;
  // A label may be more specific than the field, unless that makes it another quantity or concept.
  if (label.concept || field.core.length === 0 || !field.core.every((term) => label.core.includes(term))) return 0;
  const extraTerms = label.core.filter((term) => !field.core.includes(term));
  if (extraTerms.length > 2 || extraTerms.some((term) => QUALIFIERS.has(term))) return 0;
  if (IDENTITY_CONCEPTS.has(field.concept) && field.concept) return 0;
  // The last word is the head of an English compound: "net weight" is a weight, and "weight capacity" is not.
  const hasSameHead = field.core.includes(label.core.at(-1) as string);
  return hasSameHead
    ? 0.75 - 0.05 * extraTerms.length
    : field.concept || extraTerms.length > 1 || !GENERIC_HEAD.test(extraTerms[0] ?? "")
      ? 0
      : 0.65;
}

/** Heads that add nothing to the word before them, as in "warranty period". */
const GENERIC_HEAD =
  /^(?:period|length|duration|size|level|rating|class|support|included|include|available|required|status|version|capacity|content|space|option)$/;
