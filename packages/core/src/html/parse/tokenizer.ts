import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { InsertionMode, Token, TokenizerMode } from "parse5";
import { createLimitError } from "../../failure.js";
import { createPageArray } from "../arrays.js";
import { Attribute } from "../nodes.js";
import { hasNul, toCodeUnits, toLowBytes } from "./code-units.js";
import { NameReader } from "./name-table.js";
import type { PageParser } from "./page-parser.js";
import { findRawTextEnd } from "./raw-text.js";
import {
  AMPERSAND,
  APOSTROPHE,
  EQUALS,
  GREATER_THAN,
  isLetter,
  isSpace,
  LESS_THAN,
  QUOTE,
  SLASH,
  startsMarkup,
} from "./syntax.js";
import { CharacterToken, TagToken } from "./tokens.js";

/** The duplicate check is quadratic in a tag's attribute count. This allows about 10,000 on one tag. */
const MAX_ATTRIBUTE_PAIRS = 50_000_000;

const COMMENT_END = /--!?>/g;
const DOCTYPE = /<!doctype/iy;
const CHARACTER_RUNS = /[\t\n\f\r ]+|[^\t\n\f\r ]+/g;
const NON_WHITESPACE = /[^\t\n\f\r ]/;
/** Ends every loop over text, a name or a value, so that none needs a bounds check. */
const SENTINELS = `>"'<<!>`;
/** Returned instead of an offset for markup that is left to parse5's tokenizer. */
const UNSUPPORTED = -1;
const NO_ATTRIBUTES: Token.Attribute[] = [];

const MAX_LATIN1 = 0xff;
/** Native searches are faster for a longer value, such as JSON. */
const MAX_SCANNED_LENGTH = 256;

/** JSON in an attribute has thousands of `&quot;`, which `replaceAll` decodes several times faster. */
const decodeAttribute = (source: string) => decodeHTMLAttribute(source.replaceAll("&quot;", '"'));

/**
 * Sends the tokens of `html` to parse5's tree construction. parse5's own tokenizer builds each string one character at
 * a time; this one slices them. Returns the remainder from the first rare construct, such as a truncated tag, which the
 * caller must write to `parser.tokenizer`.
 */
export function emitTokens(html: string, parser: PageParser): string {
  const text = html.includes("\r") ? html.replace(/\r\n/g, "\n").replaceAll("\r", "\n") : html;
  const lowBytes = toLowBytes(text);

  return hasNul(text, lowBytes) ? text : text.slice(new Tokenizer(text, lowBytes, parser).run());
}

/** An attribute, and the offsets of its value in the source. */
class SourceAttribute {
  constructor(
    readonly attribute: Attribute,
    readonly start: number,
    readonly end: number,
  ) {}
}

class Tokenizer {
  private readonly units: Uint16Array;
  private readonly length: number;
  /** The first `attributeCount` items are the attributes of the current tag. */
  private readonly attributes = createPageArray<Token.Attribute>();
  private attributeCount = 0;
  private attributePairCount = 0;
  private readonly names: NameReader;
  /** The latest class attribute for each hash of a value. A Map with string keys would internalize each value. */
  private readonly classAttributes = new Map<number, SourceAttribute>();

  constructor(
    private readonly html: string,
    private readonly lowBytes: string,
    private readonly parser: PageParser,
  ) {
    this.length = html.length;
    this.units = toCodeUnits(html, SENTINELS);
    this.names = new NameReader(html, this.units);
  }

  /** Returns the offset at which it stopped. */
  run(): number {
    const { units, parser, length } = this;
    let offset = 0;
    while (offset < length && parser.tokenizer.state === TokenizerMode.DATA) {
      const next = units[offset + 1] as number;
      let end: number;
      if (units[offset] !== LESS_THAN || !startsMarkup(next)) end = this.readText(offset);
      else if (isLetter(next)) end = this.readStartTag(offset + 1);
      else if (next === SLASH && isLetter(units[offset + 2] as number)) end = this.readEndTag(offset + 2);
      else end = this.readDeclaration(offset);
      if (end === UNSUPPORTED) break;
      offset = end;
    }
    return offset;
  }

  /** `unitBits` is the bitwise OR of the code units in the range. */
  private sliceRange(start: number, end: number, unitBits: number): string {
    return (unitBits > MAX_LATIN1 ? this.html : this.lowBytes).slice(start, end);
  }

