import { FeatureTable, MAX_FEATURE_VALUE } from "../packages/core/src/select/model/feature-table.js";
import { FEATURE_COUNT } from "../packages/core/src/select/model/features.js";
import {
  compareQuad,
  type Forest,
  getBias,
  LEAF_COUNT,
  LEAF_STEP,
  sigmoid,
  TREE_DEPTH,
} from "../packages/core/src/select/model/forest.js";
import type { Example } from "./examples.js";
import { createSeededRandom } from "./random.js";

const TREE_COUNT = 480;
const LEARNING_RATE = 0.13;
const L2_PENALTY = 30;
/** The random splits that are compared for each level, and the rows that they are compared on. */
const CANDIDATE_COUNT = 8;
const SAMPLE_SIZE = 6000;
/** Pages that are labelled by snippets have few rows, and are the only ones in languages other than English. */
const SNIPPET_PAGE_WEIGHT = 3;
/** A split leaves at least this share of the weight on each side. */
const MIN_SPLIT_SHARE = 0.002;

/** Fits oblivious trees by gradient boosting with cross-entropy loss. */
export function fitForest(examples: Example[]): Forest {
  const booster = new Booster(collectRows(examples));
  const forest = {
    columns: new Uint8Array(TREE_COUNT * TREE_DEPTH),
    thresholds: new Uint8Array(TREE_COUNT * TREE_DEPTH),
    leaves: new Int8Array(TREE_COUNT * LEAF_COUNT),
  };
  for (let tree = 0; tree < TREE_COUNT; tree++) {
    booster.startTree();
    for (let level = 0; level < TREE_DEPTH; level++) {
      const { column, threshold } = booster.addLevel(level);
      forest.columns[tree * TREE_DEPTH + level] = column;
      forest.thresholds[tree * TREE_DEPTH + level] = threshold;
    }
    forest.leaves.set(booster.fitLeaves(), tree * LEAF_COUNT);
  }
  return forest;
}

interface TrainingRows {
  table: FeatureTable;
  labels: Float32Array;
  weights: Float32Array;
}

const getHost = ({ source }: Example) => new URL(source.url).host;

function collectRows(examples: Example[]): TrainingRows {
  const rowCount = examples.reduce((sum, { rows }) => sum + rows.length, 0);
  const table = new FeatureTable(rowCount, FEATURE_COUNT);
  const labels = new Float32Array(rowCount);
  const weights = new Float32Array(rowCount);
  const examplesByHost = Map.groupBy(examples, getHost);
  let row = 0;
  for (const example of examples) {
    // Pages of one host are correlated, so each is down-weighted by the square root of their count.
    const share =
      (example.source.text === undefined ? SNIPPET_PAGE_WEIGHT : 1) /
      Math.sqrt(examplesByHost.get(getHost(example))?.length ?? 1);
    const { values, stride } = example.features as FeatureTable;
    for (const { index, label, weight } of example.rows) {
      table.seekCell(row, 0);
      for (let column = 0; column < FEATURE_COUNT; column++)
        table.writeInteger(values[column * stride + index] as number);
      labels[row] = label;
      weights[row++] = 120 * share * weight;
    }
  }
  return { table, labels, weights };
}

interface Split {
  column: number;
  threshold: number;
}

/** For each column that varies, its possible splits. */
function listSplits({ table, weights }: TrainingRows): Split[][] {
  const total = weights.reduce((sum, weight) => sum + weight);
  return Array.from({ length: table.columnCount }, (_, column) => {
    const histogram = new Float64Array(MAX_FEATURE_VALUE + 1);
    weights.forEach((weight, row) => {
      const value = table.values[column * table.stride + row] as number;
      histogram[value] = (histogram[value] as number) + weight / total;
    });
    let lowerShare = 0;
    return [...histogram].flatMap((share, threshold) => {
      lowerShare += share;
      return share > 0 && Math.min(lowerShare, 1 - lowerShare) > MIN_SPLIT_SHARE ? { column, threshold } : [];
    });
  }).filter((splits) => splits.length > 0);
}

/** The first and second derivatives of the loss, for a list of rows. */
class Gradients {
  count = 0;
  readonly rows: Int32Array;
  readonly slopes: Float32Array;
  readonly curvatures: Float32Array;

  constructor(capacity: number) {
    this.rows = new Int32Array(capacity);
    this.slopes = new Float32Array(capacity);
    this.curvatures = new Float32Array(capacity);
  }

  appendRow(row: number, slope: number, curvature: number): void {
    this.rows[this.count] = row;
    this.slopes[this.count] = slope;
    this.curvatures[this.count++] = curvature;
  }
}

/** Scores by log-odds in units of `LEAF_STEP`, from `-MAX_LOG_ODDS`. `Math.exp` would take half of the training time. */
const MAX_LOG_ODDS = 16 / LEAF_STEP;
const SCORES = Float32Array.from({ length: 2 * MAX_LOG_ODDS + 1 }, (_, i) => sigmoid((i - MAX_LOG_ODDS) * LEAF_STEP));

