import { describe, expect, test } from "vitest";
import { PROSE } from "../../../../test/support/pages.js";
import { htmlToMarkdown } from "../operations/html-to-markdown.js";

const SENTENCE = "The ferry leaves the north pier at dawn, and a vessel that lies there without leave may be moved.";
const WORDS = "ferry harbour rope tide berth pilot anchor cargo river storm engine ticket deck".split(" ");
const repeatText = (count, render) => Array.from({ length: count }, (_, i) => render(i)).join("");

const BODIES = {
  "one text": () => SENTENCE,
  "numbered copies of one text": (i) => `${SENTENCE} Number ${i}.`,
  "texts of varying length": (i) =>
    i % 5 === 0
      ? "Thanks!"
      : `I think ${repeatText(2 + (i % 11), (k) => `the ${WORDS[(i + k * i) % 13]} and `)}all is fine.`,
};
const THREADS = {
  comments: (renderBody, count) =>
    `<div id="comments">${repeatText(count, (i) => `<div class="comment"><b class="author">Ann${i}</b> <time>May ${1 + (i % 28)}</time><p>${renderBody(i)} marker</p><a href="#r">Reply</a></div>`)}</div>`,
  posts: (renderBody, count) =>
    `<div class="thread">${repeatText(count, (i) => `<div class="post"><div class="user"><a href="/u/${i}">Ann${i}</a></div><div class="message"><p>${renderBody(i)} marker</p></div><a href="#r">Reply</a></div>`)}</div>`,
};

const convertThread = (thread, path, head = "") =>
  htmlToMarkdown(
    `<!doctype html><title>Harbour rules</title>${head}<nav><a href="/">Home</a> <a href="/fares">Fares</a></nav>
    <main><h1>Harbour rules</h1><p>Opening. ${SENTENCE} ${SENTENCE}</p>${thread}<p>Closing. ${SENTENCE} ${SENTENCE}</p></main>`,
    { url: `https://ferry.example${path}` },
  ).markdown;
const countMarkers = (markdown) => markdown.split("marker").length - 1;

describe.each(Object.entries(THREADS))("a thread of %s", (_, renderThread) => {
  describe.each(Object.entries(BODIES))("with %s", (_, renderBody) => {
    test.each([12, 60, 200, 1000])("is kept or dropped whole at %d items, and the page's own text is kept", (count) => {
      const markdown = convertThread(renderThread(renderBody, count), "/rules");
      expect([0, count]).toContain(countMarkers(markdown));
      expect(markdown).toMatch(/Opening\..*Closing\./s);
    });

    test("is kept whole on a forum", () => {
      const markdown = convertThread(renderThread(renderBody, 200), "/forum/thread/1");
      expect(countMarkers(markdown)).toBe(200);
      expect(markdown).toMatch(/Opening\..*Closing\./s);
    });
  });
});

test.each(Object.entries(BODIES))("comments with %s are dropped whole under an article", (_, renderBody) => {
  const head = `<meta property="article:published_time" content="2026-05-03">`;
  const markdown = convertThread(PROSE.join("") + THREADS.comments(renderBody, 60), "/blog/rules", head);
  expect(countMarkers(markdown)).toBe(0);
  expect(markdown).toContain("Bicycles travel free");
});
