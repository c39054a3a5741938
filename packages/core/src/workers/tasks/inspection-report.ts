import { type DefaultTreeAdapterTypes, defaultTreeAdapter, html, serializeOuter } from "parse5";
import type { Explanation } from "../../select/explain.js";

export interface InspectionReport {
  title: string;
  /** Short facts for the top of the report. */
  facts: string[];
  explanations: Explanation[];
  /** The Markdown, or the error code and message. */
  outcome: string;
}

const STYLE = `
* { box-sizing: border-box }
body { margin: 0; height: 100vh; display: grid; grid-template: auto 1fr / 1fr 1fr; font: 14px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff }
header { grid-column: 1 / 3; padding: 10px 16px; border-bottom: 1px solid #ccc; overflow-wrap: anywhere }
h1 { margin: 0 0 2px; font-size: 17px }
header span { margin-right: 18px; color: #555 }
main, pre { margin: 0; overflow: auto; overflow-wrap: anywhere }
pre { padding: 12px 16px; border-left: 1px solid #ccc; white-space: pre-wrap; font-size: 13px }
main > div { display: grid; grid-template-columns: 96px 1fr; padding: 4px 10px; border-bottom: 1px solid #fff; content-visibility: auto; contain-intrinsic-size: auto 44px }
.kept { background: #dff3e4; border-left: 4px solid #17803d }
.dropped { background: #fbe9e7; border-left: 4px solid #c2412d; color: #5c5c5c }
.verdict { font-variant-numeric: tabular-nums; font-size: 12px }
small { display: block; color: #6b6b6b; font: 11px ui-monospace, monospace }
mark { margin-left: 8px; padding: 0 5px; border-radius: 3px; background: #ffdf70 }
header:has(:checked) ~ main .dropped { display: none }
`;

/** Renders a self-contained HTML page. It is built as a tree, so the inspected page's text cannot become markup. */
export function renderReport({ title, facts, explanations, outcome }: InspectionReport): string {
  const head = buildElement(
    "head",
    {},
    buildElement("meta", { charset: "utf-8" }),
    buildElement("meta", {
      "http-equiv": "Content-Security-Policy",
      content: "default-src 'none'; style-src 'unsafe-inline'",
    }),
    buildElement("title", {}, `Occam: ${title}`),
    buildElement("style", {}, STYLE),
  );
  const header = buildElement(
    "header",
    {},
    buildElement("h1", {}, title),
    ...facts.map((fact) => buildElement("span", {}, fact)),
    buildElement("label", {}, buildElement("input", { type: "checkbox" }), " Hide what was dropped"),
  );
  const main = buildElement("main", {});
  for (const explanation of explanations) defaultTreeAdapter.appendChild(main, buildRow(explanation));
  const body = buildElement("body", {}, header, main, buildElement("pre", { dir: "auto" }, outcome));
  return `<!doctype html>\n${serializeOuter(buildElement("html", { lang: "en" }, head, body))}\n`;
}

function buildRow({ text, element, score, kept, rule }: Explanation) {
  const verdict = kept ? "kept" : "dropped";
  const source = buildElement("small", {}, element, ...(rule ? [buildElement("mark", {}, rule)] : []));
  return buildElement(
    "div",
    { class: verdict },
    buildElement("div", { class: "verdict" }, `${score.toFixed(2)} ${verdict}`),
    buildElement("div", { dir: "auto" }, text, source),
  );
}

function buildElement(
  tag: string,
  attributes: Record<string, string>,
  ...children: (DefaultTreeAdapterTypes.Element | string)[]
) {
  const attrs = Object.entries(attributes).map(([name, value]) => ({ name, value }));
  const element = defaultTreeAdapter.createElement(tag, html.NS.HTML, attrs);
  for (const child of children) {
    if (typeof child === "string") defaultTreeAdapter.insertText(element, child);
    else defaultTreeAdapter.appendChild(element, child);
  }
  return element;
}
