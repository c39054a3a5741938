import { pickItem, type Random } from "./samples.js";

const LETTERS = [..."bcdfghjklmnpqrstvwxzaeiouaeiou"];
/** What the letters of a legacy encoding look like in windows-1252. */
export const MOJIBAKE_LETTERS = [..."ÀÁÂÃÄÅÇÈÉÊËÌÍÎÏÐÑÒÓÔ×Ø¡¢§¹Ñàáâãäåèéêëìíîïð"];
/** The text of elements, and the attributes that hold text. */
const TEXT = /(?:^|>)[^<{}]+(?=<|$)|(?<=\s(?:alt|value|placeholder|aria-label)=")[^"]+/g;

/** Replaces words by random letters, as if they were in a language that neither the lexicon nor the n-gram model has. */
export const scrambleWords = (
  html: string,
  random: Random,
  { isUnknown = (_word: string): boolean => true, letters = LETTERS } = {},
) =>
  html.replace(TEXT, (text) =>
    text.replace(/&#?\w+;|[\p{L}\p{M}]+/gu, (word) =>
      word.startsWith("&") || !isUnknown(word) ? word : Array.from(word, () => pickItem(letters, random)).join(""),
    ),
  );
