import { expect, it } from "vitest";
import { mergeSnapshots } from "./merge-snapshots.js";
import { parseSnapshotTokens } from "./snapshot-tree.js";

function parseHtml(html: string) {
  const tokens = html.replace(/<\/[^>]+>|<img[^>]*>|<[^>]+>|[^<]+/g, (token) => {
    if (token.startsWith("<img")) return `\0(${token}\0)`;
    return `\0${token.startsWith("</") ? ")" : token.startsWith("<") ? "(" : '"'}${token}`;
  });
  return parseSnapshotTokens(`"${tokens}`);
}
const mergePages = (...pages: string[]) =>
  pages
    .map(parseHtml)
    .reduce((earlier, later) => mergeSnapshots(earlier, later))
    .html.replace("<!doctype html>", "");
const renderList = (...items: (string | number)[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>`;
const renderPage = (content: string) => `<main><h1>Title</h1><div>${content}</div><p>End</p></main>`;

it.each([
  ["replaced items", [[1, 2], [3, 4], [5]], [1, 2, 3, 4, 5]],
  ["one item per page", [[1], [2], [3]], [1, 2, 3]],
  [
    "a sliding window",
    [
      [1, 2, 3],
      [2, 3, 4],
      [4, 5],
    ],
    [1, 2, 3, 4, 5],
  ],
  [
    "a pinned item",
    [
      ["pin", 1, 2],
      ["pin", 3, 4],
    ],
    ["pin", 1, 2, 3, 4],
  ],
  [
    "an item that recurs on a later page",
    [
      [1, 2, 3],
      [4, 2, 5],
    ],
    [1, 2, 3, 4, 5],
  ],
  [
    "equal items within a page",
    [
      [1, 1],
      [2, 2],
    ],
    [1, 1, 2, 2],
  ],
  [
    "an item updated while the list grows",
    [
      ["a", "b now"],
      ["a", "b 1 min", "c"],
    ],
    ["a", "b 1 min", "c"],
  ],
  ["items without text", [['<img src="a">'], ['<img src="b">']], ['<img src="a">', '<img src="b">']],
])("merges %s", (_, pages, expected) => {
  expect(mergePages(...pages.map((items) => renderPage(renderList(...items))))).toBe(
    renderPage(renderList(...expected)),
  );
});

it("keeps each card whole, and the sections of an article in order", () => {
  const renderCard = (name) => `<div><h3>${name}</h3><p>In stock</p><p>${name} details</p></div>`;
  const cards = ["A very long product name", "B", "C", "D"].map(renderCard);
  expect(mergePages(renderPage(cards[0] + cards[1]), renderPage(cards[2] + cards[3]))).toBe(renderPage(cards.join("")));
  const sections = ["<h2>One</h2><p>Alpha</p><p>Beta</p>", "<h2>Two</h2><p>Gamma</p>"];
  expect(mergePages(...sections.map(renderPage))).toBe(renderPage(sections.join("")));
});

it("merges two lists that are paged in turn", () => {
  const renderLists = (first, second) => renderPage(renderList(...first) + renderList(...second));
  const pages = [renderLists([1, 2], ["a"]), renderLists([3], ["a"]), renderLists([3], ["b"])];
  expect(mergePages(...pages)).toBe(renderLists([1, 2, 3], ["a", "b"]));
});

it("loses no item, and repeats none, for any page size and overlap", () => {
  const items = Array.from({ length: 12 }, (_, i) => i);
  for (let size = 1; size <= 6; size++) {
    for (let step = 1; step <= size; step++) {
      const pages = items.filter((i) => i % step === 0).map((i) => renderPage(renderList(...items.slice(i, i + size))));
      expect(mergePages(...pages)).toBe(renderPage(renderList(...items)));
    }
  }
});
