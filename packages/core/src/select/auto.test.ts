import { describe, expect, test } from "vitest";
import { PROSE } from "../../../../test/support/pages.js";
import { htmlToMarkdown } from "../operations/html-to-markdown.js";

const MENU = `<a href="/">Home</a> <a href="/fares">Fares</a> <a href="/jobs">Work with us</a>`;
const TEMPLATES = {
  landmarks: (content) =>
    `<header><nav>${MENU}</nav></header><main><article>${content}</article></main><footer><p>Run by the river trust.</p></footer>`,
  classes: (content) =>
    `<div id="masthead"><div class="menu">${MENU}</div></div><div id="page"><div class="post"><div class="entry-content">${content}</div></div>
    <div class="sidebar"><h3>Most read</h3><ul><li><a href="/a">Otters return to the weir</a></li></ul></div></div><div class="footer">Run by the river trust.</div>`,
};
const convertBody = (body, options = {}) =>
  htmlToMarkdown(`<!doctype html><title>Crossing the river | Ferry</title><body>${body}`, {
    url: "https://ferry.example/x",
    ...options,
  });
const H1 = "<h1>Crossing the river</h1>";
const renderLinks = (...names) => names.map((name) => `<li><a href="/${name.length}">${name}</a></li>`).join("");

// Each fixture has the word "marker" in every part that must be kept.
const CONTENT = {
  "a command": "<pre><code>ferry --marker</code></pre>",
  "code in a wrapper": `<div class="highlight"><div class="code-toolbar"><pre>x = marker()</pre></div></div>`,
  "code under its file name": `<div class="code-block"><div class="code-title">src/marker.ts</div><div><pre>marker()</pre></div></div>`,
  "code with comments": `<pre><span class="comment"># share on marker</span>\n<span class="nav">marker</span></pre>`,
  "a table of numbers": "<table><tr><th>marker</th><th>B</th></tr><tr><td>1</td><td>2 marker</td></tr></table>",
  "a table of links": `<table><tr><th>File</th><th>Size marker</th></tr><tr><td><a href="/a.zip">Linux build marker</a></td><td>4 MB</td></tr></table>`,
  "a short list": "<ul><li>marker</li><li>Two</li><li>Three marker</li></ul>",
  "links under a heading": `<h2>Landing stages marker</h2><ul>${renderLinks("North quay marker", "Mill steps", "Osier bank marker")}</ul>`,
  "links after a colon": `<p>Pick a marker:</p><div><ol>${renderLinks("North quay marker", "Mill steps")}</ol></div>`,
  "a line that is a link": `<p><a href="/timetable.pdf">Winter timetable marker (PDF)</a></p>`,
  "a one-word paragraph": "<p>marker</p>",
  "a date and a price": "<h2>When marker</h2><div>3 May marker</div><h2>Price</h2><div><span>€4 marker</span></div>",
  "a definition list": "<dl><dt>Ebb marker</dt><dd>Falling marker</dd></dl>",
  "a callout": `<aside class="callout warning"><p class="title">Warning marker</p><p>Mind the gap marker.</p></aside>`,
  "an alert": `<div class="alert alert-info" role="alert">No dogs marker.</div>`,
  "closed details": "<details><summary>Is it dry marker?</summary><p>No marker.</p></details>",
  "an accordion": `<div class="accordion"><h3><button aria-expanded="false" aria-controls="a">Is it dry marker?</button></h3><div id="a" hidden>No marker.</div></div>`,
  tabs: `<div class="tabs"><div role="tablist"><button role="tab" aria-controls="a">Summer marker</button><button role="tab" aria-controls="b">Winter marker</button></div><div role="tabpanel" id="a">Hourly marker</div><div role="tabpanel" id="b" hidden>Twice a day marker</div></div>`,
  "a quotation": "<blockquote><p>Row marker.</p><footer>The skipper marker</footer></blockquote>",
  "a figure": `<figure><img src="/boat.jpg" alt="The boat marker"><figcaption>At the quay marker.</figcaption></figure>`,
  "a picture": `<p><img src="/map.png" alt="Route marker"></p>`,
  "a formula": `<script type="math/tex; mode=display">v = marker^2</script>`,
  "a section called comments": `<section id="comments"><h2>Comments marker</h2><p>A marker line that starts with a hash is ignored by the timetable parser.</p><pre># marker</pre></section>`,
  "a section about cookies": `<section id="cookies"><h2>Cookies marker</h2><p>The booking client keeps a marker cookie for each session.</p></section>`,
  "an address": "<address>4 Quay Lane marker<br>Millford marker</address>",
  "a heading over a subheading": "<h2>Fares marker</h2><h3>Adults marker</h3><p>Two coins marker.</p>",
  "a repeated instruction": `<h2>Out</h2><p>Show the marker to the crew and wait behind the yellow line until called.</p><h2>Back</h2><p>Show the marker to the crew and wait behind the yellow line until called.</p>`,
};

