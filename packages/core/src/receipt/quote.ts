/** The index of the first matched block, and the matched source text of each block from there on. */
export interface QuoteMatch {
  firstBlock: number;
  pieces: string[];
}

/** Searches for `quote` verbatim, then without enclosing quotation marks, then without Markdown syntax.
 * A match never spans the start of a text whose index is in `gaps`. */
export function findQuote(
  texts: readonly string[],
  quote: string,
  gaps: readonly number[] = [],
): QuoteMatch | undefined {
  const normalized = texts.map((text) => normalizeText(text).trim());
  // Normalized text has no line feed, so no quote matches across one.
  const gapIndexes = new Set(gaps);
  const page = normalized.reduce((joined, text, i) => joined + (gapIndexes.has(i) ? "\n" : " ") + text, "").slice(1);
  const forms = [quote, stripMarkup(quote, "$1"), stripMarkup(quote, "")].map((form) => normalizeText(form).trim());
  for (const form of new Set(forms.flatMap((form) => [form, form.replace(/^' ?(.*?) ?'$/, "$1")]))) {
    const start = findWholeWords(page, form);
    if (start >= 0) return extractMatch(texts, normalized, start, start + form.length);
  }
  return undefined;
}

/** Whether `texts` contain `quote`. Markup is not stripped, because a link target could conceal arbitrary text. */
export function containsQuote(texts: readonly string[], quote: string): boolean {
  return findWholeWords(normalizeText(texts.join(" ")), normalizeText(quote).trim()) >= 0;
}

/** Normalizes Unicode, invisible characters, punctuation variants and whitespace. Preserves case and digits. */
function normalizeText(text: string): string {
  return text
    .normalize("NFD")
    .replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, "")
    .replace(/["‘’‚‛“”„‟«»‹›ʼ]/g, "'")
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replaceAll("…", "...")
    .replace(/[\s|]{2,}|[^\S ]|\|/g, " ");
}

/** Splits text at each fenced code block into prose, fence and code. A quote may end before the closing fence. */
const FENCED = /^[ >]*(`{3,}|~{3,})[^`\n]*\n(.*?)(?:^[ >]*\1|(?!.))/ms;
const LINE_MARKUP = /^(?:[ \t>]|#{1,6} |[-*+] |\d{1,9}[.)] |\[[ x]\] |\[\^[\w-]+\]: )*(?:\|[ :|-]+$|`{3,}$)?/gm;
const LINK = /\[((?:\\.|[^[\]\\]){0,1000})\]\((?:\\.|[^()\s\\]|\([^()\s]*\)){0,2000}\)/g;
const IMAGE = new RegExp(`!${LINK.source}`, "g");
/** Matches an escape, code span, autolink or delimiter. `2*3`, `a * b`, `~5` and `snake_case` are preserved. */
const INLINE_MARKUP =
  /\\([!-/:-@[-`{-~])|(`{1,9})([^`]+)\2|<(https?:[^<>\s]+)>|(\d\*\d| \*+ |[\p{L}\p{N}]_+(?=[\p{L}\p{N}]))|<\/?(?:su[bp]|br)>|\[\^[\w-]+\]|[*_`]|~~|\\$/gmu;

/** Uses regular expressions instead of a Markdown parser, because `quote` may start or end inside markup. */
export function stripMarkup(quote: string, image: string): string {
  const stripProseMarkup = (prose: string) =>
    prose
      .replace(LINE_MARKUP, "")
      .replace(IMAGE, image)
      .replace(LINK, "$1")
      .replace(INLINE_MARKUP, (mark, escaped, _, code, url, literal) => {
        return escaped ?? code ?? url ?? literal ?? (mark === "<br>" ? " " : "");
      });
  const parts = quote.split(FENCED);
  return parts.map((part, i) => (i % 3 === 0 ? stripProseMarkup(part) : i % 3 === 2 ? part : "")).join(" ");
}

/** Matches at word and number boundaries only: "safe" does not match "unsafe", nor "5" "1.5". */
function findWholeWords(page: string, words: string): number {
  // Bounds the comparisons on an adversarially repetitive page.
  let remainingAttempts = words === "" ? 0 : 1e8 / (words.length + 500);
  for (
    let position = page.indexOf(words);
    position >= 0 && remainingAttempts-- > 0;
    position = page.indexOf(words, position + 1)
  ) {
    if (!isInsideWord(page, position) && !isInsideWord(page, position + words.length)) return position;
  }
  return -1;
}

/** Scripts that do not separate words or particles with spaces. */
export const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

function isInsideWord(page: string, position: number): boolean {
  const before = page.slice(Math.max(0, position - 2), position);
  const after = page.slice(position, position + 2);
  const pair = before.slice(-1) + after.slice(0, 1);
  if (/^[\p{L}\p{N}\p{M}]{2}$/u.test(pair)) return !UNSPACED_SCRIPT.test(pair);
  return (
    /\d[.,]\d/.test(before + after[0]) || /\d[.,]\d/.test(before.slice(-1) + after) || /\p{L}'t/u.test(pair + after[1])
  );
}

function extractMatch(texts: readonly string[], normalized: readonly string[], start: number, end: number): QuoteMatch {
  const pieces: string[] = [];
  let index = 0;
  for (let offset = 0; offset < end; index++) {
    const [text = "", normalizedText = ""] = [texts[index], normalized[index]];
    const countBefore = (position: number) => countNonSpace(normalizedText.slice(0, Math.max(0, position - offset)));
    if (offset + normalizedText.length > start)
      pieces.push(
        text.slice(findPrefixLength(text, countBefore(start) + 1) - 1, findPrefixLength(text, countBefore(end))),
      );
    offset += normalizedText.length + 1;
  }
  return { firstBlock: index - pieces.length, pieces };
}

/** Counts normalized non-space characters. Unlike the normalized length, this count is additive over substrings. */
const countNonSpace = (text: string) => normalizeText(text).replaceAll(" ", "").length;

/** Binary search for the shortest prefix of `text` that has `targetCount` non-space characters. */
function findPrefixLength(text: string, targetCount: number): number {
  let [low, high, remainingCount] = [0, text.length, targetCount];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    const count = countNonSpace(text.slice(low, middle));
    if (count >= remainingCount) high = middle;
    else [low, remainingCount] = [middle, remainingCount - count];
  }
  return high;
}
