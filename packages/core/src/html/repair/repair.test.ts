import { describe, expect, it } from "vitest";
import { createArticle } from "../../../../../test/support/pages.js";
import { convertHtml } from "../../formats/html/convert-html.js";

function convertToMarkdown(body: string | Uint8Array, contentType?: string) {
  const { blocks } = convertHtml({ body, contentType, url: "https://ferry.example/" }, { extractor: "full" });
  return blocks.map(({ markdown }) => markdown).join("\n\n");
}
const convertArticle = (content: string) => convertToMarkdown(createArticle(content));

describe("tabs with no roles", () => {
  it.each([
    `<div class="tab-buttons"><button>Bus</button><button>Boat</button></div>
     <div class="tab-panel">By road</div><div class="tab-panel" style="display:none">By river</div><p>After</p>`,
    `<div class="tabs"><input type="radio"><label>Bus</label><input type="radio"><label>Boat</label></div>
     <div><div class="active">By road</div><div>By river</div></div>`,
    `<div><input type="radio"><label class="sd-tab-label">Bus</label><div class="sd-tab-content">By road</div>
     <input type="radio"><label class="sd-tab-label">Boat</label><div class="sd-tab-content">By river</div></div>`,
    '<div class="tab" data-title="Bus"><p>By road</p></div><div class="tab" data-title="Boat" hidden><p>By river</p></div>',
    "<x-tab>Bus</x-tab><x-tab>Boat</x-tab><x-tab-panel>By road</x-tab-panel><x-tab-panel>By river</x-tab-panel>",
  ])("puts each label above its panel", (tabs) => {
    expect(convertArticle(tabs)).toContain("**Bus**\n\nBy road\n\n**Boat**\n\nBy river");
  });

  it.each([
    `<ul class="tabs"><li><a href="/bus">Bus</a></li><li><a href="/boat">Boat</a></li></ul>
     <div class="panel">One</div><div class="panel">Two</div>`,
    '<div class="tabs"><button>Bus</button><button>Boat</button></div><div class="tab-panel">By river</div>',
  ])("adds no label for links to other pages, or when panels are missing", (tabs) => {
    expect(convertArticle(tabs)).not.toContain("**Bus**");
  });
});

describe("tables", () => {
  const renderRow = (role: string, ...cells: string[]) =>
    `<div role="row">${cells.map((cell) => `<span role="${role}">${cell}</span>`).join("")}</div>`;
  const rows = `${renderRow("columnheader", "Quay", "Fare")}<div role="rowgroup">${renderRow("cell", "North", "5")}</div>`;

  it("converts a table built from ARIA roles", () => {
    expect(convertArticle(`<div role="table">${rows}</div>`)).toContain(
      "| Quay | Fare |\n| --- | --- |\n| North | 5 |",
    );
  });

  it("keeps text outside the cells", () => {
    expect(convertArticle(`<div role="grid"><p>Winter only</p>${rows}</div>`)).toContain("Winter only");
  });

  it("uses the label of an icon that is alone in a cell", () => {
    const icon = '<svg aria-label="Yes"><path d="M0 0"/></svg>';
    const table = `<table><tr><th>Quay<th>Ramp<tr><td>North ${icon}<td>${icon}</table>`;
    expect(convertArticle(table)).toContain("| North | Yes |");
  });
});

it("keeps one of two equal theme variants, and both if they differ", () => {
  const renderThemeVariants = (dark: string) =>
    `<pre class="dark:hidden">sail()</pre><pre class="hidden dark:block">${dark}</pre>`;
  expect(convertArticle(renderThemeVariants("sail()")).match(/sail\(\)/g)).toHaveLength(1);
  expect(convertArticle(renderThemeVariants("moor()"))).toContain("moor()");
});

it("decodes an email address that Cloudflare obfuscated", () => {
  const link = '<a href="/cdn-cgi/l/email-protection" data-cfemail="422302206c212d">[email protected]</a>';
  expect(convertArticle(`<p>Write to ${link}.</p>`)).toContain("Write to a@b.co.");
});

it("removes the visual duplicate of a price", () => {
  expect(convertArticle('<p>Fare <span>€5.49</span><span aria-hidden="true">€<b>5</b>.49</span></p>')).toMatch(
    /^Fare €5\.49$/m,
  );
});

it("converts an AMP image", () => {
  expect(convertArticle('<amp-img src="/quay.jpg" alt="Quay"></amp-img>')).toContain(
    "![Quay](https://ferry.example/quay.jpg)",
  );
});

it("parses XHTML with a self-closing script tag", () => {
  const page = createArticle().replace("</head>", '<script src="a.js"/></head>');
  expect(convertToMarkdown(Buffer.from(page), "application/xhtml+xml")).toContain("north quay");
});
