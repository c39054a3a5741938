import { describe, expect, it } from "vitest";
import {
  catchShapeError,
  createFiller,
  createHeading,
  createParagraph,
  createTable,
  shapeAllPages,
} from "../../../../test/support/blocks.js";
import { joinBlocks } from "../block.js";
import { shapeDocument } from "./shape.js";
import { formatToc } from "./toc.js";

const retries = createParagraph("Set maxRetries to limit the attempts.", {
  markdown: "Set `maxRetries` to limit the attempts.[^1]",
});
const note = createParagraph("Five by default.", { markdown: "[^1]: Five by default.", footnote: "1" });
const manual = [
  createHeading(1, "Manual"),
  createFiller(100),
  createHeading(2, "1. Install", "setup"),
  createFiller(101),
  createHeading(3, "Example"),
  createFiller(102),
  createHeading(2, "Options"),
  createHeading(3, "Network"),
  retries,
  createHeading(3, "Example"),
  createParagraph("Colours can be changed.", { anchors: ["größe"] }),
  createHeading(2, "Licence"),
  createFiller(103),
  note,
];
const fullMarkdown = joinBlocks(manual);
const stripSnipMarkers = (markdown: string) => markdown.replace(/<!-- SNIP: \d+ tokens -->(\n\n)?/g, "").trim();

describe("focusQuery", () => {
  it("returns the matching passage with its headings and footnote, and marks omissions", () => {
    const { fields } = shapeDocument(manual, { focusQuery: "how many retries?", fitMarkdown: true });
    expect(stripSnipMarkers(fields.markdown)).toBe(joinBlocks([manual[0], manual[6], manual[7], retries, note]));
    expect(fields.markdown.match(/SNIP/g)).toHaveLength(2);
    expect(fields.focus).toMatchObject({ status: "hit", matchedAnchor: "network" });
    expect(fields.compile?.omitted).toMatchObject({ reason: "focus_filtered", regions: ["filtered"] });
    expect(fields.completeness?.status).toBe("partial");
  });

  it("returns the best passage first under maxTokens, and the rest through the cursor", () => {
    const pages = shapeAllPages(manual, { focusQuery: "retry", maxTokens: 160 });
    expect(pages[0].markdown).toContain("maxRetries");
    expect(pages[0].compile?.truncationStrategy).toBe("focus_window");
    for (const { markdown } of manual) expect(pages.map((page) => page.markdown).join()).toContain(markdown);
  });

  it("matches a passage by its heading alone", () => {
    expect(shapeDocument(manual, { focusQuery: "licence", maxTokens: 160 }).fields.markdown).toContain(
      manual[12].markdown,
    );
  });

  it("returns the matching rows of a long table with its header", () => {
    const rows = Array.from({ length: 500 }, (_, i) => [i === 400 ? "Lisbon" : "Elsewhere", `${i}`]);
    const { markdown } = shapeDocument([createTable(["City", "Code"], rows)], {
      focusQuery: "Lisbon",
      maxTokens: 300,
    }).fields;
    expect(markdown).toMatch(/\| City \| Code \|\n\| - \| - \|\n(\|.*\n)*\| Lisbon \| 400 \|/);
  });

  it("never splits a long row or link for ranking", () => {
    const rows = Array.from({ length: 20 }, (_, i) => [i === 9 ? "Lisbon" : "Elsewhere", createFiller(150).text]);
    const { markdown } = shapeDocument([createTable(["City", "Notes"], rows)], {
      focusQuery: "Lisbon",
      maxTokens: 300,
    }).fields;
    expect(markdown).toContain(`| ${rows[9].join(" | ")} |`);
    const formatImage = (name: string) => `![${name}](http://a.test/${"x".repeat(500)})`;
    const gallery = createParagraph(["Rome", "Lisbon", "Oslo"].map(formatImage).join(" "));
    expect(stripSnipMarkers(shapeDocument([gallery], { focusQuery: "Lisbon", maxTokens: 200 }).fields.markdown)).toBe(
      formatImage("Lisbon"),
    );
  });

  it("reports a miss and omits nothing", () => {
    const { fields, warnings } = shapeDocument(manual, { focusQuery: "quantum chromodynamics", fitMarkdown: true });
    expect(fields).toMatchObject({ markdown: fullMarkdown, focus: { status: "miss" } });
    expect(warnings).toEqual([expect.stringMatching(/^focus_miss/)]);
  });

  it("reports weak when half of the terms match", () => {
    expect(shapeDocument(manual, { focusQuery: "retry billing" }).fields.focus?.status).toBe("weak");
  });

  it("is required for fitMarkdown to omit anything", () => {
    expect(shapeDocument(manual, { fitMarkdown: true }).fields.markdown).toBe(fullMarkdown);
  });
});