  private readText(start: number): number {
    const { units } = this;
    let end = start;
    while (isSpace(units[end] as number)) end++;
    const indentEnd = end;
    let unitBits = 0;
    let hasReference = false;
    for (let unit = units[end] as number; unit !== LESS_THAN || !startsMarkup(units[end + 1] as number);) {
      unitBits |= unit;
      if (unit === AMPERSAND) hasReference = true;
      unit = units[++end] as number;
    }
    end = Math.min(end, this.length);
    const source = this.sliceRange(start, end, unitBits);
    if (hasReference) this.emitText(decodeHTML(source));
    else if (end > indentEnd) this.emitCharacters(source);
    else this.emitWhitespace(source);
    return end;
  }

  private emitText(text: string): void {
    if (NON_WHITESPACE.test(text)) this.emitCharacters(text);
    else if (text) this.emitWhitespace(text);
  }

  private emitWhitespace(text: string): void {
    if (!this.parser.appendText(text, true)) this.parser.onWhitespaceCharacter(new CharacterToken(text, true));
  }

  /** `text` is not all whitespace. The common insertion modes treat its whitespace like its other characters. */
  private emitCharacters(text: string): void {
    const { parser } = this;
    if (parser.appendText(text, false)) return;
    const mode = parser.insertionMode;
    if (mode !== InsertionMode.IN_BODY && mode !== InsertionMode.IN_CELL && mode !== InsertionMode.TEXT) {
      for (const [run] of text.matchAll(CHARACTER_RUNS)) {
        const isWhitespace = !NON_WHITESPACE.test(run);
        parser._processToken(new CharacterToken(run, isWhitespace));
      }
    } else
      parser.onCharacter(new CharacterToken(parser.skipNextNewLine && text[0] === "\n" ? text.slice(1) : text, false));
  }

  private readStartTag(start: number): number {
    const { units, parser } = this;
    const { text, tagId } = this.names.readName(start, GREATER_THAN);
    const end = this.readAttributes(this.names.end);
    if (end === UNSUPPORTED) return end;
    const attrs = this.copyAttributes();
    const isSelfClosing = units[end] === SLASH;
    parser.onStartTag(new TagToken(Token.TokenType.START_TAG, text, tagId, attrs, isSelfClosing));
    const after = end + (isSelfClosing ? 2 : 1);
    const { state } = parser.tokenizer;
    return state === TokenizerMode.DATA || state === TokenizerMode.PLAINTEXT ? after : this.readRawText(after, text);
  }

  /** Calling `slice` costs more than tokenizing a short tag. */
  private copyAttributes(): Token.Attribute[] {
    const { attributes, attributeCount } = this;
    if (attributeCount === 0) return createPageArray();
    const first = attributes[0] as Token.Attribute;
    if (attributeCount === 1) return createPageArray(first);
    if (attributeCount === 2) return createPageArray(first, attributes[1] as Token.Attribute);
    return attributes.slice(0, attributeCount);
  }

  private readRawText(start: number, tagName: string): number {
    const { tokenizer } = this.parser;
    const end = findRawTextEnd(this.html, start, tagName);
    const source = this.html.slice(start, end);
    this.emitText(tokenizer.state === TokenizerMode.RCDATA ? decodeHTML(source) : source);
    tokenizer.state = TokenizerMode.DATA;
    return end;
  }

  private readEndTag(start: number): number {
    const { text, tagId } = this.names.readName(start, GREATER_THAN);
    const end = this.readAttributes(this.names.end);
    if (end === UNSUPPORTED) return end;
    if (!this.parser.closeCurrentElement(tagId))
      this.parser.onEndTag(new TagToken(Token.TokenType.END_TAG, text, tagId, NO_ATTRIBUTES, false));
    return end + (this.units[end] === SLASH ? 2 : 1);
  }

  /** Returns the offset of the tag's `>` or `/>`. */
  private readAttributes(start: number): number {
    const { units, length } = this;
    this.attributeCount = 0;
    for (let offset = start; offset < length;) {
      const unit = units[offset] as number;
      if (unit === GREATER_THAN) return offset;
      if (unit === SLASH && units[offset + 1] === GREATER_THAN && offset + 1 < length) return offset;
      if (unit === SLASH || isSpace(unit)) {
        offset++;
        continue;
      }
      const name = this.names.readName(offset, EQUALS).text;
      offset = this.names.end;
      while (isSpace(units[offset] as number)) offset++;
      if (units[offset] === EQUALS) offset = this.readValue(offset + 1, name);
      else this.addAttribute(new Attribute(name, ""));
    }
    return UNSUPPORTED;
  }

  /** The first of several attributes with one name wins. */
  private addAttribute(attribute: Token.Attribute): void {
    const { attributes, attributeCount } = this;
    this.attributePairCount += attributeCount;
    if (this.attributePairCount > MAX_ATTRIBUTE_PAIRS)
      throw createLimitError("attributes", MAX_ATTRIBUTE_PAIRS, "pairs of attributes that share a tag");
    for (let i = 0; i < attributeCount; i++) if ((attributes[i] as Token.Attribute).name === attribute.name) return;
    attributes[this.attributeCount++] = attribute;
  }

