import * as fc from "fast-check";
import { expect, test } from "vitest";
import { HashMap } from "./hash-map.js";

test("returns the same results as a Map, even at full capacity", async () => {
  const key = fc.oneof(fc.nat(20), fc.nat(2 ** 30 - 1));
  const expectSameResults = (pairs, others) => {
    const [actual, expected] = [new HashMap(pairs.length), new Map(pairs)];
    for (const [each, value] of pairs) actual.set(each, value);
    expect(actual.size).toBe(expected.size);
    for (const each of [...expected.keys(), ...others])
      expect([actual.has(each), actual.get(each)]).toEqual([expected.has(each), expected.get(each) ?? 0]);
  };
  await fc.assert(fc.property(fc.array(fc.tuple(key, fc.integer())), fc.array(key), expectSameResults), {
    seed: 1,
    numRuns: 300,
  });
});
