import { isObject, type JsonObject, parseJson } from "../json-ld.js";
import type { Page } from "../page.js";
import { type Element, getAttribute, getText } from "../tree.js";
import { renderElement, renderPassage } from "./markup.js";

const ASSIGNMENT = /^\s*(?:window\.)?__\w*(?:STATE|DATA|NUXT|remixContext)\w*\s*=\s*(?=\{)/i;
const CONTENT_KEY =
  /^(?:(?:article|post|story|main|full|rendered)_?)?(?:body|content|text|html|markdown|rendered|cooked|paragraphs?)(?:_?(?:html|text))?$/i;
/** Applications embed their UI strings and legal text in every page. */
const NON_CONTENT_KEY =
  /i18n|intl|locale|translation|messages|dictionary|strings|labels|config|settings|cookie|consent|legal|terms|footer|header|nav|menu|seo|banner|promo|related|recommend|error/i;
const MAX_TITLED_PARTS = 6;
const MAX_NESTING = 40;
/** Shorter strings are labels, unless they are in rich text. */
const MIN_PASSAGE_LENGTH = 80;

/** Renders as HTML the prose in embedded application data, such as `__NEXT_DATA__`. */
export function renderPageData({ scripts, payloads, documentTitle }: Page): string {
  const parts = new Set<string>();
  let isTitled = false;
  let richSize = 0;
  const collectProse = (value: unknown, inContent: boolean, depth: number) => {
    if (depth > MAX_NESTING) return;
    if (typeof value === "string") {
      if (value.startsWith('{"')) collectProse(parseJson(value), false, depth + 1);
      else if (inContent && isProse(value)) parts.add(renderPassage(value));
    } else if (Array.isArray(value)) {
      richSize = Math.max(richSize, value.filter(isObject).map(renderRichText).join("").length);
      for (const item of value) collectProse(item, inContent, depth + 1);
    } else if (isObject(value)) {
      const title = value.title ?? value.headline ?? value.heading;
      isTitled ||= typeof title === "string" && title.length > 8 && documentTitle.includes(title);
      const rich = renderRichText(value);
      if (rich) return void parts.add(rich);
      const heading = parts.size === 0 ? "h1" : "h2";
      if (Object.entries(value).some(([key, inner]) => CONTENT_KEY.test(key) && isProse(inner))) {
        parts.add(renderElement(heading, title));
      }
      for (const [key, inner] of Object.entries(value)) {
        if (!NON_CONTENT_KEY.test(key)) collectProse(inner, CONTENT_KEY.test(key), depth + 1);
      }
    }
  };
  for (const script of scripts) collectProse(parseScriptData(script), false, 0);
  for (const payload of payloads) collectProse(parseJson(payload), false, 0);
  const html = [...parts].join("");
  // Scattered strings from application state are not content. Requires one dominant text, or a few under the page's
  // title.
  const maxPartLength = [...parts].reduce((max, part) => Math.max(max, part.length), richSize);
  return maxPartLength * (isTitled ? MAX_TITLED_PARTS : 2) >= html.length ? html : "";
}

export function parseScriptData(script: Element): unknown {
  const text = getText(script);
  if (getAttribute(script, "type") === "application/json") return parseJson(text);
  const start = ASSIGNMENT.exec(text)?.[0].length;
  return start === undefined ? undefined : parseJson(text.slice(start, text.lastIndexOf("}") + 1));
}

function isProse(value: unknown): boolean {
  return (
    typeof value === "string" &&
    value.length >= MIN_PASSAGE_LENGTH &&
    /[\s。]/.test(value) &&
    !/^\s*[{[]|[;}]\s*\}|=>|function\s*\(/.test(value)
  );
}

/** Renders a paragraph or heading of a CMS rich-text tree, in which each text run is a node. */
function renderRichText(node: JsonObject): string {
  const kind = node.nodeType ?? node._type ?? node.type;
  if (typeof kind !== "string" || !/^(?:paragraph|block|heading)/.test(kind)) return "";
  return renderElement(kind.startsWith("heading") ? "h2" : "p", joinTextRuns(node.content ?? node.children, 0));
}

function joinTextRuns(nodes: unknown, depth: number): string {
  if (!Array.isArray(nodes) || depth > MAX_NESTING) return "";
  return nodes
    .filter(isObject)
    .map(
      (node) =>
        [node.text, node.value].find((text) => typeof text === "string") ??
        joinTextRuns(node.content ?? node.children, depth + 1),
    )
    .join("");
}