class Booster {
  private readonly random = createSeededRandom(7919);
  private readonly splits: Split[][];
  /** In units of `LEAF_STEP`, as in inference. */
  private readonly logOdds: Int32Array;
  private readonly leafIndices: Uint8Array;
  private readonly gradients: Gradients;
  /** The rows on which splits are compared. */
  private readonly sample: Gradients;
  private readonly leafSlopes = new Float64Array(LEAF_COUNT);
  private readonly leafCurvatures = new Float64Array(LEAF_COUNT);

  constructor(private readonly rows: TrainingRows) {
    const { rowCount, stride } = rows.table;
    this.splits = listSplits(rows);
    this.logOdds = new Int32Array(rowCount);
    this.leafIndices = new Uint8Array(stride);
    this.gradients = new Gradients(rowCount);
    this.sample = new Gradients(rowCount);
  }

  /** Updates the gradients, and samples rows in proportion to them. */
  startTree(): void {
    const { gradients, sample, logOdds } = this;
    const { labels, weights } = this.rows;
    gradients.count = sample.count = 0;
    this.leafIndices.fill(0);
    let total = 0;
    for (let row = 0; row < labels.length; row++) {
      const score = SCORES[MAX_LOG_ODDS + clampMagnitude(logOdds[row] as number, MAX_LOG_ODDS)] as number;
      const slope = (weights[row] as number) * (score - (labels[row] as number));
      const curvature = (weights[row] as number) * score * (1 - score);
      gradients.appendRow(row, slope, curvature);
      total += Math.abs(slope) + curvature;
    }
    const rate = SAMPLE_SIZE / total;
    for (let row = 0, remainder = this.random(); row < labels.length; row++) {
      const slope = gradients.slopes[row] as number;
      const curvature = gradients.curvatures[row] as number;
      const probability = Math.min(1, (Math.abs(slope) + curvature) * rate);
      remainder += probability;
      if (remainder < 1) continue;
      remainder--;
      sample.appendRow(row, slope / probability, curvature / probability);
    }
  }

  /** Applies the best of a few random splits. The labels are noisy, so this generalizes better than the optimal one. */
  addLevel(level: number): Split {
    const pickItem = <T>(items: T[]) => items[Math.floor(this.random() * items.length)] as T;
    const { split } = Array.from({ length: CANDIDATE_COUNT }, () => pickItem(pickItem(this.splits)))
      .map((split) => ({ split, gain: this.computeGain(split, level) }))
      .reduce((best, candidate) => (candidate.gain > best.gain ? candidate : best));
    const { values, stride } = this.rows.table;
    const quads = new Int32Array(values.buffer, split.column * stride, stride >> 2);
    const indices = new Int32Array(this.leafIndices.buffer);
    const bias = getBias(split.threshold);
    for (let i = 0; i < quads.length; i++)
      indices[i] = (indices[i] as number) | (compareQuad(quads[i] as number, bias) << level);
    return split;
  }

  /** One Newton step for each leaf. */
  fitLeaves(): Int8Array {
    const { logOdds, leafIndices } = this;
    this.sumByLeaf(this.gradients, NO_SPLIT, 0);
    const leaves = Int8Array.from(this.leafSlopes, (slope, leaf) =>
      clampMagnitude(Math.round((-LEARNING_RATE * slope) / (this.leafCurvatures[leaf] as number) / LEAF_STEP), 127),
    );
    for (let row = 0; row < logOdds.length; row++)
      logOdds[row] = (logOdds[row] as number) + (leaves[leafIndices[row] as number] as number);
    return leaves;
  }

  private computeGain(split: Split, level: number): number {
    this.sumByLeaf(this.sample, split, level);
    return this.leafSlopes.reduce(
      (gain, slope, leaf) => gain + (slope * slope) / (this.leafCurvatures[leaf] as number),
      0,
    );
  }

  /** Sums the gradients in each leaf that would result from applying the split at `level`. */
  private sumByLeaf({ count, rows, slopes, curvatures }: Gradients, { column, threshold }: Split, level: number): void {
    const { leafIndices, leafSlopes, leafCurvatures } = this;
    const { values, stride } = this.rows.table;
    const offset = column * stride;
    leafSlopes.fill(0);
    leafCurvatures.fill(L2_PENALTY);
    for (let i = 0; i < count; i++) {
      const row = rows[i] as number;
      const leaf = (leafIndices[row] as number) | (+((values[offset + row] as number) > threshold) << level);
      leafSlopes[leaf] = (leafSlopes[leaf] as number) + (slopes[i] as number);
      leafCurvatures[leaf] = (leafCurvatures[leaf] as number) + (curvatures[i] as number);
    }
  }
}

const NO_SPLIT: Split = { column: 0, threshold: MAX_FEATURE_VALUE };
const clampMagnitude = (value: number, limit: number) => Math.max(-limit, Math.min(limit, value));
