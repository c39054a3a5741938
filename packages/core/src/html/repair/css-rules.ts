import { toCodeUnits } from "../parse/code-units.js";

const UNCONDITIONAL_AT_RULE = /^\s*@(?:layer|media\s+(?:screen|all)\s*$)/;
const PSEUDO_ELEMENT = /:(?:before|after)/y;

const SPACE = 32;
const HASH = 35;
const PLUS = 43;
const COMMA = 44;
const HYPHEN = 45;
const DOT = 46;
const COLON = 58;
const SEMICOLON = 59;
const GREATER_THAN = 62;
const BACKSLASH = 92;
const UNDERSCORE = 95;
const TILDE = 126;
const isNameUnit = (unit: number) =>
  ((unit | 32) >= 97 && (unit | 32) <= 122) || (unit >= 48 && unit <= 57) || unit === HYPHEN || unit === UNDERSCORE;
const isCombinator = (unit: number) => unit <= SPACE || unit === GREATER_THAN || unit === PLUS || unit === TILDE;

/** The hash of a simple selector, `.name` or `#name`. Hashing needs no substring, and a page has thousands of names. */
export type NameHash = number;

/** FNV-1a. */
const addToHash = (hash: number, unit: number) => Math.imul(hash ^ unit, 0x01000193);

/** The hash of `name` after the code unit `prefix`. */
function hashName(prefix: number, name: string): NameHash {
  let hash = prefix << 8;
  for (let i = 0, { length } = name; i < length; i++) hash = addToHash(hash, name.charCodeAt(i));
  return hash;
}

export const hashId = (id: string) => hashName(HASH, id);
export const hashSimpleSelector = (selector: string) => hashName(selector.charCodeAt(0), selector.slice(1));

export function hashClasses(classes: string): NameHash[] {
  const hashes: NameHash[] = [];
  const initialHash = DOT << 8;
  let hash = initialHash;
  for (let i = 0, { length } = classes; i < length; i++) {
    const unit = classes.charCodeAt(i);
    if (unit > SPACE) hash = addToHash(hash, unit);
    else if (hash !== initialHash) {
      hashes.push(hash);
      hash = initialHash;
    }
  }
  if (hash !== initialHash) hashes.push(hash);
  return hashes;
}

/** A rule's offsets in its stylesheet. A page has thousands of rules, and few need parsing. */
export class CssRule {
  /**
   * `start` and `end` delimit the declaration block.
   * @param alwaysApplies The rule is in no conditional block, such as a media query.
   */
  constructor(
    private readonly css: string,
    private readonly selectorStart: number,
    private readonly start: number,
    private readonly end: number,
    readonly alwaysApplies: boolean,
  ) {}

  get selectors(): string {
    return slicePrelude(this.css, this.selectorStart, this.start - 1);
  }

  get declarations(): string {
    return this.css.slice(this.start, this.end);
  }
}

/** A node in the linked list of the rules for one name, latest first. */
class RuleEntry {
  constructor(
    readonly rule: CssRule,
    readonly previous: RuleEntry | undefined,
  ) {}
}

/** The rules of a page, indexed by the classes and ids in the subjects of their selectors. */
export class RuleIndex {
  readonly rules: CssRule[] = [];
  /** The rules that contain `line-through`. */
  readonly lineThroughRules: CssRule[] = [];
  readonly #entries = new Map<NameHash, RuleEntry>();
  /** The start of this array holds the names in the compound selector being read. */
  readonly #subjectNames: NameHash[] = [];

  hasName(name: NameHash): boolean {
    return this.#entries.has(name);
  }

  /** The rules with `name` in a subject, in source order. */
  listRules(name: NameHash): CssRule[] {
    const rules: CssRule[] = [];
    for (let entry = this.#entries.get(name); entry; entry = entry.previous) rules.push(entry.rule);
    return rules.reverse();
  }

  /** `css` must have no comments. */
  addStylesheet(css: string, alwaysApplies: boolean): void {
    const units = toCodeUnits(css, "");
    const { length } = units;
    // For each open block, whether the rules in it always apply.
    const open = [alwaysApplies];
    let opening = findNext(css, "{", 0);
    let closing = findNext(css, "}", 0);
    let atOffset = -1;
    let start = 0;
    let selectorStart = -1;
    let strikeOffset = -1;
    while (closing < length) {
      if (opening < closing) {
        if (atOffset < start) atOffset = findNext(css, "@", start);
        open.push(
          atOffset < opening &&
            open[open.length - 1] === true &&
            UNCONDITIONAL_AT_RULE.test(slicePrelude(css, start, opening)),
        );
        selectorStart = start;
        start = opening + 1;
        opening = findNext(css, "{", start);
        continue;
      }
      if (open.length > 1) open.pop();
      if (selectorStart >= 0) {
        const rule = new CssRule(css, selectorStart, start, closing, open[open.length - 1] === true);
        this.rules.push(rule);
        this.#indexSubjects(rule, css, units, selectorStart, start - 1);
        if (strikeOffset < start) strikeOffset = findNext(css, "line-through", start);
        if (strikeOffset < closing) this.lineThroughRules.push(rule);
      }
      selectorStart = -1;
      start = closing + 1;
      closing = findNext(css, "}", start);
    }
  }

  /** Indexes `rule` by the subject of each selector from `start` to `end`, excluding `::before` and `::after`. */
  #indexSubjects(rule: CssRule, css: string, units: Uint16Array, start: number, end: number): void {
    const names = this.#subjectNames;
    let nameCount = 0;
    let isPseudoElement = false;
    let followsCombinator = false;
    for (let offset = start; offset <= end;) {
      let unit = offset < end ? (units[offset] as number) : COMMA;
      offset++;
      if (unit === COMMA && !isPseudoElement)
        for (let i = 0; i < nameCount; i++) this.#addEntry(names[i] as number, rule);
      if (isCombinator(unit)) {
        followsCombinator = true;
        continue;
      }
      if (followsCombinator || unit === COMMA || unit === SEMICOLON) {
        nameCount = 0;
        isPseudoElement = followsCombinator = false;
      }
      if (unit === DOT || unit === HASH) {
        let hash = unit << 8;
        for (; offset < end; offset++) {
          unit = units[offset] as number;
          if (unit === BACKSLASH) unit = units[++offset] as number;
          else if (!isNameUnit(unit)) break;
          hash = addToHash(hash, unit);
        }
        names[nameCount++] = hash;
      } else if (unit === COLON && nameCount > 0) {
        PSEUDO_ELEMENT.lastIndex = offset - 1;
        isPseudoElement ||= PSEUDO_ELEMENT.test(css);
      }
    }
  }

  #addEntry(name: NameHash, rule: CssRule): void {
    const latest = this.#entries.get(name);
    if (latest?.rule !== rule) this.#entries.set(name, new RuleEntry(rule, latest));
  }
}

/** The text before a block, without the statements that precede it. */
function slicePrelude(css: string, start: number, end: number): string {
  const text = css.slice(start, end);
  return text.includes(";") ? text.slice(text.lastIndexOf(";") + 1) : text;
}

function findNext(css: string, search: string, from: number): number {
  const offset = css.indexOf(search, from);
  return offset < 0 ? css.length : offset;
}
