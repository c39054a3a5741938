import type { FeaturesByKind } from "../../packages/core/src/classify/wall-model/features.js";
import type { WallKind } from "../../packages/core/src/classify/wall-model/kinds.js";
import type { WallWeights } from "../../packages/core/src/classify/wall-model/predict.js";

export interface TrainingRow {
  features: FeaturesByKind;
  /** The kinds that count as correct; empty for content. */
  kinds: readonly WallKind[];
  isScrambled?: boolean;
  weight: number;
}

const STEP_COUNT = 200;
const LEARNING_RATE = 0.2;
/** L2 penalties. A kind's weight is a shared weight plus its own, so a kind with few samples borrows from the others. */
const SHARED_PENALTY = 0.5;
const KIND_PENALTY = 1;
/** The weight, for `bare_notice`, of a wall whose words are intact. Most of those are found by their own kind. */
const BARE_NOTICE_SHARE = 0.2;
const PROMPT_KINDS = /_(?:prompt|form)$/;
/** Features that may only count towards content. All others, but for the bias, may only count towards a wall. */
const CONTENT_FEATURES =
  /^(?:prose|unrelated|article|linkText|internalLinks|headings|images|otherFields|textArea|codeBlock|inlineCode|date|fragment|passwordOnlyOutsideMain|noAuthenticationContext|noDomainAsSubject|linesWithNumbers|anchors|subscriptionForm|plainMarkup)/;

/** A weight, with its gradient and Adam's moments. */
class Parameter {
  value = 0;
  gradient = 0;
  mean = 0;
  variance = 0;
}

/** Fits multinomial logistic regression by projected full-batch Adam. Fixed signs keep it from learning accidents of the data. */
export function fitWallModel(rows: readonly TrainingRow[]): WallWeights {
  const shared = new Map<string, Parameter>();
  const byKind = new Map<string, { kind: WallKind; name: string; index: number; base: Parameter; own: Parameter }>();
  const compiledRows = rows.flatMap(splitRow).map(({ features, kinds, weight }) => ({
    weight,
    isContent: kinds.length === 0,
    candidates: Object.entries(features).map(([key, values]) => {
      const kind = key as WallKind;
      const inputs = Object.entries(values).filter(([, value]) => value !== 0);
      const indexes = inputs.map(
        ([name]) =>
          byKind.getOrInsertComputed(`${kind} ${name}`, () => ({
            kind,
            name,
            index: byKind.size,
            base: shared.getOrInsertComputed(name, () => new Parameter()),
            own: new Parameter(),
          })).index,
      );
      return {
        indexes: Int32Array.from(indexes),
        values: Float32Array.from(inputs, ([, value]) => value),
        isCorrect: kinds.includes(kind),
        odds: 0,
      };
    }),
  }));

  for (let step = 1; step <= STEP_COUNT; step++) {
    const sums = Float64Array.from(byKind.values(), ({ base, own }) => base.value + own.value);
    const gradients = new Float64Array(sums.length);
    for (const { candidates, weight, isContent } of compiledRows) {
      let totalOdds = 1;
      let correctOdds = isContent ? 1 : 0;
      for (const candidate of candidates) {
        let score = 0;
        const { indexes, values } = candidate;
        for (let i = 0; i < indexes.length; i++)
          score += (values[i] as number) * (sums[indexes[i] as number] as number);
        candidate.odds = Math.exp(score);
        totalOdds += candidate.odds;
        if (candidate.isCorrect) correctOdds += candidate.odds;
      }
      // The page has no evidence of its kind, so no weight can change the result.
      if (correctOdds === 0) continue;
      for (const { indexes, values, odds, isCorrect } of candidates) {
        const error = weight * (odds / totalOdds - (isCorrect ? odds / correctOdds : 0));
        for (let i = 0; i < indexes.length; i++) {
          const index = indexes[i] as number;
          gradients[index] = (gradients[index] as number) + error * (values[i] as number);
        }
      }
    }
    for (const { index, base, own } of byKind.values()) {
      own.gradient = gradients[index] as number;
      base.gradient += own.gradient;
    }
    for (const [name, base] of shared) updateParameter(base, name === "bias" ? 0 : SHARED_PENALTY, step);
    for (const { name, base, own } of byKind.values()) {
      updateParameter(own, name === "bias" ? 0.05 : KIND_PENALTY, step);
      const sign = name === "bias" ? 0 : CONTENT_FEATURES.test(name) ? -1 : 1;
      if (sign * base.value < 0) base.value = 0;
      if (sign * (base.value + own.value) < 0) own.value = -base.value;
    }
  }

  const weights: WallWeights = {};
  for (const { kind, name, base, own } of byKind.values()) {
    const value = Number((base.value + own.value).toFixed(2));
    if (value !== 0) weights[kind] = { ...weights[kind], [name]: value };
  }
  return weights;
}

/**
 * A wall teaches its own kind and `bare_notice` in separate rows. In one row, whichever fitted better would take all the
 * probability, and the other would learn nothing.
 */
function splitRow(row: TrainingRow): TrainingRow[] {
  const { bare_notice, ...specific } = row.features;
  if (row.kinds.length === 0 || !bare_notice) return [row];
  const rows = [{ ...row, features: specific }];
  if (row.kinds.some((kind) => PROMPT_KINDS.test(kind))) return rows;
  const weight = row.weight * (row.isScrambled ? 1 : BARE_NOTICE_SHARE);
  return [...rows, { features: { bare_notice }, kinds: ["bare_notice"], weight }];
}

function updateParameter(parameter: Parameter, penalty: number, step: number): void {
  const gradient = parameter.gradient + penalty * parameter.value;
  parameter.gradient = 0;
  parameter.mean += 0.1 * (gradient - parameter.mean);
  parameter.variance += 0.01 * (gradient * gradient - parameter.variance);
  const deviation = Math.sqrt(parameter.variance / (1 - 0.99 ** step)) + 1e-8;
  parameter.value -= (LEARNING_RATE * (1 - step / STEP_COUNT) * parameter.mean) / deviation;
}