  /** Reads the value of the attribute `name`, and adds the attribute. */
  private readValue(from: number, name: string): number {
    const { units } = this;
    let start = from;
    while (isSpace(units[start] as number)) start++;
    if (units[start] !== QUOTE) return this.readUncommonValue(start, name);
    let end = ++start;
    let unitBits = 0;
    // One comparison finds both QUOTE and AMPERSAND, which differ in one bit.
    for (let unit = units[end] as number; (unit | 4) !== AMPERSAND; unit = units[++end] as number) unitBits |= unit;
    if (units[end] === AMPERSAND) return this.readUncommonValue(start - 1, name);
    this.addValue(name, start, end, unitBits);
    return end + 1;
  }

  /** Reads a value that is not in double quotes, or has a character reference. */
  private readUncommonValue(from: number, name: string): number {
    const { units } = this;
    const opening = units[from] as number;
    const isQuoted = opening === QUOTE || opening === APOSTROPHE;
    const start = isQuoted ? from + 1 : from;
    const closing = isQuoted ? this.html.indexOf(opening === QUOTE ? '"' : "'", start) : -1;
    if (closing - start > MAX_SCANNED_LENGTH) {
      this.addAttribute(new Attribute(name, decodeAttribute(this.html.slice(start, closing))));
      return closing + 1;
    }
    let end = start;
    let unitBits = 0;
    let hasReference = false;
    for (let unit = units[end] as number; isQuoted ? unit !== opening : unit !== GREATER_THAN && !isSpace(unit);) {
      unitBits |= unit;
      if (unit === AMPERSAND) hasReference = true;
      unit = units[++end] as number;
    }
    if (hasReference) this.addAttribute(new Attribute(name, decodeAttribute(this.sliceRange(start, end, unitBits))));
    else this.addValue(name, start, end, unitBits);
    return isQuoted ? end + 1 : end;
  }

  private addValue(name: string, start: number, end: number, unitBits: number): void {
    this.addAttribute(
      name === "class"
        ? this.internClassAttribute(start, end, unitBits)
        : new Attribute(name, this.sliceRange(start, end, unitBits)),
    );
  }

  /** Elements with equal class lists share one attribute, and so what later steps compute from it. */
  private internClassAttribute(start: number, end: number, unitBits: number): Attribute {
    const { units } = this;
    let hash = end - start;
    // A sample suffices, since a collision only loses the sharing. Numbered classes differ at their end.
    for (let i = end - 1; i >= start; i -= end - i < 4 ? 1 : 4) hash = (Math.imul(hash, 31) + (units[i] as number)) | 0;
    const known = this.classAttributes.get(hash);
    if (known && known.end - known.start === end - start) {
      let offset = start;
      while (offset < end && units[offset] === units[offset - start + known.start]) offset++;
      if (offset === end) return known.attribute;
    }
    const attribute = new Attribute("class", this.sliceRange(start, end, unitBits));
    this.classAttributes.set(hash, new SourceAttribute(attribute, start, end));
    return attribute;
  }

  /** Reads a comment, a doctype, a CDATA section or a bogus comment. */
  private readDeclaration(open: number): number {
    const { html, parser } = this;
    const close = html.indexOf(">", open);
    if (close < 0) return UNSUPPORTED;
    if (html.startsWith("</>", open)) return close + 1;
    if (html.startsWith("<!--", open)) {
      const start = open + "<!--".length;
      if (close === start || (close === start + 1 && html[start] === "-")) return this.emitComment("", close);
      COMMENT_END.lastIndex = start;
      const end = COMMENT_END.exec(html);
      return end ? this.emitComment(html.slice(start, end.index), COMMENT_END.lastIndex - 1) : UNSUPPORTED;
    }
    DOCTYPE.lastIndex = open;
    if (DOCTYPE.test(html)) {
      parser.tokenizer.write(html.slice(open, close + 1), false);
      return close + 1;
    }
    if (!html.startsWith("<![CDATA[", open) || !parser.tokenizer.inForeignNode)
      return this.emitComment(html.slice(open + (html[open + 1] === "?" ? 1 : 2), close), close);
    const end = html.indexOf("]]>", open);
    if (end < 0) return UNSUPPORTED;
    this.emitText(html.slice(open + "<![CDATA[".length, end));
    return end + "]]>".length;
  }

  private emitComment(data: string, close: number): number {
    this.parser.onComment({ type: Token.TokenType.COMMENT, data, location: null });
    return close + 1;
  }
}
