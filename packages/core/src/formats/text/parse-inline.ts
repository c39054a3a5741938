import type { Block, Link, Media } from "../../block.js";

export interface InlineOptions {
  baseUrl?: string;
  images?: "link" | "alt" | "none";
  compactLinks?: boolean;
}

// Every quantifier stops at a character that could start another match, which keeps the scan linear.
const TARGET = String.raw`\(\s?<?((?:[^\s()<>]|\([^\s()]*\))*)>?(?:\s+"[^"(]*")?\s?\)`;
const CODE = "(?<!`)(`{1,2})([^`]+)\\1";
const IMAGE = new RegExp(String.raw`${CODE}|(?<!\\)!\[([^[\]]*)\]${TARGET}`, "g");
const LINK = new RegExp(String.raw`${CODE}|(?<![\\!])\[((?:[^[\]]|\[[^[\]]*\])*)\]${TARGET}`, "g");
const INLINE_MARKUP = new RegExp(
  String.raw`${CODE}|\\([!-/:-@[-\x60{-~])|(?<![\w*])(\*{1,3}|_{1,3})(?=\S)([^*_]+)\4(?!\w)`,
  "g",
);
const BLOCK_MARKERS = /^ {0,8}(?:> ?|#{1,6} +|[-*+] +|\d{1,9}[.)] +)+/gm;

/**
 * Extracts the text, links and images of a Markdown block, and rewrites it for `images` and `compactLinks`. A full
 * parser is more exact in rare cases, but takes seconds per megabyte and far longer on runs of brackets.
 */
export function parseInline(
  source: string,
  { baseUrl, images = "link", compactLinks }: InlineOptions,
): Pick<Block, "markdown" | "text" | "links" | "media"> {
  const links: Link[] = [];
  const media: Media[] = [];
  let markdown = source;
  let text = source;
  if (source.includes("](")) {
    const toAbsoluteUrl = (target: string) => (URL.canParse(target, baseUrl) ? new URL(target, baseUrl).href : target);
    text = replaceOutsideCode(source, IMAGE, (alt, target) => {
      if (!target.startsWith("data:")) media.push({ url: toAbsoluteUrl(target), kind: "image", alt });
      return images === "none" ? "" : alt;
    });
    if (images !== "link") markdown = text;
    if (compactLinks) markdown = replaceOutsideCode(markdown, LINK, (label) => label);
    text = replaceOutsideCode(text, LINK, (label, target) => {
      links.push({ text: stripInlineMarkup(label), href: toAbsoluteUrl(target) });
      return label;
    });
  }
  return {
    markdown,
    text: stripInlineMarkup(text.replace(BLOCK_MARKERS, "")).trim(),
    links,
    ...(media.length > 0 && { media }),
  };
}

function replaceOutsideCode(
  text: string,
  pattern: RegExp,
  getReplacement: (label: string, target: string) => string,
): string {
  return text.replace(pattern, (match, ticks, _code, label, target) => (ticks ? match : getReplacement(label, target)));
}

function stripInlineMarkup(text: string): string {
  return text.replace(
    INLINE_MARKUP,
    (_match, _ticks, code, escaped, _mark, emphasized) => code ?? escaped ?? emphasized,
  );
}