describe("a fragment", () => {
  it("returns its target first under maxTokens, and the full page without it", () => {
    expect(shapeDocument(manual, { fragment: "#licence", maxTokens: 140 }).fields.markdown).toContain(
      manual[12].markdown,
    );
    expect(shapeDocument(manual, { fragment: "#setup" }).fields).toMatchObject({
      markdown: fullMarkdown,
      focus: { matchedAnchor: "setup" },
    });
  });

  it("may be percent-encoded and target any block", () => {
    const { markdown } = shapeDocument(manual, { fragment: "#gr%C3%B6%C3%9Fe", fitMarkdown: true }).fields;
    expect(stripSnipMarkers(markdown)).toBe("# Manual\n\n## Options\n\n### Example\n\nColours can be changed.");
  });

  it("may target a page of a PDF", () => {
    const pages = [1, 2, 3].map((page) => createParagraph(`Page ${page}.`, { page }));
    expect(stripSnipMarkers(shapeDocument(pages, { fragment: "#page=2", fitMarkdown: true }).fields.markdown)).toBe(
      "Page 2.",
    );
  });

  it.each(["#", "#top", "#/app/options", "#!/x", "#:~:text=Colours", "#tab=2"])("ignores %s", (fragment) => {
    expect(shapeDocument(manual, { fragment })).toEqual(shapeDocument(manual));
  });

  it.each(["#nowhere", "#%E0%A4%A"])("reports %s as a miss and leaves the Markdown unchanged", (fragment) => {
    const { fields } = shapeDocument(manual, { fragment, fitMarkdown: true, maxTokens: 200 });
    expect(fields).toMatchObject({
      markdown: shapeDocument(manual, { maxTokens: 200 }).fields.markdown,
      focus: { status: "miss" },
    });
  });
});

describe("a section", () => {
  it.each(["1. Install", "install", "## Install", "setup", "#setup"])("is found as %s, with subsections", (section) => {
    const { fields } = shapeDocument(manual, { section });
    expect(fields).toMatchObject({ markdown: joinBlocks(manual.slice(2, 6)), completeness: { status: "complete" } });
  });

  it("includes its footnotes", () => {
    expect(shapeDocument(manual, { section: "Network" }).fields.markdown).toBe(joinBlocks([manual[7], retries, note]));
  });

  it("is paginated, and the cursor stays inside it", () => {
    const pages = shapeAllPages(manual, { section: "Install", maxTokens: 128 });
    expect(pages[0].completeness).toMatchObject({ status: "incomplete", incompleteReason: "focus_body_truncated" });
    expect(pages.map(({ markdown }) => stripSnipMarkers(markdown)).join("\n\n")).toBe(joinBlocks(manual.slice(2, 6)));
  });

  it("distinguishes C from C++", () => {
    expect(shapeDocument([createHeading(2, "C"), createHeading(2, "C++")], { section: "c++" }).fields.markdown).toBe(
      "## C++",
    );
  });

  it("fails with a list of headings if it does not exist", () => {
    const error = catchShapeError(manual, { section: "Pricing" });
    expect(error?.code).toBe("content_selectors_miss");
    expect(error?.message).toContain('"Options"');
  });

  it("is returned for every match of contentSelectors, with a warning for unmatched entries", () => {
    const { fields, warnings } = shapeDocument(manual, { contentSelectors: ["### Example", "Pricing"] });
    expect(fields.markdown).toBe(joinBlocks([...manual.slice(4, 6), ...manual.slice(9, 11)]));
    expect(warnings).toEqual([expect.stringMatching(/^content_selectors_partial.*Pricing/)]);
  });
});

describe("toc", () => {
  it("gives each section a token count and an anchor that selects it", () => {
    const { fields, hashedText } = shapeDocument(manual, { toc: "only" });
    expect([fields.markdown, hashedText]).toEqual(["", fullMarkdown]);
    expect(fields.toc?.map(({ anchor }) => anchor).join()).toBe(
      "manual,setup,example,options,network,example-1,licence",
    );
    for (const { anchor, tokens } of fields.toc?.slice(1, 3) ?? []) {
      expect(shapeDocument(manual, { section: anchor }).fields.compile?.tokensEstimated).toBe(tokens);
    }
    expect(formatToc(fields.toc ?? [])).toMatch(/^- Manual \(#manual, \d+ tokens\)\n {2}- 1\\\. Install/);
  });

  it("omits the deepest headings first when over budget, and reports the count", () => {
    const blocks = Array.from({ length: 40 }, (_, i) => [createHeading(2, `A${i}`), createHeading(3, `B${i}`)]).flat();
    const { toc = [], compile } = shapeDocument(blocks, { toc: true }).fields;
    expect([toc.length, toc.filter(({ level }) => level === 2).length]).toEqual([64, 40]);
    expect(compile?.omitted?.structured).toEqual({ toc: 16 });
    expect(shapeDocument(blocks, { toc: "only" }).fields.toc).toHaveLength(80);
  });
});