const NOISE = {
  "a share bar": `<div class="share-buttons"><a href="https://x.example/share">Share on marker</a> <a href="mailto:?">Email</a></div>`,
  "related posts": `<div class="related-posts"><h3>You might also like</h3><ul>${renderLinks("Ten marker walks by the river", "The marker bridge at ninety")}</ul></div>`,
  "a newsletter box": `<div class="newsletter"><p>Subscribe to our newsletter for marker news in your inbox.</p><form><input type="email"><button>Sign up</button></form></div>`,
  "an advertisement": `<div class="ad-slot"><span>Advertisement marker</span></div>`,
  "a picture's credit": `<figure><img src="/b.jpg" alt="Boat"><figcaption><span class="credit">Photo: marker Agency</span></figcaption></figure>`,
  "a comment thread": `<div id="comments" class="comments-area"><h2>2 comments</h2><ol class="comment-list">${`<li class="comment"><div class="comment-author">A reader says:</div><div class="comment-content"><p>I took the marker ferry last week and loved every minute of the crossing, thank you for this.</p></div><a href="#r">Reply</a></li>`.repeat(2)}</ol></div>`,
};

const countMarkers = (text) => text.split("marker").length - 1;

describe.each(Object.entries(TEMPLATES))("in a page built with %s", (_, renderTemplate) => {
  const convertInMiddle = (part) => convertBody(renderTemplate(H1 + PROSE[0] + PROSE[1] + part + PROSE[2])).markdown;
  const convertAtEnd = (part) => convertBody(renderTemplate(H1 + PROSE.join("") + part)).markdown;

  test("keeps the title and the text, and drops the boilerplate", () => {
    expect(convertAtEnd("")).toBe(["# Crossing the river", ...PROSE.map((p) => p.slice(3, -4))].join("\n\n"));
  });

  test.each(["<p>old pond<br>a frog jumps</p>", "<p>周六停航一天。</p>"])(
    "keeps all of %s, and nothing else",
    (part) => {
      expect(convertBody(renderTemplate(H1 + part)).markdown).toMatch(
        /^# Crossing the river\n\n(old pond\W+a frog jumps|周六停航一天。)$/,
      );
    },
  );

  test.each(Object.entries(CONTENT))("keeps %s", (_, part) => {
    expect([countMarkers(convertInMiddle(part)), countMarkers(convertAtEnd(part))]).toEqual([
      countMarkers(part),
      countMarkers(part),
    ]);
  });

  test.each(Object.entries(NOISE))("drops %s", (_, part) => {
    expect(convertAtEnd(part)).not.toContain("marker");
  });
});

test("keeps one copy of text that is duplicated for each screen size", () => {
  const text = PROSE.join("");
  const { markdown } = convertBody(
    TEMPLATES.landmarks(`${H1}<div class="wide">${text}</div><div class="narrow">${text}</div>`),
  );
  expect(markdown.split("Bicycles travel free")).toHaveLength(2);
});

