// Links with a `#:~:text=` directive (URL Fragment Text Directives), which a browser scrolls to and highlights.
import { collapseWhitespace } from "../html/tree.js";
import { stripMarkup, UNSPACED_SCRIPT } from "./quote.js";

const MAX_EXACT_LENGTH = 300;
const MAX_TERM_LENGTH = 60;

/** Footnote references, images and math: a block's text has other characters there than the rendered page. */
const UNRENDERED_MARKUP =
  /\[\^[\w-]+\](?!:)|!\[(?:\\.|[^[\]\\])*\]\([^\s]*?\)|(?<!\\)\$[^\s$](?:[^$\n]*[^\s$\\])?\$(?!\d)/g;
/** A browser matches a term within one paragraph or cell, and not across the marks of a `<q>` or a ruby annotation. */
const TERM_SEPARATOR = /[\n\t“”]| \| |(?<=\p{sc=Han})\([^()\s]{1,40}\)/u;

export interface QuoteLocation {
  url: string;
  quote: string;
  /** The text of the block in which `quote` starts. */
  text: string;
  /** The page of a PDF on which that block starts. */
  page?: number;
}

export const stripFragment = (url: string): string => url.replace(/#.*/s, "");

/** `markdown` shows where the page has a footnote reference, an image or math, which a term must not span. */
export function createTextFragmentLink({ url, quote, text, page }: QuoteLocation, markdown = ""): string {
  if (page) return createPageLink(url, page);
  const parts = extendToWords(quote, text).split(TERM_SEPARATOR).filter(hasWord);
  // Only the first and the last part supply a term.
  const runs = parts
    .toSpliced(1, parts.length - 2)
    .flatMap((run) => splitAtUnrenderedMarkup(run.trim(), markdown))
    .filter(hasWord);
  const [first = quote, last = first] = [runs[0], runs.at(-1)];
  const usesRange = runs.length > 1 || first.length > MAX_EXACT_LENGTH;
  const terms = usesRange ? [takeWords(first, "start"), takeWords(last, "end")] : [first];
  return getLinkPrefix(url) + terms.map(encodeTerm).join(",");
}

/** Whether `link` leads to `url`, and highlights text of `quote` only. */
export function isTextFragmentLink(link: string, { url, quote, text, page }: QuoteLocation): boolean {
  if (page) return link === createPageLink(url, page);
  const prefix = getLinkPrefix(url);
  const encodedTerms = link.slice(prefix.length).split(",");
  if (!link.startsWith(prefix) || encodedTerms.length > 2) return false;
  const edges = new RegExp(`^${UNSPACED_SCRIPT.source}+|${UNSPACED_SCRIPT.source}+$`, "gu");
  return encodedTerms.every((encodedTerm) => {
    const term = new URLSearchParams(`term=${encodedTerm}`).get("term") ?? "";
    if (term === "" || encodeTerm(term) !== encodedTerm) return false;
    return quote.toWellFormed().includes(term) || (text.includes(term) && quote.includes(term.replace(edges, "")));
  });
}

/** RFC 8118. It has no text directive, because a PDF viewer that does not know those would then ignore the page. */
const createPageLink = (url: string, page: number) => `${stripFragment(url)}#page=${page}`;

/** A client-side route in the fragment is preserved before the directive. */
const getLinkPrefix = (url: string) => `${/#[!/]/.test(url) ? url : `${stripFragment(url)}#`}:~:text=`;

const hasWord = (text: string) => /[\p{L}\p{N}]/u.test(text);

const splitIntoWords = (text: string) => new Intl.Segmenter("en", { granularity: "word" }).segment(text);

/** A term must start and end at a word boundary, which a quote in a script without spaces need not. */
function extendToWords(quote: string, text: string): string {
  const start = UNSPACED_SCRIPT.test(quote) ? text.indexOf(quote) : -1;
  if (start < 0) return quote;
  const segments = splitIntoWords(text);
  const [first, last] = [segments.containing(start), segments.containing(start + quote.length - 1)];
  return first && last ? text.slice(first.index, last.index + last.segment.length) : quote;
}

/** Returns the longest leading and trailing parts of `run` that are contiguous on the rendered page. */
function splitAtUnrenderedMarkup(run: string, markdown: string): string[] {
  const lines = markdown.split("\n").filter((line) => line.search(UNRENDERED_MARKUP) >= 0);
  for (const line of lines) {
    const parts = line.split(UNRENDERED_MARKUP).map((part) => collapseWhitespace(stripMarkup(part, "")).trim());
    if (parts.some((part) => part.includes(run))) return [run];
    const pieces = parts.flatMap((part, index) => {
      if (part !== "" && run.includes(part)) return part;
      const isInner = (side: string) => (side === "start" ? index < parts.length - 1 : index > 0);
      return (["start", "end"] as const).filter(isInner).flatMap((side) => findOverlap(run, part, side) ?? []);
    });
    // A line that accounts for less than half of `run` is another line with a few words in common.
    if (pieces.join("").length * 2 > run.length) return pieces;
  }
  return [run];
}

/** The longest `side` of `run` that is also the opposite end of `part`. */
function findOverlap(run: string, part: string, side: "start" | "end"): string | undefined {
  for (let length = Math.min(run.length, part.length); length > 1; length--) {
    const piece = side === "start" ? run.slice(0, length) : run.slice(-length);
    if (side === "start" ? part.endsWith(piece) : part.startsWith(piece)) return piece;
  }
  return undefined;
}

/** Whole words from one end of `run`, up to `MAX_TERM_LENGTH` characters but at least one word. */
function takeWords(run: string, side: "start" | "end"): string {
  if (run.length <= MAX_TERM_LENGTH) return run;
  const boundary = splitIntoWords(run).containing(
    side === "start" ? MAX_TERM_LENGTH : run.length - MAX_TERM_LENGTH - 1,
  );
  const { index = 0, segment = run } = boundary ?? {};
  const term = side === "start" ? run.slice(0, index) : run.slice(index + segment.length);
  return term.trim() || segment;
}

/** `-` is syntax in the directive, and a parenthesis would terminate a Markdown link. */
function encodeTerm(term: string): string {
  const encoded = encodeURIComponent(term.toWellFormed());
  return encoded.replace(/[-()]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}
