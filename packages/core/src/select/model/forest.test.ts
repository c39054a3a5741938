import { expect, test } from "vitest";
import { FeatureTable, MAX_FEATURE_VALUE } from "./feature-table.js";
import { LEAF_COUNT, sumTrees, TREE_DEPTH } from "./forest.js";

test.each([1, 4, 203])("sumTrees matches a row-by-row evaluation for %d rows", (rowCount) => {
  let state = 7;
  const nextInteger = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const [treeCount, columnCount] = [40, 9];
  const table = new FeatureTable(rowCount, columnCount);
  table.values.set(table.values.map(() => nextInteger(MAX_FEATURE_VALUE + 1)));
  const forest = {
    columns: Uint8Array.from({ length: treeCount * TREE_DEPTH }, () => nextInteger(columnCount)),
    thresholds: Uint8Array.from({ length: treeCount * TREE_DEPTH }, () => nextInteger(MAX_FEATURE_VALUE + 1)),
    // Small enough that no row exits early.
    leaves: Int8Array.from({ length: treeCount * LEAF_COUNT }, () => nextInteger(17) - 8),
  };
  const expected = Array.from({ length: rowCount }, (_, row) => {
    let sum = 0;
    for (let tree = 0; tree < treeCount; tree++) {
      let leaf = 0;
      for (let level = 0, node = tree * TREE_DEPTH; level < TREE_DEPTH; level++, node++)
        if (table.values[forest.columns[node] * table.stride + row] > forest.thresholds[node]) leaf |= 1 << level;
      sum += forest.leaves[tree * LEAF_COUNT + leaf];
    }
    return sum;
  });
  expect([...sumTrees(forest, table).subarray(0, rowCount)]).toEqual(expected);
});
