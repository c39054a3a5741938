import { htmlToMarkdown } from "@occam/core";
import { describe, expect, it } from "vitest";
import { createArticle, PROSE } from "../support/pages.js";

const ORIGIN = "https://ferry.example";
const SCRIPT = '<script src="/app.js"></script>';
const LIST = `<ul>${PROSE.concat(PROSE)
  .map((text, i) => `<li><h3>Notice ${i}</h3>${text.replaceAll(" the ", ` the ${i}th `)}</li>`)
  .join("")}</ul>`;

function detectPartial(content: string, path = "/story", options = {}) {
  const result = htmlToMarkdown(createArticle(content), { url: ORIGIN + path, ...options });
  expect(result.failure).toBeUndefined();
  return result.partial;
}

describe("next_page", () => {
  it.for([
    ["/story", "/story?page=2", "Next"],
    ["/story?page=4&sort=new", "/story?page=5&sort=new", "5"],
    ["/news", "/news?page=1", "2"],
    ["/news/", "/news/page/2/", "Older posts »"],
    ["/story/", "/story/2/", "2"],
    ["/story.html", "/story-2.html", "Nächste Seite"],
    ["/list/index.html", "/list/index_2.html", "下一页"],
    ["/threads/tides.77/", "/threads/tides.77/page-2", "›"],
    ["/topic?t=7", "/topic?t=7&start=25", "2"],
    ["/r/ferries", "/r/ferries?count=25&after=t3_abc", "next ›"],
    ["/shop", "/shop?p=2", "Go to page 2"],
    ["/shop", "/shop?page=2", "Load more"],
  ])("finds the page after %s at %s, labelled %s", ([path, next, label]) => {
    expect(detectPartial(`<div><a href="${next}">${label}</a></div>`, path)).toEqual([
      { reason: "next_page", url: ORIGIN + next },
    ]);
  });

  it("accepts an incremented number only in a row of page numbers", () => {
    const next = '<a rel="next" href="/story/3">Next</a>';
    expect(
      detectPartial(`<nav class="pagination"><a href="/story">1</a><b>2</b>${next}</nav>`, "/story/2"),
    ).toHaveLength(1);
    expect(detectPartial(`<nav class="pagination">${next}</nav>`, "/story/2")).toBeUndefined();
  });

  it.for([
    ["the next post", "/?p=41", '<a rel="next" href="/?p=42">Next</a>'],
    ["the next chapter", "/book/chapter-2.html", '<a rel="next" href="/book/chapter-3.html">Next</a>'],
    ["the next page of comments", "/story/", '<a href="/story/comment-page-2/">Next</a> <a href="?cpage=2">2</a>'],
    ["another list", "/story", '<a href="/archive?page=2">Next</a>'],
    ["another filter", "/shop?color=red", '<a href="/shop?color=blue&page=2">Next</a>'],
    ["another site", "/story", '<a href="https://other.example/story?page=2">Next</a>'],
    ["an action", "/story", '<a href="/story?page=2&action=delete">Next</a>'],
    ["a disabled link", "/story", '<span class="disabled"><a href="/story?page=2">Next</a></span>'],
    ["an earlier page", "/story?page=3", '<a href="/story?page=2">2</a>'],
    ["a carousel", "/story", '<div class="carousel"><div class="pagination"><button>Next</button></div></div>'],
    ["a form's next step", "/story", "<form><button>Next</button></form>"],
  ])("ignores %s", ([, path, html]) => expect(detectPartial(html, path)).toBeUndefined());
});

describe("load_more", () => {
  it.for(["Load more", "Show more results", "Mehr laden", "Show more"])(
    "finds a button labelled %s after a list",
    (label) => {
      expect(detectPartial(`${LIST}<button id="go">${label}</button>`)).toEqual([
        { reason: "load_more", selector: "#go" },
      ]);
    },
  );

  it.for([
    '<button aria-expanded="false">Show more</button>',
    "<button disabled>Load more</button>",
    '<button style="display:none">Load more</button>',
  ])("ignores %s", (html) => expect(detectPartial(LIST + html)).toBeUndefined());
});

describe("embedded_frame", () => {
  it.for(['<iframe src="/fares.html"></iframe>', '<object data="https://files.example/fares.pdf"></object>'])(
    "finds %s",
    (html) => expect(detectPartial(html)).toMatchObject([{ reason: "embedded_frame" }]),
  );

  it.for([
    '<iframe src="https://www.youtube.com/embed/x" height="600"></iframe>',
    '<iframe src="https://other.example/x" height="250"></iframe>',
    '<iframe src="/ads/slot.html" height="600"></iframe>',
    '<iframe src="/count.html" width="1" height="1"></iframe>',
    '<iframe src="/fares.html" hidden></iframe>',
  ])("ignores %s", (html) => expect(detectPartial(html)).toBeUndefined());

  it("ignores a frame that the caller excludes", () => {
    expect(detectPartial('<iframe src="/fares.html"></iframe>', "/", { excludeSelectors: ["iframe"] })).toBeUndefined();
  });
});

describe("unloaded_content", () => {
  it.for([
    "<table><thead><tr><th>Quay</th><th>Time</th></tr></thead><tbody></tbody></table>",
    '<table><tr><th>Quay</th></tr><tr><td colspan="2">Loading…</td></tr></table>',
    '<table id="times"></table>',
    '<div id="times">Loading timetable...</div>',
    '<section aria-busy="true"></section>',
    '<h2>Times</h2><div id="times"></div><script>fetch("/t").then((r) => show(document.getElementById("times"), r))</script>',
  ])("finds %s", (html) => expect(detectPartial(html + SCRIPT)).toEqual([{ reason: "unloaded_content" }]));

  it("ignores an empty table in a page without scripts, and an empty container that no script names", () => {
    expect(detectPartial("<table><thead><tr><th>Quay</th></tr></thead></table>")).toBeUndefined();
    expect(detectPartial(`<div id="times"></div>${SCRIPT}`)).toBeUndefined();
  });
});

describe("controls and containers without text", () => {
  const table =
    "<table><tr><th>Run<th>Quay<tr><td>R1<td>North quay, by the old customs house<tr><td>R2<td>South quay, below the lighthouse</table>";
  it.for([
    ["an image link", '<p><a href="/story?seite=2"><img src="/r.gif" alt="weiter"></a></p>', "next_page"],
    ["an icon button", `${table}<div><p>1–2 of 4</p><button aria-label="Go to next page"></button></div>`, "next_page"],
    ["an HTML object", '<object type="text/html" data="/fares" width="800" height="600"></object>', "embedded_frame"],
    ["an HTML embed", '<embed src="/fares.html" width="800" height="600">', "embedded_frame"],
    ["a Turbo frame", `<turbo-frame id="fares" src="/fares"></turbo-frame>${SCRIPT}`, "unloaded_content"],
  ])("reports %s", ([, html, reason]) => expect(detectPartial(html)).toMatchObject([{ reason }]));
});
