/** Named as in OpenDocument: by the first label of the sequence. */
export type NumberStyle = "1" | "01" | "a" | "A" | "i" | "I";

const ROMAN_DIGITS = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const MAX_NON_DECIMAL = 3999;

export function formatListNumber(number: number, style: string | undefined): string {
  if (style === "01") return String(number).padStart(2, "0");
  if (!style || !/^[ai]$/i.test(style) || number < 1 || number > MAX_NON_DECIMAL) return String(number);
  let label = "";
  if (/a/i.test(style)) label = String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
  else {
    let remainder = number;
    for (const [digits, value] of ROMAN_DIGITS) {
      label += digits.repeat(Math.floor(remainder / value));
      remainder %= value;
    }
  }
  return /[AI]/.test(style) ? label.toUpperCase() : label;
}

/** The current number at each depth of one list. */
export class ListCounters {
  readonly #numbers: (number | undefined)[] = [];

  getNumber(depth: number): number | undefined {
    return this.#numbers[depth];
  }

  /** Counts an item, and restarts the deeper levels. */
  countItem(depth: number, start = 1): number {
    const number = (this.#numbers[depth] ?? start - 1) + 1;
    this.#numbers.length = depth;
    this.#numbers[depth] = number;
    return number;
  }

  /** The next item at `depth` starts again. */
  restartLevel(depth: number): void {
    this.#numbers.length = depth;
  }
}

/** Limits a level from a document to the ten that office programs have. */
export const clampListDepth = (depth: number): number => Math.min(Math.max(Math.trunc(depth) || 0, 0), 9);
