/** A possible value of a field, with the names of the features that all its occurrences on the page have. */
export interface Candidate {
  value: string;
  features: string[];
}

/** The weight of each feature, as `npm run train:metadata` fits them. */
export type FeatureWeights = Readonly<Record<string, number>>;

/** A feature's name, or a falsy value if the candidate lacks it. */
export type OptionalFeature = string | false | 0 | undefined;

/** A value near the headline with this score ends the search. */
const CONFIDENT_SCORE = 1;
/** Below 0, since training counts a missing label as no value, although many such pages have one. */
const MIN_SCORE = -0.6;

/** Merges the occurrences of each value. The first occurrence gives the spelling. */
export class CandidateSet {
  private readonly byKey = new Map<string, Candidate>();

  add(key: string, value: string, features: readonly OptionalFeature[]): void {
    let candidate = this.byKey.get(key);
    if (!candidate) {
      candidate = { value, features: [] };
      this.byKey.set(key, candidate);
    }
    for (const feature of features) {
      if (feature && !candidate.features.includes(feature)) candidate.features.push(feature);
    }
  }

  has(key: string): boolean {
    return this.byKey.has(key);
  }

  toArray(): Candidate[] {
    return [...this.byKey.values()];
  }
}

/** The value with the highest sum of weights, if that exceeds `minScore`. A score is the log odds against no value. */
export function selectValue(
  candidates: readonly Candidate[],
  weights: FeatureWeights,
  minScore = Number.NEGATIVE_INFINITY,
): string | undefined {
  let bestValue: string | undefined;
  let bestScore = minScore;
  for (const { value, features } of candidates) {
    let score = 0;
    for (const feature of features) score += weights[feature] ?? 0;
    if (score > bestScore) [bestValue, bestScore] = [value, score];
  }
  return bestValue;
}

/** A source of candidates that can widen its search of the visible text. */
interface RunCollector {
  readonly candidates: CandidateSet;
  addHeadlineRuns(): void;
  addDistantRuns(): void;
}

/**
 * Searches near the headline, then farther away if no value there is confident. If `isDeclared`, the page has a value, so
 * the best candidate is returned whatever its score.
 */
export function searchValue(collector: RunCollector, weights: FeatureWeights, isDeclared: boolean): string | undefined {
  const { candidates } = collector;
  collector.addHeadlineRuns();
  if (isDeclared) return selectValue(candidates.toArray(), weights);
  const value = selectValue(candidates.toArray(), weights, CONFIDENT_SCORE);
  if (value) return value;
  collector.addDistantRuns();
  return selectValue(candidates.toArray(), weights, MIN_SCORE);
}
