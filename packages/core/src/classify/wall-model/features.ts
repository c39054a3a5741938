import type { Page } from "../../html/page.js";
import { isCandidate } from "./candidate.js";
import { computeConceptFeatures } from "./concept-features.js";
import { combineConcepts, findTerms, getConceptMask } from "./concepts.js";
import { type Features, toFlag } from "./feature-values.js";
import { computeKindFeatures } from "./kind-features.js";
import { WALL_KINDS, type WallKind } from "./kinds.js";
import { NGRAM_CLASSES, type NgramWeights, scoreNgrams } from "./ngram-model.js";
import { computeNoticeFeatures } from "./notice-features.js";
import { computePageFeatures } from "./page-features.js";
import { getMessageText, matchPageText } from "./page-text.js";
import { isFragment, PageStructure } from "./structure.js";

/** The features of each kind of wall for which the page has some evidence. */
export type FeaturesByKind = Partial<Record<WallKind, Features>>;

/** The n-gram score from which a page is a candidate without any term of the lexicon. */
const MIN_NGRAM_SCORE = 2.5;
/** Unknown text scores up to this much, through hash collisions. */
const NGRAM_NOISE = 0.8;
const TYPICAL_NGRAM_SCORE = 3;
const ACCEPT = getConceptMask("accept");
const LOGIN = getConceptMask("login");
const LOGIN_DEMAND = getConceptMask("loginDemand");

const KINDS = Object.entries(WALL_KINDS).map(([kind, { primary, secondary, ngramClasses }]) => ({
  kind: kind as WallKind,
  primary: getConceptMask(...primary),
  related: getConceptMask(...primary, ...secondary),
  secondary: secondary.map((name) => ({ name: `mentions:${name}`, mask: getConceptMask(name) })),
  ngramIndexes: ngramClasses.map((name) => NGRAM_CLASSES.indexOf(name)),
}));

const scaleNgramScore = (score: number) => Math.min(2, Math.max(0, score / TYPICAL_NGRAM_SCORE));

/** Returns `{}` for a page that cannot be a wall. */
export function computeFeatures(page: Page, getNgramWeights: () => NgramWeights): FeaturesByKind {
  if (!isCandidate(page)) return {};
  const text = matchPageText(page);
  const structure = new PageStructure(page);
  const pageFeatures = computePageFeatures(page, text, structure);
  const noticeFeatures: Features = structure.hasFewLinks ? computeNoticeFeatures(page, text, structure) : {};
  const kindFeatures = computeKindFeatures(page, text, structure, noticeFeatures);
  const ngramScores = scoreNgrams(getMessageText(text), getNgramWeights());
  const buttonConcepts = combineConcepts(structure.buttonLabels.flatMap(findTerms));
  // In a larger page, attributes describe its navigation and illustrations.
  const controlConcepts =
    buttonConcepts | (page.textRegions.prose < 300 ? combineConcepts(structure.attributeLabels.flatMap(findTerms)) : 0);
  // A prompt offers a way on. Without one, "Members only" or "Cookies" is the heading of the page that was requested.
  const lacksPrompt: Partial<Record<WallKind, boolean>> = {
    code_prompt: structure.hasExampleForm,
    login_form: structure.hasExampleForm || structure.passwordFields === 0,
    login_prompt:
      structure.hasExampleForm ||
      (page.textRegions.hasPasswordField && structure.passwordFields > 0) ||
      (!structure.hasControl &&
        !Object.values(kindFeatures.login_prompt?.evidence ?? {}).includes(1) &&
        !text.lines.some(({ concepts, line }) => concepts & (line.links > 0 ? LOGIN | LOGIN_DEMAND : LOGIN_DEMAND))),
    consent_wall: !(
      buttonConcepts & ACCEPT || text.lines.some(({ concepts, line }) => concepts & ACCEPT && line.prose === 0)
    ),
  };

  const featuresByKind: FeaturesByKind = {};
  for (const definition of KINDS) {
    const { kind, primary, ngramIndexes } = definition;
    const { ngramClasses, needsTerm } = WALL_KINDS[kind];
    const ngramScore = Math.max(...ngramIndexes.map((index) => ngramScores[index] as number));
    const evidence = {
      ...kindFeatures[kind]?.evidence,
      termInHeadline: toFlag(text.headlines.some(({ concepts }) => concepts & primary)),
      termInProse: toFlag(text.lines.some(({ concepts, line }) => concepts & primary && line.prose > line.links)),
      termInControl: toFlag(controlConcepts & primary),
    };
    const hasNgramEvidence = !needsTerm && ngramScore >= MIN_NGRAM_SCORE;
    if (lacksPrompt[kind] || !(hasNgramEvidence || Object.values(evidence).includes(1))) continue;
    featuresByKind[kind] = {
      ...evidence,
      ...pageFeatures,
      // A login page is designed like any other page of its site.
      ...(ngramClasses[0] === "prompt"
        ? { plainMarkup: toFlag(noticeFeatures.plainMarkup && !isFragment(page)) }
        : noticeFeatures),
      ...kindFeatures[kind]?.context,
      ...computeConceptFeatures(text, definition, controlConcepts),
      ngramScore: scaleNgramScore(ngramScore - NGRAM_NOISE),
      unrelatedNgrams: scaleNgramScore(-ngramScore),
      proseInSiteWithoutControl: toFlag(
        !structure.hasControl && structure.internalLinks > 2 && page.textRegions.prose > 150,
      ),
    };
  }
  return featuresByKind;
}
