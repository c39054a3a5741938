import { html as spec } from "parse5";
import { endsName, GREATER_THAN } from "./syntax.js";

/**
 * Later traversals compare tag and attribute names millions of times. V8 internalizes a string that is a key of a
 * Set, and compares by pointer at call sites that have seen only internalized strings.
 */
const internedNames = new Map<string, string>();
const TABLE_BITS = 12;
/** Several times the number of common names. */
const TABLE_CAPACITY = 1 << TABLE_BITS;
const MAX_NAME_LENGTH = 64;

export function internName(name: string): string {
  let copy = internedNames.get(name);
  if (copy === undefined) {
    copy = new Set([name]).values().next().value ?? name;
    if (internedNames.size === TABLE_CAPACITY) internedNames.clear();
    if (name.length <= MAX_NAME_LENGTH) internedNames.set(copy, copy);
  }
  return copy;
}

/** A tag or attribute name. */
export class Name {
  /** In lower case, and interned. */
  readonly text: string;
  readonly tagId: spec.TAG_ID;
  /** The code units as written. */
  readonly units: number[] = [];

  constructor(
    source: string,
    readonly highKey: number,
    readonly lowKey: number,
  ) {
    this.text = internName(source.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()));
    this.tagId = spec.getTagID(this.text);
    if (source.length <= MAX_NAME_LENGTH) for (let i = 0; i < source.length; i++) this.units.push(source.charCodeAt(i));
  }
}

const recentNames = new Array<Name>(TABLE_CAPACITY).fill(new Name("", 0, 0));

/** Reads tag and attribute names. A name that was read recently allocates nothing. */
export class NameReader {
  /** The offset after the last name. */
  end = 0;

  constructor(
    private readonly html: string,
    private readonly units: Uint16Array,
  ) {}

  /** Reads the name at `start`, which `terminator` also ends. */
  readName(start: number, terminator: number): Name {
    const { units } = this;
    let end = start;
    // The last eight code units, in seven bits each.
    let highKey = 0;
    let lowKey = 0;
    let unitBits = 0;
    let unit = units[end] as number;
    do {
      highKey = (highKey << 7) | (lowKey >> 21);
      lowKey = ((lowKey & 0x1fffff) << 7) | (unit & 0x7f);
      unitBits |= unit;
      unit = units[++end] as number;
    } while (unit > GREATER_THAN || !(unit === terminator || endsName(unit)));
    this.end = end;
    const slot = Math.imul(lowKey + Math.imul(highKey, 31) + end - start, 0x9e3779b1) >>> (32 - TABLE_BITS);
    // A key identifies a short ASCII name. Any other name has a negative key, and its code units are compared.
    const isShort = end - start <= 8 && unitBits <= 0x7f;
    highKey = isShort ? highKey : -(end - start);
    const name = recentNames[slot] as Name;
    if (name.lowKey === lowKey && name.highKey === highKey && (isShort || this.matchesUnits(name, start))) return name;
    return this.createName(start, highKey, lowKey, slot);
  }

  private matchesUnits(name: Name, start: number): boolean {
    for (let i = 0; i < name.units.length; i++) if (name.units[i] !== this.units[start + i]) return false;
    return true;
  }

  private createName(start: number, highKey: number, lowKey: number, slot: number): Name {
    const name = new Name(this.html.slice(start, this.end), highKey, lowKey);
    if (this.end - start <= MAX_NAME_LENGTH) recentNames[slot] = name;
    return name;
  }
}
