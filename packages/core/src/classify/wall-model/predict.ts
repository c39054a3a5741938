import type { Features } from "./feature-values.js";
import type { FeaturesByKind } from "./features.js";
import type { WallKind } from "./kinds.js";

/** For each kind, the weight of each feature in the log-odds of that kind against content. */
export type WallWeights = Partial<Record<WallKind, Record<string, number>>>;

export interface WallPrediction {
  /** The likeliest kind of wall. */
  kind: WallKind;
  /** The probability that the page is a wall of any kind. */
  probability: number;
  /** What each feature adds to the log-odds of `kind`. */
  contributions: Record<string, number>;
}

/** The probability from which a page is a wall. It is under 0.5, since citing a wall is worse than rejecting a page. */
export const WALL_THRESHOLD = 0.35;
/** With these odds, a kind that says what the wall is takes precedence over `bare_notice`. */
const MIN_SPECIFIC_ODDS = 0.3;

/**
 * Multinomial logistic regression, with content as the reference class. The response evidence is added to the log-odds of
 * every kind. Returns undefined if the page has no evidence of any kind.
 */
export function predictWall(
  featuresByKind: FeaturesByKind,
  weights: WallWeights,
  getResponseEvidence: () => Features = () => ({}),
): WallPrediction | undefined {
  const entries = (Object.entries(featuresByKind) as [WallKind, Features][]).filter(([kind]) => weights[kind]);
  const responseEvidence = entries.length > 0 ? getResponseEvidence() : {};
  const candidates = entries.map(([kind, features]) => {
    const contributions = { ...responseEvidence };
    for (const name in features) contributions[name] = (features[name] as number) * (weights[kind]?.[name] ?? 0);
    return { kind, contributions, odds: Math.exp(Object.values(contributions).reduce((sum, value) => sum + value)) };
  });
  const [first, second] = candidates.sort((a, b) => b.odds - a.odds);
  const best = first?.kind === "bare_notice" && second && second.odds >= MIN_SPECIFIC_ODDS ? second : first;
  const totalOdds = candidates.reduce((sum, { odds }) => sum + odds, 0);
  return best && { kind: best.kind, probability: totalOdds / (1 + totalOdds), contributions: best.contributions };
}
