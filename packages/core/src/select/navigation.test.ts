import { expect, test } from "vitest";
import { PROSE } from "../../../../test/support/pages.js";
import { parsePage } from "../html/parse-page.js";
import { htmlToMarkdown } from "../operations/html-to-markdown.js";
import { explainSelection } from "./explain.js";
import { buildSegmentTree } from "./segment-tree.js";

const NAMES = ["Fares", "Routes", "Jobs", "Press", "Contact"];
const renderLinks = (suffix = "") =>
  `<ul>${NAMES.map((name) => `<li><a href="/${name}">${name}${suffix}</a></li>`).join("")}</ul>`;
const PARAGRAPH = `<p>${"The ferry leaves the north quay every hour, and returns at dusk. ".repeat(15)}</p>`;
const createPage = (body) => parsePage(`<!doctype html><title>Ferry</title><body>${body}`, "https://ferry.example/");
const countNavigation = (body) =>
  buildSegmentTree(createPage(body).body).segments.filter(({ navigationWordCount }) => navigationWordCount > 0).length;

test.each([
  ["a nav", `<nav>${renderLinks()}</nav>`],
  ["a footer with a notice", `<footer>${renderLinks()}<p>Run by the river trust since 1921.</p></footer>`],
  ["a menu named by its class", `<div class="main-menu">${renderLinks()}</div>`],
  ["a menu in a wrapper of the content", `<div class="has-menu"><nav>${renderLinks()}</nav>${PARAGRAPH}</div>`],
])("%s is one segment", (_, markup) => {
  expect(countNavigation(markup + PARAGRAPH)).toBe(1);
});

test.each([
  ["a restaurant's menu", `<div class="menu">${renderLinks(" 4.50")}</div>`],
  ["a header with a post's title", `<header><h2>Winter timetable</h2>${renderLinks()}</header>`],
  ["an unclosed nav", `<nav>${renderLinks()}`],
  ["a nav in the main landmark", `<main><nav>${renderLinks()}</nav></main>`],
])("%s is segmented in full", (_, markup) => {
  expect(countNavigation(markup + PARAGRAPH)).toBe(0);
});

test("a page with little other text is segmented in full", () => {
  expect(countNavigation(`<h1>Index</h1><nav>${renderLinks()}</nav>`)).toBe(0);
});

test("explainSelection lists each link of a menu, and applies includeSelectors to it", () => {
  const page = createPage(`<nav>${renderLinks()}</nav>${PARAGRAPH}`);
  const { explanations } = explainSelection(page, { includeSelectors: ['a[href="/Jobs"]'] });
  expect(explanations.slice(0, NAMES.length).map(({ text, kept, rule }) => [text, kept, rule])).toEqual(
    NAMES.map((name) => (name === "Jobs" ? [name, true, "includeSelectors"] : [name, false, "navigation"])),
  );
});

test("drops a menu that has most of the words of a short page", () => {
  const renderMenu = (_, i) =>
    `<ul class="menu${i}">${["Sailing", "Rowing", "Angling"].map((name) => `<li><a href="/${name}/${i}">${name} club number ${i}</a></li>`).join("")}</ul>`;
  const { markdown } = htmlToMarkdown(
    `<title>Crossing</title><nav>${Array.from({ length: 40 }, renderMenu).join("")}</nav><div><h1>Crossing</h1>${PROSE.join("")}</div>`,
  );
  expect(markdown).toContain("Bicycles travel free");
  expect(markdown).not.toContain("club number");
});
