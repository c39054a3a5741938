import { describe, expect, it } from "vitest";
import { serveRoutes } from "../support/server.js";
import { buildAppShell, CONTENT, createSharedBackend, createTranscoder, getRenderedMarkdown } from "./support.js";

const backend = createSharedBackend();
const transcode = createTranscoder(backend);

const servePage = (html, script, routes = {}) => serveRoutes({ "/": buildAppShell(script, CONTENT + html), ...routes });
const listItems = (page) => [...getRenderedMarkdown(page).matchAll(/Item (\d+)/g)].map(([, number]) => Number(number));
const listReasons = (page) => page.partial?.map(({ reason }) => reason);
const createRange = (length) => Array.from({ length }, (_, i) => i);
const RENDER_ITEMS = `const renderItems = (first, count) => Array.from({ length: count }, (_, i) =>
  "<div class=card><h3>Item " + (first + i) + "</h3><p>In stock</p><p>Ships today</p></div>").join("");`;

describe("paginationLimit in a browser", { timeout: 60_000 }, () => {
  it("follows numbered pages that rebuild the list, and reports the rest at the limit", async () => {
    const script = `${RENDER_ITEMS} function go(page) { root.innerHTML = "<div>" + renderItems(page * 3, 3) + "</div><ul class=pagination>" +
      [0, 1, 2].map((n) => '<li class="' + (n === page ? "active" : "") + '"><a href="#" onclick="go(' + n + ')">' + (n + 1) + "</a></li>").join("") + "</ul>"; } go(0);`;
    const { origin } = await servePage('<div id="root"></div>', script);
    const whole = await transcode(origin, { paginationLimit: 3 });
    expect([listItems(whole), whole.partial]).toEqual([createRange(9), undefined]);
    expect(whole.markdown.match(/In stock/g)).toHaveLength(9);
    const limited = await transcode(origin, { paginationLimit: 2 });
    expect([listItems(limited), listReasons(limited)]).toEqual([createRange(6), ["next_page"]]);
  });

  it.each([
    [
      "a lone Next button",
      `'<button ' + (page === 2 ? "disabled" : "") + ' onclick="go(' + (page + 1) + ')">Next ›</button>'`,
    ],
    [
      "numbers that disable the current page",
      `"<div class=pagination>" + [0, 1, 2].map((n) => "<button " + (n === page ? "disabled" : "") + " onclick=go(" + n + ")>" + (n + 1) + "</button>").join("") + "</div>"`,
    ],
  ])("follows %s", async (_, pager) => {
    const script = `function go(page) { root.innerHTML = "<p>Register</p><table><tr><td>Item " + page + "<td>1</table>" + ${pager}; } go(0);`;
    const page = await transcode((await servePage('<div id="root"></div>', script)).origin, { paginationLimit: 9 });
    expect(listItems(page)).toEqual([0, 1, 2]);
  });

  it("follows a pager that hides rows and wraps around", async () => {
    const script = `let page = 0; const draw = () => [...rows.children].forEach((row, i) => row.style.display = i >> 1 === page ? "" : "none");
      next.onclick = () => { page = (page + 1) % 3; draw(); }; draw();`;
    const rows = createRange(6).map((i) => `<tr><td>Item ${i}</td><td>1</td></tr>`);
    const html = `<table><tbody id="rows">${rows.join("")}</tbody></table><div class="pager"><button id="next">Next</button></div>`;
    const page = await transcode((await servePage(html, script)).origin, { paginationLimit: 9 });
    expect([listItems(page), page.partial]).toEqual([createRange(6), undefined]);
  });

  it.each([
    ["fails", { "/more": { status: 500, body: "Server error" } }],
    ["is disallowed by robots.txt", { "/more": "<p>Item 1</p>", "/robots.txt": "User-agent: *\nDisallow: /more" }],
  ])("keeps what was read if a later page %s", async (_, routes) => {
    const script = `more.onclick = async () => { list.innerHTML += await (await fetch("/more")).text(); };`;
    const { origin } = await servePage(
      '<div id="list"><p>Item 0</p></div><button id="more">Load more</button>',
      script,
      routes,
    );
    const page = await createTranscoder(backend, { respectRobots: true })(origin, { paginationLimit: 3 });
    expect([listItems(page), listReasons(page)]).toEqual([[0], expect.arrayContaining(["unreadable_page"])]);
    expect(page.markdown).not.toContain("Server error");
  });

  // Each step spends most of its time waiting for the timer, so the deadline interrupts one.
  it.each([
    ["the next items are pending", "count ? setTimeout(add, 900) : add();"],
    ["the control is disabled", "add(); more.disabled = true; setTimeout(() => more.disabled = false, 900);"],
  ])("reports the rest if deadlineMs passes while %s", async (_, handler) => {
    const script = `let count = 0; const add = () => { list.innerHTML += "<p>Item " + count++ + "</p>"; };
      more.onclick = () => { ${handler} };`;
    const { origin } = await servePage('<div id="list"></div><button id="more">Load more</button>', script);
    const page = await transcode(origin, { paginationLimit: 100, deadlineMs: 10_000 });
    expect(listItems(page)).toContain(0);
    expect(listReasons(page)).toEqual(["load_more"]);
  });

  it("never activates a control that submits, buys or deletes", async () => {
    const html = `<form method="post" action="/effect"><div class="pagination"><button>Next</button></div><button>Load more</button></form>
      <button class="buy-now" onclick="fetch('/effect')">Get more items</button>
      <button onclick="fetch('/effect')">Load more and delete these</button>
      <div><button>Previous</button><span>Step 1 of 3</span><button onclick="fetch('/effect')">Next</button></div>
      <div><button>Previous</button><button onclick="fetch('/effect', { method: 'POST' })">Next</button></div>
      <div role="tablist"><button role="tab" aria-controls="a" onclick="fetch('/effect')">Delete account</button>
      <button role="tab" aria-controls="b" onclick="fetch('/effect', { method: 'DELETE' })">History</button></div>
      <div role="tabpanel" id="a"></div><div role="tabpanel" id="b"></div>`;
    const { origin, requests } = await servePage(html, "");
    expect((await transcode(origin, { paginationLimit: 9 })).ok).toBe(true);
    expect(requests.map(({ url }) => url)).not.toContain("/effect");
  });

  it("reports an infinite scroll, and follows it to its end", async () => {
    const script = `let count = 0; const add = () => list.insertAdjacentHTML("beforeend", '<p style="height:1200px">Item ' + count++ + "</p>");
      new IntersectionObserver(([entry]) => entry.isIntersecting && count < 10 && fetch("/next").then(add)).observe(sentinel); add();`;
    const { origin } = await servePage('<div id="list"></div><div id="sentinel" style="height:9px"></div>', script, {
      "/next": (_, response) => setTimeout(() => response.end(), 60),
    });
    expect(listReasons(await transcode(origin))).toEqual(["load_more"]);
    const page = await transcode(origin, { paginationLimit: 20 });
    expect([listItems(page), page.partial]).toEqual([createRange(10), undefined]);
  });

  it("reads every row of a virtualized list once", async () => {
    const script = `const draw = () => { const first = Math.floor(view.scrollTop / 30); rows.innerHTML = Array.from({ length: Math.min(25, 150 - first) },
      (_, i) => '<div style="position:absolute;top:' + (first + i) * 30 + 'px">Item ' + (first + i) + " of the register</div>").join(""); };
      view.onscroll = draw; draw();`;
    const html =
      '<div id="view" style="height:600px;overflow:auto"><div id="rows" style="position:relative;height:4500px"></div></div>';
    const { origin } = await servePage(html, script);
    expect(listReasons(await transcode(origin))).toEqual(["load_more"]);
    const page = await transcode(origin, { paginationLimit: 5 });
    expect([listItems(page), page.partial]).toEqual([createRange(150), undefined]);
  });
});

