import { describe, expect, it } from "vitest";
import {
  catchShapeError,
  countResultTokens,
  createCodeBlock,
  createFiller,
  createHeading,
  createListItem,
  createParagraph,
  createTable,
  shapeAllPages,
} from "../../../../test/support/blocks.js";
import { estimateTokens, joinBlocks } from "../block.js";
import { shapeDocument } from "./shape.js";

const createArray = <T>(count: number, make: (i: number) => T) => Array.from({ length: count }, (_, i) => make(i));
const article = createArray(8, (i) => [
  createHeading(2, `Part ${i}`),
  createFiller(60 + i),
  createFiller(70 + i),
]).flat();
const getPageBodies = (pages: { markdown: string }[]) =>
  pages.map(({ markdown }) => markdown.replace(/\n\n<!-- SNIP.*$/, ""));

describe("maxTokens", () => {
  it("adds nothing when no option is given", () => {
    expect(shapeDocument(article).fields).toEqual({ markdown: joinBlocks(article) });
  });

  it("truncates between blocks and reports the omissions", () => {
    const { fields, warnings, hashedText } = shapeDocument(article, { maxTokens: 160 });
    expect(getPageBodies([fields])).toEqual([joinBlocks(article.slice(0, 3))]);
    expect(fields.markdown).toContain(`<!-- SNIP: ${fields.compile?.omitted?.tokensDropped} tokens -->`);
    expect(fields.compile).toMatchObject({ truncated: true, truncationStrategy: "head_safe" });
    expect(fields.compile?.omitted?.sections?.slice(0, 2)).toEqual(["Part 1", "Part 2"]);
    expect(warnings).toEqual([expect.stringMatching(/^completeness_partial/)]);
    expect(hashedText).toBe(fields.markdown);
    expect(
      shapeDocument(article, { maxTokens: fields.completeness?.suggestedMinTokens }).fields.nextCursor,
    ).toBeUndefined();
  });

  it("never ends a page with a heading, even before a block that is too long for any page", () => {
    const blocks = [...article, createHeading(2, "Long"), createHeading(3, "Longer"), createFiller(900)];
    for (let maxTokens = 128; maxTokens < 400; maxTokens += 13) {
      for (const body of getPageBodies(shapeAllPages(blocks, { maxTokens }))) expect(body).not.toMatch(/(^|\n)#.*$/);
    }
  });

  it("repeats the header of a long table, and splits no row", () => {
    const rows = createArray(90, (i) => [`name ${i}`, `value ${i}`]);
    const pages = shapeAllPages([createFiller(90), createTable(["Name", "Value"], rows)], {
      maxTokens: 300,
      jsonTables: true,
    });
    for (const body of getPageBodies(pages))
      expect(body).toMatch(/(^|\n)\| Name \| Value \|\n\| - \| - \|(\n\|.*\|)+$/);
    expect(pages.flatMap(({ tables = [] }) => tables.flatMap((part) => part.rows))).toEqual(rows);
  });

  it("keeps the remainder of an oversized cell in its column", () => {
    const [, second] = shapeAllPages([createTable(["A", "B"], [["first", createFiller(400).text]])], {
      maxTokens: 128,
    });
    expect(second.markdown).toMatch(/^\| A \| B \|\n\| - \| - \|\n\| \| \w/);
  });

  it("repeats the fence of long code, and keeps its indentation and blank lines", () => {
    const source = createArray(80, (i) => `    call(${i});${i % 3 ? "" : "\n"}`).join("\n");
    const pages = shapeAllPages([createCodeBlock(source)], { maxTokens: 128 });
    const inner = getPageBodies(pages).map((body) => /^```js\n([^`]*)\n```$/.exec(body)?.[1]);
    expect(inner.join("\n")).toBe(source);
  });

  it("closes and reopens a fence inside a list item", () => {
    const nested = createListItem(`Run:\n\n  \`\`\`sh\n${createArray(90, (i) => `  echo ${i}`).join("\n")}\n  \`\`\``);
    const [first, second] = getPageBodies(shapeAllPages([nested], { maxTokens: 128 }));
    expect(first).toMatch(/\n {2}```$/);
    expect(second).toMatch(/^```sh\necho \d+\n/);
  });

  it("splits an oversized paragraph after a sentence, never in a link, and assigns each link to its piece", () => {
    const links = createArray(40, (i) => ({ text: `Dr. Who ${i}`, href: `http://a.test/${i}` }));
    const markdown = links.map(({ text, href }) => `See **the** [${text}](${href}) file.`).join(" ");
    const pages = shapeAllPages([createParagraph("", { markdown, links })], { maxTokens: 400, jsonBlocks: true });
    expect(getPageBodies(pages).join(" ")).toBe(markdown);
    expect(pages.flatMap(({ blocks = [] }) => blocks.flatMap((block) => block.links))).toEqual(links);
    expect(pages[0].blocks?.[0].text).toMatch(/^See the Dr. Who 0 file\. .*file\.$/);
  });

  it("escapes text that would parse as a heading at the start of a page", () => {
    const [, second] = shapeAllPages([createParagraph(`a ${"# ".repeat(400)}b`)], { maxTokens: 128 });
    expect(second.markdown).toMatch(/^\\# /);
  });

  it("omits a side field that leaves no tokens for text, and reports it", () => {
    const { fields } = shapeDocument([createParagraph("Text.", { selector: "div > ".repeat(200) })], {
      maxTokens: 128,
      jsonBlocks: true,
    });
    expect(fields).toMatchObject({ markdown: "Text.", compile: { omitted: { structured: { blocks: 1 } } } });
  });

  it("drops the last items of a feed", () => {
    const entry = { title: "T", link: "", publishedAt: "", summaryHtml: "", summaryText: "", summaryMarkdown: "" };
    const { fields } = shapeDocument(article, {
      maxTokens: 300,
      feed: { title: "News", items: createArray(20, () => entry) },
    });
    expect(countResultTokens(fields)).toBeLessThanOrEqual(300);
    expect(fields.compile?.omitted?.structured).toEqual({ feedItems: 20 - (fields.feed?.items.length ?? 0) });
  });
});

describe("a cursor", () => {
  const cursor = shapeDocument(article, { maxTokens: 160, jsonBlocks: false }).fields.nextCursor;

  it("is short, and continues with the same maxTokens", () => {
    expect(cursor?.length).toBeLessThan(32);
    expect(getPageBodies([shapeDocument(article, { cursor }).fields])).toEqual([joinBlocks(article.slice(3, 6))]);
  });

  it("accepts a different maxTokens", () => {
    const { fields } = shapeDocument(article, { cursor, maxTokens: estimateTokens(joinBlocks(article)) });
    expect(fields.markdown).toBe(joinBlocks(article.slice(3)));
    expect(fields.nextCursor).toBeUndefined();
  });

  it("is stale once the page has changed", () => {
    expect(catchShapeError([...article, createFiller(5)], { cursor })?.code).toBe("stale_cursor");
  });

  it.each(["", "page-2", cursor?.replace(/\.\w+/, ".zz"), `${cursor}.e30`])(
    "rejects %j and names the option",
    (invalidCursor) => {
      expect(catchShapeError(article, { cursor: invalidCursor })).toMatchObject({
        code: "invalid_arguments",
        message: expect.stringMatching(/^cursor:/),
      });
    },
  );

  it("rejects a different focusQuery", () => {
    expect(catchShapeError(article, { cursor, focusQuery: "part" })?.message).toMatch(/^focusQuery:/);
  });
});
