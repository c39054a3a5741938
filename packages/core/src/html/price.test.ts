import { expect, test } from "vitest";
import { findPrices, hasPrice } from "./price.js";

test.each([
  ["$1,299.50", 1299.5, "$"],
  ["ab 1.299,50 €", 1299.5, "€"],
  ["1\u00a0299 zł", 1299, "zł"],
  ["R$ 2.449", 2449, "R$"],
  ["CHF 1’250.00", 1250, "CHF"],
  ["Rs. 6,35,000", 635000, "Rs."],
  ["12€50", 12.5, "€"],
  ["49,-", 49, ""],
  ["€0.125 a unit", 0.125, "€"],
  ["税込1,980円", 1980, "円"],
  ["1 990 руб.", 1990, "руб"],
  ["Price£84", 84, "£"],
])("findPrices reads %s as %d %s", (text, amount, currency) => {
  expect(findPrices(text)).toMatchObject([{ amount, currency }]);
});

test("findPrices returns adjacent prices in order", () => {
  expect(findPrices("$28.00$19.60 $5").map(({ amount }) => amount)).toEqual([28, 19.6, 5]);
  expect(findPrices("28,00 € 19,60 €").map(({ amount }) => amount)).toEqual([28, 19.6]);
});

test.each(["Canon R5", "12 knots", "4.5 out of 5", "ARM 64", "Pack of 3"])("hasPrice is false for %s", (text) => {
  expect(hasPrice(text)).toBe(false);
});
