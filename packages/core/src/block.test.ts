import { expect, test } from "vitest";
import { estimateTokens, joinBlocks } from "./block.js";

test.each([
  ["", 0],
  ["a", 1],
  ["Hello, world!", 4],
  ["naïve café", 3],
  ["Привет, мир", 5],
  ["日本語のテキスト", 8],
  ["한국어。", 4],
  ["👍🏽 ok", 3],
])("estimates %j at %i tokens", (text, tokens) => {
  expect(estimateTokens(text)).toBe(tokens);
});

test("joins blocks with a blank line unless they are tight", () => {
  const blocks = [{ markdown: "- a", tight: true }, { markdown: "- b", tight: true }, { markdown: "After" }];
  expect(joinBlocks(blocks)).toBe("- a\n- b\n\nAfter");
});
