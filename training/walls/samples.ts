import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { WallKind } from "../../packages/core/src/classify/wall-model/kinds.js";

export type Label = WallKind | "content";

export interface Sample {
  line: string;
  label: Label;
  /** The title, then the parts of the body. */
  parts: string[];
}

export type Random = () => number;

const DIRECTORY = "training/walls/samples";
const FIELDS: Record<string, string> = {
  text: '<input name="answer">',
  user: '<input name="username">',
  email: '<input type="email" name="email">',
  password: '<input type="password" name="p">',
  code: '<input name="code">',
  otp: '<input name="c" autocomplete="one-time-code">',
  digits: '<input maxlength="1">'.repeat(6),
  captcha: '<input name="captcha">',
  widget: '<div data-sitekey="k"></div>',
  short: '<input name="v" maxlength="6">',
  number: '<input type="number" name="n">',
  radio: '<input type="radio" name="choice">',
  hidden: '<input type="hidden" name="s">',
  message: "<textarea></textarea>",
};
const MENU_ITEMS = ["Home", "News", "Products", "Prices", "Support", "Careers", "Our company", "Offers", "Sign in"];
const ASIDES = [
  "Free delivery on orders over fifty pounds, every day of the week.",
  "Call us on 555 0100",
  "Quay Group, 14 Harbour Street, Wendle, company number 0448812",
  "Follow us for the latest offers and stories from the team.",
  "English",
];
/** Text that real walls add to their message, and that says nothing of their kind. */
const FORMALITIES = [
  "For further details write to the Office of the Secretary, third floor, Building C, 120 Station Road, or telephone 555 0177 between nine and five on working days. Quote the date and time shown above.",
  "Ezzel kapcsolatban irodánk munkanapokon ad felvilágosítást. Lisätietoja saat asiakaspalvelusta arkisin. Frekari upplýsingar fást hjá þjónustuveri alla virka daga.",
  "We keep no record of who has seen this message. Our aim is to give every household a fast and dependable connection, and we thank you for choosing us. Details of our products, together with answers to common questions, are in the welcome pack that came with your first bill, and staff in any of our shops will be glad to go through them with you.",
  "Posted 4 May 2026",
  "Best viewed at 1024 by 768. Version 7.2.1, node 4.",
];
const EXTERNAL_LINKS = [
  '<a href="https://quay.example/">Quay</a>',
  '<a href="http://www.quay.example/">www.quay.example</a>',
  '<a href="mailto:info@quay.example">info@quay.example</a>',
];
const DIAGNOSTICS = ["203.0.113.24", "ID 5f0c2e91ab7d4410", "http://site.example/ 10.0.3.7"];
const LOGOS = ['<img src="/brand.png" alt="Quay">', '<img src="top.gif">'];
/** `%` stands for the body. */
export const OLD_LAYOUTS = [
  "<center>%</center>",
  '<center><br><br><font face="Arial" color="red">%</font></center>',
  '<table width="600" align="center" cellpadding="4"><tr><td>%</td></tr></table>',
  '<div align="center">%<br></div>',
  '<font size="2">%</font>',
];

const isPromptLabel = (label: Label) => label === "login_prompt" || label === "code_prompt";
export const pickItem = <T>(items: readonly T[], random: Random) => items[Math.floor(random() * items.length)] as T;
const renderLinks = (count: number) =>
  Array.from({ length: count }, (_, i) => `<li><a href="/p${i}">${MENU_ITEMS[i % MENU_ITEMS.length]}</a></li>`).join(
    "",
  );

function renderPart(part: string, headingTag: string): string {
  const [, field, label] = /^\[(\w+)\] ?(.*)/.exec(part) ?? [];
  if (field) return `<div><label>${label} ${FIELDS[field]}</label></div>`;
  if (part.startsWith("# ")) return `<${headingTag}>${part.slice(2)}</${headingTag}>`;
  if (part.startsWith("> ")) return `<div><a href="/next">${part.slice(2)}</a></div>`;
  if (part.startsWith("@ ")) return `<div><a href="https://other.example/">${part.slice(2)}</a></div>`;
  if (part.startsWith("(")) return `<button>${part.slice(1, -1)}</button>`;
  return part.startsWith("<") ? part : `<p>${part}</p>`;
}

/** Renders the parts of a sample, without a layout. */
export function renderBody(parts: readonly string[], label: Label, random: Random): string {
  const headingTag = pickItem(["h1", "h1", "h1", "h2", label === "content" ? "h1" : "div"], random);
  const body = parts.map((part) => renderPart(part, headingTag)).join("");
  if (!body.includes("<input")) return body;
  const isPrompt = isPromptLabel(label);
  const hasPassword = body.includes('"password"');
  const otherAction = isPrompt || hasPassword ? "/submit" : pickItem(["/submit", "/subscribe"], random);
  const action = random() < (isPrompt ? 0.55 : hasPassword ? 0.3 : 0) ? "/login" : otherAction;
  const state = isPrompt && random() < 0.3 ? "RelayState" : "t";
  const hidden = random() < (isPrompt ? 0.7 : 0.2) ? `<input type="hidden" name="${state}">` : "";
  const recovery = hasPassword && random() < (isPrompt ? 0.4 : 0.05) ? '<a href="/forgot">?</a>' : "";
  const name = random() < (isPrompt ? 0.5 : hasPassword ? 0.3 : 0) ? "login-box" : "box";
  return `<div class="${name}"><form action="${action}">${hidden}${body}${recovery}</form></div>`;
}

