import { isCjkCodeUnit } from "../block.js";

const MAX_WORD_LENGTH = 30;

/** An enum, since the bundler inlines its values. The kinds from `lower` on form words. */
enum CharKind {
  unknown,
  space,
  other,
  stop,
  symbol,
  currency,
  lower,
  upper,
  digit,
  wide,
  unspaced,
}

const sharedUnits = new Uint16Array(1 << 12);
const sharedBytes = Buffer.from(sharedUnits.buffer);

/** Up to this length, a loop copies faster than the native call. */
const MAX_LOOP_LENGTH = 24;

/** Copying is faster than `charCodeAt`, which resolves a sliced string at each call. Valid until the next call. */
export function toCodeUnits(text: string, length: number): Uint16Array {
  const units = length <= sharedUnits.length ? sharedUnits : new Uint16Array(length);
  if (length <= MAX_LOOP_LENGTH) for (let i = 0; i < length; i++) units[i] = text.charCodeAt(i);
  else (units === sharedUnits ? sharedBytes : Buffer.from(units.buffer)).write(text, 0, 2 * length, "utf16le");
  return units;
}

/** Statistics from one pass over a text. Words are stored as hashes, which avoids allocating strings. */
export class TextStats {
  /** Hashed in lower case, with all digits treated as equal. */
  readonly words: number[] = [];
  /** The number of non-whitespace characters. */
  chars = 0;
  digits = 0;
  capitalized = 0;
  stops = 0;
  /** Separators that are rare in prose, such as `|`, `•`, `»` and `©`. */
  symbols = 0;
  currencies = 0;
  first = 0;
  last = 0;
  /** The hash of all non-whitespace characters, for duplicate detection. */
  hash = 0;

  /** Reads `text` up to the index `end`. */
  add(text: string, end = text.length): this {
    const { words } = this;
    let { chars, hash, last } = this;
    let word = 0;
    let length = 0;
    const units = toCodeUnits(text, end);
    for (let i = 0; i < end; i++) {
      const unit = units[i] as number;
      const kind = getCharKind(unit);
      if (kind !== CharKind.space) {
        if (chars++ === 0) this.first = unit;
        last = unit;
        hash = combineHash(hash, unit);
        if (kind === CharKind.lower) {
          word = combineHash(word, unit);
          if (++length < MAX_WORD_LENGTH) continue;
        } else if (kind > CharKind.lower) {
          if (kind === CharKind.upper && length === 0) this.capitalized++;
          else if (kind === CharKind.digit) this.digits++;
          word = combineHash(word, kind === CharKind.upper ? unit + 32 : kind === CharKind.digit ? 48 : unit);
          // Writing systems without spaces are split into pieces of about one word.
          length += kind === CharKind.wide ? 15 : kind === CharKind.unspaced ? 6 : 1;
          if (length < MAX_WORD_LENGTH) continue;
        } else if (kind === CharKind.stop) this.stops++;
        else if (kind === CharKind.symbol) this.symbols++;
        else if (kind === CharKind.currency) this.currencies++;
      }
      if (length > 0) words.push(word);
      word = length = 0;
    }
    if (length > 0) words.push(word);
    this.chars = chars;
    this.hash = hash;
    this.last = last;
    return this;
  }
}

export const hashWords = (text: string, maxLength = text.length): number[] =>
  new TextStats().add(text, Math.min(text.length, maxLength)).words;

/** FNV-1a, kept to 30 bits so that V8 stores it as a small integer. */
export const combineHash = (hash: number, value: number): number =>
  Math.imul(hash ^ value ^ 0x5bd1, 0x01000193) & 0x3fffffff;

export const isSentenceEnd = (unit: number): boolean => getCharKind(unit) === CharKind.stop;

const PUNCTUATION_KINDS = new Map<number, CharKind>();
for (const [marks, kind] of [
  // The Arabic comma is in the range of letters.
  ["،", CharKind.other],
  [".!?。！？؟।", CharKind.stop],
  ["|•·»«›‹©®™→←/@#★", CharKind.symbol],
  ["$€£¥₹₽₩", CharKind.currency],
] as const) {
  for (const mark of marks) PUNCTUATION_KINDS.set(mark.charCodeAt(0), kind);
}

function classifyCodeUnit(unit: number): CharKind {
  const mark = PUNCTUATION_KINDS.get(unit);
  if (mark !== undefined) return mark;
  if (unit <= 0x20 || unit === 0xa0 || unit === 0x3000 || unit === 0xfeff) return CharKind.space;
  if (unit >= 0x2000 && unit <= 0x200b) return CharKind.space;
  if (unit >= 48 && unit <= 57) return CharKind.digit;
  if ((unit >= 65 && unit <= 90) || (unit >= 0xc0 && unit <= 0xde) || (unit >= 0x410 && unit <= 0x42f))
    return CharKind.upper;
  if (unit >= 97 && unit <= 122) return CharKind.lower;
  if (isCjkCodeUnit(unit)) return CharKind.wide;
  if ((unit >= 0xe00 && unit <= 0x109f) || (unit >= 0x1780 && unit <= 0x17ff)) return CharKind.unspaced;
  return unit === 0xad || (unit >= 0xc0 && unit < 0x2000) ? CharKind.lower : CharKind.other;
}

/** Filled on first use of each code unit. */
const charKinds = new Uint8Array(0x10000);

function getCharKind(unit: number): CharKind {
  let kind = charKinds[unit] as CharKind;
  if (kind === CharKind.unknown) kind = charKinds[unit] = classifyCodeUnit(unit);
  return kind;
}
