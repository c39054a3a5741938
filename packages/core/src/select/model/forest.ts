import { allocateArray } from "../typed-arrays.js";
import { type FeatureTable, MAX_FEATURE_VALUE } from "./feature-table.js";

export const TREE_DEPTH = 8;
export const LEAF_COUNT = 1 << TREE_DEPTH;
/** The quantization step of the leaves, in log-odds. */
export const LEAF_STEP = 1 / 256;

/**
 * Gradient-boosted oblivious trees. All nodes of one level make the same comparison, so a leaf's index is the results
 * of eight independent comparisons, and evaluation has no branches.
 */
export interface Forest {
  /** For each tree and level, the feature's column. */
  columns: Uint8Array;
  /** For each tree and level, the value above which bit `level` of the leaf's index is set. */
  thresholds: Uint8Array;
  leaves: Int8Array;
}

/** Rows are tested for an early exit after every this many trees. */
const EXIT_INTERVAL = 16;
/**
 * Later trees seldom change the label of a row whose log-odds are outside this range. It is asymmetric, since an
 * uncertain page has a low cutoff and several rules compare low scores.
 */
const MIN_UNCERTAIN_SUM = -3.3 / LEAF_STEP;
const MAX_UNCERTAIN_SUM = 1.5 / LEAF_STEP;

/** The log-odds of each row, in units of `LEAF_STEP`. Rows are evaluated in quads: four in each 32-bit integer. */
export function sumTrees(forest: Forest, table: FeatureTable): Int32Array {
  const sums = allocateArray(Int32Array, table.stride);
  const quads = new Int32Array(table.values.buffer, 0, table.values.length >> 2);
  const activeQuads = allocateArray(Int32Array, table.stride >> 2);
  let activeCount = activeQuads.length;
  for (let quad = 0; quad < activeCount; quad++) activeQuads[quad] = quad;
  for (let tree = 0; tree < forest.columns.length / TREE_DEPTH && activeCount > 0; tree++) {
    addTree(forest, tree, quads, activeQuads, activeCount, sums);
    if ((tree + 1) % EXIT_INTERVAL === 0)
      activeCount = removeCertainQuads(activeQuads, activeCount, sums, table.rowCount);
  }
  return sums;
}

/** Moves the quads that have an uncertain row to the front of `activeQuads`, and returns their count. */
function removeCertainQuads(activeQuads: Int32Array, count: number, sums: Int32Array, rowCount: number): number {
  let remaining = 0;
  for (let i = 0; i < count; i++) {
    const quad = activeQuads[i] as number;
    const end = Math.min(4 * quad + 4, rowCount);
    let row = 4 * quad;
    while (row < end && ((sums[row] as number) < MIN_UNCERTAIN_SUM || (sums[row] as number) > MAX_UNCERTAIN_SUM)) row++;
    if (row < end) activeQuads[remaining++] = quad;
  }
  return remaining;
}

const LOW_BITS = 0x01010101;

/** Adding this to four packed features sets the high bit of each that is over `threshold`. */
export const getBias = (threshold: number) => Math.imul(MAX_FEATURE_VALUE - threshold, LOW_BITS);
export const compareQuad = (quad: number, bias: number) => ((quad + bias) >> 7) & LOW_BITS;

/** Each byte of `indices` is the leaf of one row. The levels are unrolled, so that their constants are loaded once. */
function addTree(
  { columns, thresholds, leaves }: Forest,
  tree: number,
  quads: Int32Array,
  activeQuads: Int32Array,
  activeCount: number,
  sums: Int32Array,
): void {
  const quadCount = sums.length >> 2;
  const root = tree * TREE_DEPTH;
  const firstLeaf = tree * LEAF_COUNT;
  const offset0 = (columns[root] as number) * quadCount;
  const offset1 = (columns[root + 1] as number) * quadCount;
  const offset2 = (columns[root + 2] as number) * quadCount;
  const offset3 = (columns[root + 3] as number) * quadCount;
  const offset4 = (columns[root + 4] as number) * quadCount;
  const offset5 = (columns[root + 5] as number) * quadCount;
  const offset6 = (columns[root + 6] as number) * quadCount;
  const offset7 = (columns[root + 7] as number) * quadCount;
  const bias0 = getBias(thresholds[root] as number);
  const bias1 = getBias(thresholds[root + 1] as number);
  const bias2 = getBias(thresholds[root + 2] as number);
  const bias3 = getBias(thresholds[root + 3] as number);
  const bias4 = getBias(thresholds[root + 4] as number);
  const bias5 = getBias(thresholds[root + 5] as number);
  const bias6 = getBias(thresholds[root + 6] as number);
  const bias7 = getBias(thresholds[root + 7] as number);
  for (let i = 0; i < activeCount; i++) {
    const quad = activeQuads[i] as number;
    const indices =
      compareQuad(quads[offset0 + quad] as number, bias0) |
      (compareQuad(quads[offset1 + quad] as number, bias1) << 1) |
      (compareQuad(quads[offset2 + quad] as number, bias2) << 2) |
      (compareQuad(quads[offset3 + quad] as number, bias3) << 3) |
      (compareQuad(quads[offset4 + quad] as number, bias4) << 4) |
      (compareQuad(quads[offset5 + quad] as number, bias5) << 5) |
      (compareQuad(quads[offset6 + quad] as number, bias6) << 6) |
      (compareQuad(quads[offset7 + quad] as number, bias7) << 7);
    const row = quad << 2;
    sums[row] = (sums[row] as number) + (leaves[firstLeaf + (indices & 0xff)] as number);
    sums[row + 1] = (sums[row + 1] as number) + (leaves[firstLeaf + ((indices >> 8) & 0xff)] as number);
    sums[row + 2] = (sums[row + 2] as number) + (leaves[firstLeaf + ((indices >> 16) & 0xff)] as number);
    sums[row + 3] = (sums[row + 3] as number) + (leaves[firstLeaf + (indices >>> 24)] as number);
  }
}

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));