describe("lazy tabs", { timeout: 60_000 }, () => {
  const TABS = `<div role="tablist">${["Alpha", "Beta", "Gamma"].map((label, i) => `<button role="tab" id="tab${i}" aria-controls="panel${i}">${label}</button>`).join("")}</div><div id="panels"></div>`;
  const SCRIPT = `async function open(i) { for (const tab of document.querySelectorAll("[role=tab]")) tab.ariaSelected = tab.id === "tab" + i;
    const response = await fetch("/panel" + i);
    panels.innerHTML = '<div role="tabpanel" id="panel' + i + '" aria-labelledby="tab' + i + '">' + await response.text() + "</div>"; }
    [tab0, tab1, tab2].forEach((tab, i) => tab.onmousedown = () => open(i)); open(0);`;
  const ROUTES = { "/panel0": "<p>Item 0</p>", "/panel1": "<p>Item 1</p>", "/panel2": "<p>Item 2</p>" };

  it("reads panels that are mounted only while selected", async () => {
    const page = await transcode((await servePage(TABS, SCRIPT, ROUTES)).origin);
    expect([listItems(page), page.partial]).toEqual([[0, 1, 2], undefined]);
  });

  it("opens Bootstrap tabs that have no ARIA roles", async () => {
    const html = `<ul><li><a data-toggle="tab" href="#first">Alpha</a><li><a data-toggle="tab" href="#second" onclick="second.innerHTML = '<p>Item 1</p>'; return false">Beta</a></ul>
      <div id="first"><p>Item 0</p></div><div id="second"></div>`;
    const page = await transcode((await servePage(html, "")).origin);
    expect([listItems(page), page.partial]).toEqual([[0, 1], undefined]);
  });

  it("reports a panel that fails to load", async () => {
    const page = await transcode((await servePage(TABS, SCRIPT, { ...ROUTES, "/panel1": { status: 500 } })).origin);
    expect([listItems(page), listReasons(page)]).toEqual([[0, 2], ["unloaded_content"]]);
  });
});
