import { expect, test } from "vitest";
import { shapeDocument } from "./shape.js";

test.each([{}, { focusQuery: "ferry" }])("a cursor call with %j reads only the blocks near its position", (options) => {
  const readIndexes = new Set();
  const blocks = Array.from({ length: 2000 }, (_, index) => ({
    type: "paragraph",
    text: `The ferry calls at stop ${index}.`,
    links: [],
    selector: "",
    get markdown() {
      readIndexes.add(index);
      return this.text;
    },
  }));
  const { nextCursor } = shapeDocument(blocks, { ...options, maxTokens: 200 }).fields;
  readIndexes.clear();
  const { markdown } = shapeDocument(blocks, { cursor: nextCursor }).fields;
  expect(readIndexes.size).toBeLessThan(100);
  expect(markdown).toBe(shapeDocument([...blocks], { cursor: nextCursor }).fields.markdown);
});
