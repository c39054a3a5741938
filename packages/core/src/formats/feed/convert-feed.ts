import { serialize } from "parse5";
import { type Block, joinBlocks } from "../../block.js";
import type { PartialEntry } from "../../document.js";
import { createLimitError } from "../../failure.js";
import { decodeText } from "../../html/decode.js";
import { stripInvisible } from "../../html/invisible.js";
import { parsePage } from "../../html/parse-page.js";
import { collapseWhitespace, createElement, type Element, getText, isElement, setAttribute } from "../../html/tree.js";
import { type MarkdownOptions, toBlocks } from "../../markdown/to-blocks.js";
import { stripUserinfo } from "../../url.js";
import {
  type DetectedSource,
  type DocumentOptions,
  type FormatResult,
  getMarkdownOptions,
  type JsonFeed,
} from "../format.js";
import { toCodeBlock } from "../text/convert-text.js";
import { type FeedContent, type FeedEntry, parseChannel } from "./parse-feed.js";

const MAX_ENTRIES = 20_000;
const MAX_NODES = 300_000;

/** Converts a feed to its title and a section per entry. A malformed feed is returned as a code block. */
export function convertFeed(source: DetectedSource, documentOptions: DocumentOptions): FormatResult {
  const { text: decodedText, warnings } = decodeText(source);
  const text = stripInvisible(decodedText);
  const options = getMarkdownOptions(source, documentOptions);
  const channel = parseChannel(text, options.baseUrl);
  if (!channel) {
    warnings.push("feed_malformed: the document could not be read as a feed, so this is its source");
    return { ...toCodeBlock(text, source.format.mediaType.endsWith("json") ? "json" : "xml"), warnings };
  }
  if (channel.entries.length > MAX_ENTRIES) throw createLimitError("feed_entries", MAX_ENTRIES, "entries");
  // Each field is parsed separately, so the parser's node limit does not bound their sum.
  const fields = [channel.description, ...channel.entries.flatMap((entry) => [entry.summary, entry.content])];
  if (fields.reduce((sum, field) => sum + countNodes(field), 0) > MAX_NODES)
    throw createLimitError("feed_nodes", MAX_NODES, "tags and lines");

  const title = toSingleLine(channel.title);
  const blocks = [
    convertNodes([createElement("h1", [title]), parseContent(channel.description)], options),
    ...channel.entries.map((entry) => convertNodes(buildEntrySection(entry), { ...options, baseUrl: entry.baseUrl })),
  ].flat();
  if (channel.truncated) warnings.push("feed_truncated: the feed stops early; these are its whole entries");
  if (channel.entries.length === 0) warnings.push("feed_empty: the feed has no entries");
  const partial: PartialEntry[] = channel.truncated ? [{ reason: "truncated" }] : [];
  if (channel.nextUrl && channel.nextUrl !== source.url && channel.entries.length > 0)
    partial.push({ reason: "next_page", url: stripUserinfo(channel.nextUrl) });
  return {
    blocks,
    title,
    meta: channel.language ? { lang: channel.language } : {},
    warnings,
    ...(partial.length > 0 && { partial }),
    ...(documentOptions.jsonFeed && {
      feed: { title, items: channel.entries.map((entry) => toJsonFeedItem(entry, options)) },
    }),
  };
}

/** The tree is generated, so a CSS path into it would match nothing in the feed. */
function convertNodes(nodes: Element[], options: MarkdownOptions): Block[] {
  return toBlocks([createElement("div", nodes)], options).map((block) => ({ ...block, selector: "" }));
}

function buildEntrySection(entry: FeedEntry): Element[] {
  const date = normalizeDate(entry.date)
    .replace(/:\d\d\.\d+Z$/, " UTC")
    .replace(/(?<=\d)T(?=\d)/, " ");
  const title = toSingleLine(entry.title) || date || entry.link || "Untitled";
  const byline = [date === title ? "" : date, entry.author].filter(Boolean).join(" · ");
  const content = parseContent(entry.content);
  const summary = parseContent(entry.summary);
  // A summary is often a truncated copy of the content.
  const isSummaryDuplicate =
    entry.content && extractAlphanumerics(content).includes(extractAlphanumerics(summary).slice(0, 60));
  return [
    createElement("h2", [entry.link ? createLink(entry.link, title) : title]),
    createElement("p", [stripInvisible(byline)]),
    ...(isSummaryDuplicate ? [content] : [summary, content]).map(demoteHeadings),
    ...entry.attachments.map((url) =>
      createElement("p", [
        createLink(
          url,
          url
            .replace(/[?#].*/, "")
            .split("/")
            .at(-1) || url,
        ),
      ]),
    ),
  ];
}

function toJsonFeedItem(entry: FeedEntry, options: MarkdownOptions): JsonFeed["items"][number] {
  const summary = parseContent(entry.summary ?? entry.content);
  const summaryHtml = serialize(summary).trim();
  const blocks = convertNodes([summary], { ...options, baseUrl: entry.baseUrl });
  return {
    title: toSingleLine(entry.title),
    link: entry.link ?? "",
    publishedAt: normalizeDate(entry.date),
    summaryHtml,
    summaryText: blocks.map((block) => block.text).join("\n"),
    summaryMarkdown: joinBlocks(blocks),
  };
}

function parseContent(content: FeedContent = { text: "" }): Element {
  if ("html" in content) return createElement("div", parsePage(`<body>${content.html}`).body.childNodes);
  const paragraphs = stripInvisible(content.text)
    .split(/\r?\n[ \t]*\r?\n/)
    .filter((text) => text.trim() !== "");
  const insertLineBreaks = (text: string) =>
    text.split("\n").flatMap((line, index) => (index ? [createElement("br"), line] : line));
  return createElement(
    "div",
    paragraphs.map((text) => createElement("p", insertLineBreaks(text.trim()))),
  );
}

function countNodes(content: FeedContent = { text: "" }): number {
  return ("html" in content ? content.html.match(/<\w/g) : content.text.match(/\n/g))?.length ?? 0;
}

const toSingleLine = (content: FeedContent = { text: "" }) =>
  collapseWhitespace("html" in content ? getText(parseContent(content)) : stripInvisible(content.text));
const extractAlphanumerics = (element: Element) => getText(element).replace(/[^\p{L}\p{N}]+/gu, "");

/** A date without a time zone is returned unchanged, because parsing it would depend on the local zone. */
function normalizeDate(dateText = ""): string {
  const time = /:\d\d(\.\d+)? ?(Z|UTC?|GMT|[ECMP][SD]T|[+-]\d\d:?\d\d)$/i.test(dateText)
    ? Date.parse(dateText)
    : Number.NaN;
  return Number.isNaN(time) ? dateText : new Date(time).toISOString();
}

function createLink(href: string, text: string): Element {
  const link = createElement("a", [text]);
  setAttribute(link, "href", href);
  return link;
}

/** Keeps an entry's headings below its `h2` title. */
function demoteHeadings(element: Element): Element {
  const level = /^h([1-5])$/.exec(element.tagName)?.[1];
  if (level) element.tagName = element.nodeName = `h${Math.max(3, Number(level) + 1)}`;
  for (const child of element.childNodes) if (isElement(child)) demoteHeadings(child);
  return element;
}
