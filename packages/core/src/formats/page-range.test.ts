import { describe, expect, it } from "vitest";
import { parsePageRange, selectPages } from "./page-range.js";

describe("pageRange", () => {
  it.each([
    ["1-3,9", [1, 2, 3, 9]],
    [" 4 , 2 - 4 ", [2, 3, 4]],
    ["9-", [9, 10]],
    ["10-99", [10]],
  ])("%j selects %j of 10 pages", (pageRange, expected) => {
    expect(selectPages(pageRange, 10)).toEqual(expected);
  });

  it.each(["", "0", "3-1", "1,,2", "-2", "1.5", "a"])("%j is malformed", (pageRange) => {
    expect(parsePageRange(pageRange)).toBeUndefined();
  });

  it("fails with the page count if it selects nothing", () => {
    expect(() => selectPages("11-", 10, "slide")).toThrow('pageRange: expected a slide from 1 to 10, received "11-".');
  });
});
