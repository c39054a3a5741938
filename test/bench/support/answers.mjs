import { createHash } from "node:crypto";

const splitWords = (text) =>
  text
    .normalize("NFC")
    .replaceAll("\u00ad", "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];
const hashWords = (words) => createHash("sha256").update(words.join(" ")).digest("hex");

/** An answer is stored as a hash of its words, so the repository contains no corpus text. */
export function hashAnswer(text) {
  const words = splitWords(text);
  return { answerSha256: hashWords(words), answerWords: words.length };
}

export function containsAnswer(text, { answerSha256, answerWords }) {
  const words = splitWords(text);
  return words.some((_, i) => hashWords(words.slice(i, i + answerWords)) === answerSha256);
}
