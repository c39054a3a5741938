export interface EscapeContext {
  /** The characters immediately before and after the text in the output. */
  before: string;
  after: string;
  inLink: boolean;
  /** Whether a dollar sign here could open or close a formula. */
  escapeDollars: boolean;
}

const MAY_BE_MARKUP = /[\\`*_[\]<&~$!]/;
/** Also matches a part of every bare URL, so that one search clears most texts. */
const MAY_NEED_ESCAPING = new RegExp(String.raw`${MAY_BE_MARKUP.source}|:\/|[wW]\.`);
const SPECIAL = /_+|[\\`*[\]<&~$!]/g;
const LINE_START = /^(?:#{1,6}(?= |$)|>|[-+](?= |$)|(?=[|: ]*[-=])[-=|:](?=[-=|: ]*$)|\[(?=[ xX]\]|!))/;
const WORD = /[\p{L}\p{N}]/u;
/** A GFM autolink literal extends to the next space, and would include a backslash in the URL. */
const BARE_URL = /((?:https?:\/\/|www\.)[^\s<>]*)/i;

/** Escapes `text` so that it parses back to itself, adding a backslash only where a parser would find markup. */
export function escapeText(text: string, context: EscapeContext): string {
  let escaped = text;
  if (MAY_NEED_ESCAPING.test(text))
    escaped = !context.inLink && BARE_URL.test(text) ? escapeAroundUrls(text, context) : escapeInline(text, context);
  if (context.before === "]" && escaped.startsWith("(")) return `\\${escaped}`;
  if (context.before === "[" && escaped.startsWith("^")) return `\\${escaped}`;
  if (context.before !== "\n" || /^[^#-9:=>[|]/.test(escaped)) return escaped;
  return LINE_START.test(escaped) ? `\\${escaped}` : escaped.replace(/^(\d{1,9})(?=[.)](?: |$))/, "$1\\");
}

function escapeInline(text: string, { before, after, inLink, escapeDollars }: EscapeContext): string {
  if (!MAY_BE_MARKUP.test(text)) return text;
  const escaped = text.replace(SPECIAL, (match, index: number) => {
    const previous = text[index - 1] ?? before;
    const next = text[index + match.length] ?? after;
    const needsEscape =
      match === "$"
        ? escapeDollars
        : (inLink && (match === "[" || match === "]")) || isMarkup(match, previous, next, text, index);
    return needsEscape ? `\\${match[0]}`.repeat(match.length) : match;
  });
  return inLink ? escaped : escaped.replaceAll("](", "]\\(");
}

function isMarkup(match: string, previous: string, next: string, text: string, index: number): boolean {
  switch (match[0]) {
    case "\\":
      return /^[!-/:-@[-`{-~\n]?$/.test(next);
    case "*":
      return previous !== " " || next !== " ";
    case "_":
      return !(WORD.test(previous) && WORD.test(next)) && (previous !== " " || next !== " ");
    // The output has no link definitions, so brackets are markup only before "(" or around a footnote label.
    case "[":
      return next === "^";
    case "]":
      return false;
    case "!":
      return index === text.length - 1 && next === "[";
    case "<":
      return /^<(?:[a-z/!?]|[^\s<>]*(?:@|$))/i.test(text.slice(index, index + 80));
    case "&":
      return /^&#?\w+;/.test(text.slice(index, index + 36));
    // After a space, a tilde cannot close a strikethrough, and every one that could is escaped.
    case "~":
      return (previous !== " " && previous !== "\n") || next === "~";
    default:
      return true;
  }
}

function escapeAroundUrls(text: string, context: EscapeContext): string {
  const parts = text.split(BARE_URL);
  const escapePart = (value: string, before: string, after: string) =>
    escapeInline(value, { ...context, before, after });
  const escapedParts = parts.map((part, i) => {
    const following = parts[i + 1] ?? "";
    if (i % 2 === 0) return escapePart(part, parts[i - 1]?.at(-1) ?? context.before, following[0] ?? context.after);
    const next = following[0] ?? context.after;
    const touchesMarkup = next === "<" || next === ">" || (following === "" && next.trim() !== "");
    const escaped = escapePart(part, " ", next);
    if (!touchesMarkup && escaped === part && !part.includes("|")) return part;
    let end = part.length;
    while (/[.,;:!?)\]'"*_~\\]/.test(part[end - 1] ?? "")) end--;
    // Angle brackets delimit the autolink and disable markup in it. Otherwise, escape the URL so that it is no
    // autolink.
    if (/^http[^|`$]+$/i.test(part) && !parts[i - 1]?.endsWith("\\"))
      return `<${part.slice(0, end)}>${escapePart(part.slice(end), ">", next)}`;
    return escaped.replace(/:(?=\/\/)|(?<=www)\./gi, "\\$&");
  });
  return escapedParts.join("");
}

/** Whether two dollar signs in `text` could parse as math delimiters. Two prices cannot. */
export function hasDollarPair(text: string): boolean {
  const opening = text.search(/\$\S/);
  return opening >= 0 && (text.includes("$$") || /\S\$(?!\d)/.test(text.slice(opening + 1)));
}

export function escapeUrl(url: string): string {
  if (!/[\s()<>\\|`&$]/.test(url)) return url;
  const balanced = /^[^()]*(?:\([^()]*\)[^()]*){0,8}$/.test(url);
  return url
    .replace(balanced ? /[\s<>\\|`]/g : /[\s<>\\|`()]/g, (match) =>
      match === "(" ? "%28" : match === ")" ? "%29" : encodeURIComponent(match),
    )
    .replace(/&(?=#?\w{1,32};)/g, "\\&");
}
