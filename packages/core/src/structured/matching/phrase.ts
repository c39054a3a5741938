import { findUnit, type Unit } from "../values/units.js";
import { type ConceptName, findConcept } from "./concepts.js";
import { removeFillers, splitTerms, toTermKey } from "./terms.js";

/** A field name, a key or a label, prepared for comparison. */
export interface Phrase {
  terms: string[];
  key: string;
  /** `terms` without fillers, a unit and parenthesized remarks. */
  core: string[];
  coreKey: string;
  concept: ConceptName | undefined;
  /** The unit that it states, as in `weightKg` or "Weight (kg)". */
  unit: Unit | undefined;
}

const REMARK = /[([]([^()[\]]*)[)\]]/g;
/** Longer than any unit's name. It bounds the search for the last word, which is quadratic in a word's length. */
const MAX_UNIT_LENGTH = 32;

export function parsePhrase(text: string): Phrase {
  const terms = splitTerms(text);
  const remark = text.matchAll(REMARK).next().value?.[1];
  const mainTerms = remark === undefined ? terms : splitTerms(text.replace(REMARK, " "));
  // The last word as written: the canonical "min" also stands for "minimum".
  const lastWord = /(?:[A-Z]?[a-z]+|[A-Z]+|%|[$€£])$/.exec(text.trim().slice(-MAX_UNIT_LENGTH))?.[0] ?? "";
  const trailingUnit =
    mainTerms.length > 1 && !/^(?:min|in|month|year)$/i.test(lastWord) ? findUnit(lastWord) : undefined;
  const isRate = trailingUnit && mainTerms.at(-2) === "per";
  const namingTerms = trailingUnit && !isRate && /\w/.test(lastWord) ? mainTerms.slice(0, -1) : mainTerms;
  const core = removeFillers(namingTerms);
  const [key, coreKey] = [toTermKey(terms), toTermKey(core)];
  const concept = findConcept(key) ?? findConcept(toTermKey(namingTerms)) ?? findCoreConcept(namingTerms, coreKey);
  return { terms, key, core, coreKey, concept, unit: (isRate ? undefined : trailingUnit) ?? findUnit(remark ?? "") };
}

/** A count of things is not the things: `ingredientCount` must not match a list of ingredients. */
function findCoreConcept(terms: readonly string[], coreKey: string): ConceptName | undefined {
  const concept = findConcept(coreKey);
  const isCount = terms.includes("count") || terms.includes("number");
  return isCount && concept !== "servings" && concept !== "reviewCount" && concept !== "calories" ? undefined : concept;
}
