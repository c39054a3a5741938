import { expect, it } from "vitest";
import { parsePhrase } from "./phrase.js";

it("finds the unit after a word of a million letters", () => {
  const { unit } = parsePhrase(`${"a".repeat(1_000_000)} weightKg`);
  expect(unit).toBeDefined();
  expect(unit).toEqual(parsePhrase("weightKg").unit);
});
