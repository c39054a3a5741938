// Quantifiers are bounded or stop at the next opening delimiter, so no input makes these patterns quadratic.
const TARGET = String.raw`\((?:\\.|[^()\\\n]|\([^()\n]{0,200}\)){0,4000}\)`;
const LABEL = String.raw`(?:\\.|[^[\]\\\n])`;
const IMAGE = String.raw`!\[${LABEL}{0,1000}\]${TARGET}`;
const INLINE = new RegExp(
  [
    String.raw`\\(?<escaped>[!-/:-@[-\x60{-~\n])`,
    String.raw`(?<!\x60)(?<ticks>\x60{1,8})(?!\x60)(?<code>.+?)\k<ticks>(?!\x60)`,
    String.raw`!\[(?<alt>${LABEL}{0,1000})\]${TARGET}`,
    String.raw`\[(?<label>(?:${IMAGE}|${LABEL}){0,1000})\]${TARGET}`,
    "</?su[bp]>",
    String.raw`<(?<address>https?://[^\s<>]+)>`,
    String.raw`\[\^[^\s[\]]{1,100}\]:?`,
    String.raw`(?<mark>\*{1,3}|~~|(?<!\w)_)(?![\s*_])(?<marked>.{1,1000}?)(?<![\s\\])\k<mark>`,
    String.raw`(?<math>\$[^\s$][^$\n]{0,300}\$)`,
  ].join("|"),
  "g",
);

/** The blockquote markers, list markers and indentation at the start of a line. */
export const LINE_PREFIX = /^(?:[ >]|(?:[-*+]|\d{1,9}[.)]) (?= *\S)){0,200}/;

/** An inline construct, such as a link or code span, that should not be split. */
export interface InlineSpan {
  start: number;
  end: number;
  /** The delimiter that closes and reopens it if it is split. */
  mark: string;
}

export function findInlineSpans(line: string, offset: number): InlineSpan[] {
  return Array.from(line.matchAll(INLINE), ({ 0: match, index, groups }) => ({
    start: offset + index,
    end: offset + index + match.length,
    mark: groups?.ticks ?? groups?.mark ?? "",
  }));
}

/** The plain text of inline Markdown. Only pieces of a block need this; a full block has `text`. */
export function stripInlineMarkup(markdown: string): string {
  return markdown.replaceAll("<br>", " ").replace(INLINE, (...match) => {
    const { escaped, code, alt, label, address, marked, math }: Record<string, string | undefined> = match.at(-1);
    return escaped ?? code ?? address ?? math ?? stripInlineMarkup(alt ?? label ?? marked ?? "");
  });
}

/** The URLs of the links and images in `markdown`. */
export function findLinkTargets(markdown: string): Set<string> {
  const found = markdown.matchAll(new RegExp(String.raw`\](${TARGET})|https?://[^\s<>]+`, "g"));
  const getUrl = ([bare, target]: string[]) => (target ? target.replace(/^\(<?|>?(?: ".*")?\)$/g, "") : (bare ?? ""));
  return new Set(Array.from(found, (match) => getUrl(match).replace(/\\(\W)/g, "$1")));
}

/** Escapes mid-line text that would parse as a block marker at the start of a line. */
export function escapeLineStart(text: string): string {
  return text.replace(/^(\d{1,9}(?=[.)]\s)|(?=[#>+=|-]|\*\s|~~~|```))/, "$1\\");
}
