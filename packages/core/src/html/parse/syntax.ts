// The code units that delimit HTML's tokens.

const SPACE = 32;
const BANG = 33;
export const QUOTE = 34;
export const AMPERSAND = 38;
export const APOSTROPHE = 39;
export const SLASH = 47;
export const LESS_THAN = 60;
export const EQUALS = 61;
export const GREATER_THAN = 62;
const QUESTION_MARK = 63;
export const isSpace = (unit: number) => unit <= SPACE && (unit === SPACE || (unit >= 9 && unit <= 13 && unit !== 11));
export const isLetter = (unit: number) => (unit | 32) >= 97 && (unit | 32) <= 122;
export const endsName = (unit: number) =>
  unit <= GREATER_THAN && (unit === GREATER_THAN || unit === SLASH || isSpace(unit));
export const startsMarkup = (next: number) =>
  isLetter(next) || next === SLASH || next === BANG || next === QUESTION_MARK;
