import { type Concept, LEXICON } from "./lexicon.js";

/** A set of concepts, as one bit for each key of `LEXICON`. */
export type ConceptMask = number;

export interface Term {
  text: string;
  concept: ConceptMask;
}

const CONCEPTS = Object.keys(LEXICON) as Concept[];
const SPACE = 0x20;
/** From Arabic onwards, scripts attach prefixes to words or have no spaces, so a term may start anywhere. */
const FIRST_UNSEGMENTED_CODE = 0x590;

/** Spaces, punctuation, symbols and emoji. Ranges compile far faster than Unicode property classes. */
const NON_WORD_RUN = /[^\da-z\xdf-\xf6\xf8-\u060b\u0620-\u0963\u0966-\u1fff\u3005-\u3007\u3040-\ud7ff]+/g;

export const getConceptMask = (...concepts: Concept[]): ConceptMask =>
  concepts.reduce((mask, concept) => mask | (1 << CONCEPTS.indexOf(concept)), 0);

/** Lower-cases `text`, drops diacritics, and reduces all else that is not part of a word to single spaces. */
export function foldText(text: string): string {
  const lowerCase = text.toLowerCase();
  if (!/[^ -~]/.test(lowerCase)) return lowerCase.replace(/[^a-z\d]+/g, " ");
  return lowerCase
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|[\u064b-\u065f]/g, "")
    .replace(NON_WORD_RUN, " ");
}

const getPrefixKey = (text: string, index: number) => (text.charCodeAt(index) << 14) ^ text.charCodeAt(index + 1);

let termsByPrefix: Map<number, Term[]> | undefined;

function indexTerms(): Map<number, Term[]> {
  const terms = CONCEPTS.flatMap((name) => {
    const concept = getConceptMask(name);
    return LEXICON[name].flatMap((group) => group.split("|")).map((term) => ({ text: foldText(term), concept }));
  });
  return Map.groupBy(terms, ({ text }) => getPrefixKey(text, 0));
}

/** The terms of the lexicon that occur in `text`. A prefix index is far faster than one regular expression per concept. */
export function findTerms(text: string): Term[] {
  termsByPrefix ??= indexTerms();
  // With a template literal, V8's optimizer repeats the concatenation at every `charCodeAt`.
  const folded = ["", foldText(text), ""].join(" ");
  const found: Term[] = [];
  for (let i = 1; i < folded.length - 1; i++) {
    const previous = folded.charCodeAt(i - 1);
    if (previous !== SPACE && Math.max(previous, folded.charCodeAt(i)) < FIRST_UNSEGMENTED_CODE) continue;
    const candidates = termsByPrefix.get(getPrefixKey(folded, i));
    if (candidates) for (const term of candidates) if (folded.startsWith(term.text, i)) found.push(term);
  }
  return found;
}

export const combineConcepts = (terms: readonly Term[]): ConceptMask =>
  terms.reduce((mask, { concept }) => mask | concept, 0);
