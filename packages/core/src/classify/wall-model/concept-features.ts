import { sumProse } from "../../html/text-regions.js";
import { type ConceptMask, foldText } from "./concepts.js";
import { type Features, scaleCount, toFlag } from "./feature-values.js";
import type { MatchedText, PageText } from "./page-text.js";

export interface KindMasks {
  primary: ConceptMask;
  /** The primary and the secondary concepts. */
  related: ConceptMask;
  secondary: { name: string; mask: ConceptMask }[];
}

/** In characters. A page this short may consist of nothing but terms, such as "It works". */
const MAX_PHRASE_SIZE = 80;

/** Where the concepts of one kind of wall occur, and how much of the text has none of them. */
export function computeConceptFeatures(
  { headlines, lines }: PageText,
  { primary, related, secondary }: KindMasks,
  controlConcepts: ConceptMask,
): Features {
  const proseLines = lines.filter(({ line }) => line.prose > 0);
  const texts = [...headlines, ...lines];
  const concepts = texts.reduce((mask, text) => mask | text.concepts, controlConcepts);
  const terms = new Set([...headlines, ...proseLines].flatMap((text) => text.terms));
  const countTerms = (mask: ConceptMask) => [...terms].filter(({ concept }) => concept & mask).length;
  const unrelatedLines = proseLines.filter((text) => !(text.concepts & related)).map(({ line }) => line);
  const mainHeadings = proseLines.filter(({ line }) => line.level === 1);
  const bodyLines = proseLines.filter(({ line }) => line.level === 0);
  const openingSentence = proseLines.find(({ line }) => line.level === 0 && line.prose > 30);
  const matchedHeadings = mainHeadings.filter((text) => text.concepts & primary);
  const uncoveredLengths = matchedHeadings.map(
    (text) => (1 - measureCoverage(text, primary, related)) * text.line.prose,
  );
  const hasUnrelatedHeading = mainHeadings.length > 0 && !mainHeadings.some((text) => text.concepts & related);
  const totalProse = sumProse(proseLines.map(({ line }) => line));
  const primaryTexts = [...headlines, ...proseLines].filter((text) => text.concepts & primary);
  const countSecondary = (mask: ConceptMask) => secondary.filter((concept) => concept.mask & mask).length;
  const mentions = Object.fromEntries(secondary.map(({ name, mask }) => [name, toFlag(concepts & mask)]));
  // A kind without a primary concept is for unknown wording, in which unrelated text is no evidence.
  if (primary === 0) return mentions;
  return {
    headlineCoverage: Math.max(0, ...headlines.map((headline) => measureCoverage(headline, primary, related))),
    textCoverage:
      proseLines.length > 0 && totalProse < MAX_PHRASE_SIZE
        ? Math.min(...proseLines.map((text) => measureCoverage(text, primary, related)))
        : 0,
    termInOpening: toFlag(proseLines.slice(0, 3).some((text) => text.concepts & primary)),
    primaryTerms: scaleCount(Math.min(countTerms(primary), 4), 3),
    relatedTerms: scaleCount(Math.min(countTerms(related), 12), 8),
    termDensity: Math.min(1, (30 * countTerms(related)) / (totalProse + 60)),
    conceptsInOneLine: Math.max(0, ...primaryTexts.map((text) => countSecondary(text.concepts))) / secondary.length,
    unrelatedProse: scaleCount(sumProse(unrelatedLines), 500, 50),
    unrelatedSentences: scaleCount(unrelatedLines.filter(({ prose }) => prose > 45).length, 3),
    unrelatedShare: sumProse(unrelatedLines) / (totalProse + 60),
    unrelatedBody: toFlag(bodyLines.length > 0 && !bodyLines.some((text) => text.concepts & related)),
    unrelatedOpening: toFlag(openingSentence && !(openingSentence.concepts & related)),
    // An article has text under its headline.
    unrelatedHeadlineWords: Math.min(
      1,
      Math.min(...uncoveredLengths, matchedHeadings.length > 0 && bodyLines.length > 0 ? 40 : 0) / 40,
    ),
    // A heading of one or two words is often only the operator's name.
    [mainHeadings.some(({ line }) => line.prose > 15) ? "unrelatedHeading" : "unrelatedShortHeading"]:
      toFlag(hasUnrelatedHeading),
    secondaryConcepts: (countSecondary(concepts) / secondary.length) ** 2,
    ...mentions,
  };
}

/** The share of a headline that related terms make up: 1 for "Access denied", little for a news headline that has the words. */
function measureCoverage({ text, terms, concepts }: MatchedText, primary: ConceptMask, related: ConceptMask): number {
  if (!(concepts & primary)) return 0;
  const length = terms.reduce((sum, term) => sum + (term.concept & related ? term.text.length + 1 : 0), 0);
  return Math.min(1, length / foldText(text).length);
}