test("keeps text that the plans of a price list share", () => {
  const shared = `<ul><li>Travel on any boat between the quay and the mill, from the first crossing to the last</li>
    <li>Bring a bicycle, a pram or a dog at no charge, wherever there is room on the deck</li>
    <li>Give it back within two weeks and have all of your money returned</li></ul>`;
  const renderPlan = (name) =>
    `<div class="plan"><h2>${name} pass</h2><p>Lasts one ${name} from the day that you first board with it.</p>${shared}</div>`;
  const plans = `<div class="plans">${["week", "month", "year"].map(renderPlan).join("")}</div>`;
  expect(convertBody(TEMPLATES.landmarks(H1 + PROSE.join("") + plans)).markdown.match(/a pram or a dog/g)).toHaveLength(
    3,
  );
});

test("keeps text in a container that only has the class name of a consent banner", () => {
  const boxed = `<div class="cmp-text cmp-text__banner">${PROSE[1]}</div>`;
  expect(convertBody(TEMPLATES.landmarks(H1 + PROSE[0] + boxed + PROSE[2])).markdown).toContain(PROSE[1].slice(3, -4));
});

test("keeps all of a fragment that has no boilerplate", () => {
  const { markdown } = htmlToMarkdown(
    `<h2>Fares</h2><p>Two coins.</p><ul>${renderLinks("Buy", "Refund")}</ul><p>Thanks</p>`,
  );
  expect(markdown).toBe("## Fares\n\nTwo coins.\n\n- [Buy](/3)\n- [Refund](/6)\n\nThanks");
});

test("keeps a page that is only a table, or only links", () => {
  const rows = Array.from({ length: 300 }, (_, i) => `<tr><td>${i}</td><td><a href="/${i}">row${i}</a></td></tr>`);
  expect(
    convertBody(TEMPLATES.landmarks(`${H1}<table>${rows.join("")}</table>`)).markdown.match(/row\d+/g),
  ).toHaveLength(300);
  const names = Array.from({ length: 40 }, (_, i) => `Stage${i} landing`);
  expect(
    convertBody(TEMPLATES.landmarks(`${H1}<ul>${renderLinks(...names)}</ul>`)).markdown.match(/Stage\d+/g),
  ).toHaveLength(40);
});

test("keeps the signatures and repeated notes of an API reference", () => {
  const renderEntry = (name) =>
    `<dl class="function"><dt class="sig"><code>ferry.${name}(quay)</code></dt><dd><p>Tells the crew to ${name} at the given quay, once every passenger is seated.</p>
    <div class="changed"><p>Changed in version 2: the quay may now be given by its name as well as by its number on the river chart.</p></div></dd></dl>`;
  const { markdown } = convertBody(
    TEMPLATES.landmarks(H1 + PROSE.join("") + ["moor", "wait", "load", "turn"].map(renderEntry).join("")),
  );
  expect(markdown.match(/`ferry\.\w+\(quay\)`/g)).toHaveLength(4);
  expect(markdown.match(/Changed in version 2/g)).toHaveLength(4);
});

describe("selector overrides", () => {
  const page = TEMPLATES.classes(`${H1}${PROSE.join("")}<p class="aside">Dogs <b class="x">never</b> pay.</p>`);

  test("keep and drop elements regardless of the model", () => {
    const { markdown } = convertBody(page, {
      includeSelectors: [".sidebar"],
      excludeSelectors: ["p.aside", ".sidebar h3"],
    });
    expect(markdown).toContain("Otters return");
    expect(markdown).toContain("Bicycles travel free");
    expect(markdown).not.toMatch(/Dogs|Most read/);
  });

  test("apply to inline elements", () => {
    expect(convertBody(page, { includeSelectors: ["p.aside"], excludeSelectors: [".x"] }).markdown).toContain(
      "Dogs pay.",
    );
  });

  test.each(["p[", ">", "video:contains(x)", "video::before"])(
    "fail with invalid_arguments that names the selector %s",
    (selector) => {
      const { failure } = convertBody(page, { excludeSelectors: [selector] });
      expect(failure).toMatchObject({ code: "invalid_arguments", message: expect.stringContaining(selector) });
    },
  );
});