/**
 * Walls and content get the same layouts, so that a layout alone never decides. Only their frequencies differ: those of
 * walls follow the corpus, and those of content are set by judgement.
 */
export function renderSample([title, ...parts]: readonly string[], label: Label, random: Random): string {
  const isContent = label === "content";
  const isPrompt = isPromptLabel(label);
  const hasTrait = (inContent: number, inWall: number, inPrompt = inWall) =>
    random() < (isContent ? inContent : isPrompt ? inPrompt : inWall);
  let body = renderBody(parts, label, random);
  if (hasTrait(0.2, 0.04, 0.2) && parts.some((part) => !part.startsWith("<"))) return body;

  const isFramed = hasTrait(0.5, label === "soft_404" ? 0.55 : 0.15, 0.4);
  const isDesigned = hasTrait(isFramed ? 0.7 : 0.25, 0.85);
  if (hasTrait(0.2, 0.03)) body = `<article>${body}</article>`;
  else if (!isFramed && hasTrait(0.2, label === "block_notice" ? 0.05 : 0.2)) body = `<main>${body}</main>`;
  if (random() < 0.15) body += `<div>${pickItem(ASIDES, random)}</div>`;
  if (hasTrait(0, 0.25)) body += `<p>${pickItem(FORMALITIES, random)}</p>`;
  if (hasTrait(0.08, 0.25, 0.1)) body += `<p>${pickItem(EXTERNAL_LINKS, random)}</p>`;
  if (!isFramed && hasTrait(0.12, 0.12, 0.2)) body += `<ul>${renderLinks(pickItem([1, 2, 4], random))}</ul>`;
  if (hasTrait(0.006, 0.05, 0.01)) body += `<p>${pickItem(DIAGNOSTICS, random)}</p>`;
  if (hasTrait(0.05, 0.12)) body = `<h1>Quay</h1>${body.replaceAll("h1>", "h2>")}`;
  if (hasTrait(isFramed ? 0.3 : isDesigned ? 0.3 : 0.08, 0.5)) body = pickItem(LOGOS, random) + body;
  if (isDesigned && hasTrait(0.08, 0.45, 0.15)) body = pickItem(OLD_LAYOUTS, random).replace("%", () => body);
  if (hasTrait(0.1, 0.15)) body += "<br>";
  if (isFramed) {
    const menu = `<ul>${renderLinks(pickItem([2, 3, 5, 9, 20, 60], random))}</ul>`;
    const footer = `<p>${pickItem(ASIDES, random)}</p><ul>${renderLinks(3)}</ul><p>© Quay</p>`;
    body = random() < 0.6 ? `<nav>${menu}</nav><main>${body}</main><footer>${footer}</footer>` : menu + body + footer;
  }
  const heading = parts.find((part) => part.startsWith("# "))?.slice(2);
  const name = heading && random() < 0.35 ? heading : title;
  const head = [
    random() < 0.08 ? "" : `<title>${random() < 0.15 ? "Quay" : isFramed ? `${name} | Quay` : name}</title>`,
    isDesigned ? `<style>body { ${hasTrait(0.15, 0.35) ? "text-align: center" : "margin: 0"} }</style>` : "",
    hasTrait(0.12, 0.4, 0.3) ? '<meta http-equiv="Content-Type" content="text/html; charset=utf-8">' : "",
    isDesigned && hasTrait(0.7, 0.15, 0.5) ? '<meta name="viewport" content="width=device-width">' : "",
    hasTrait(0.05, 0.15) ? '<meta name="robots" content="noindex">' : "",
    hasTrait(0.15, 0.1, 0.2) ? '<meta name="description" content="Quay">' : "",
    hasTrait(0.08, 0) ? '<meta property="og:type" content="article">' : "",
    hasTrait(0.001, 0.05) ? '<meta http-equiv="refresh" content="5; url=http://next.example/">' : "",
  ];
  const doctype = hasTrait(0.06, 0.3) ? '<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01//EN">' : "<!doctype html>";
  return `${doctype}<html><head>${head.join("")}</head><body>${body}</body></html>`;
}

export function loadSamples(): Sample[] {
  const lines = readdirSync(DIRECTORY)
    .filter((file) => file.endsWith(".txt"))
    .sort()
    .flatMap((file) => readFileSync(join(DIRECTORY, file), "utf8").trim().split("\n"));
  let label: Label = "content";
  return lines.flatMap((line) => {
    if (!line.startsWith("## ")) return [{ line, label, parts: line.split(" | ") }];
    label = line.slice(3) as Label;
    return [];
  });
}
