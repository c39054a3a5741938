import { isCjkCodeUnit } from "../../../block.js";

/** A word that is divided between lines matches as a whole, line break included, so its halves do not count. */
const WORD = /[a-zß-ɏͰ-ԯ]+(?:[-‐\u00AD]\n[a-zß-ɏͰ-ԯ]+|-[a-zß-ɏͰ-ԯ]+)?/g;

/**
 * Creates the function that joins a paragraph's lines. The document's vocabulary distinguishes `exam-ple` from
 * `well-known`.
 */
export function createLineJoiner(allLines: readonly string[]): (lines: readonly string[]) => string {
  let vocabulary: Set<string> | undefined;
  const isCompound = (head: string, tail: string) => {
    vocabulary ??= collectWords(allLines);
    if (vocabulary.has(`${head}-${tail}`)) return true;
    return (
      !vocabulary.has(head + tail) && head.length > 2 && tail.length > 3 && vocabulary.has(head) && vocabulary.has(tail)
    );
  };

  const appendSeparator = (line: string, next: string | undefined) => {
    if (next === undefined) return line;
    if (line.endsWith("\u00AD")) return line.slice(0, -1);
    const head = /[-‐]/.test(line.at(-1) ?? "") && /(\p{L}+)[-‐]$/u.exec(line.slice(-40))?.[1]?.toLowerCase();
    const tail = /^\p{Ll}+/u.exec(next)?.[0];
    if (head && tail && !isCompound(head, tail)) return line.slice(0, -1);
    const isUnspaced = /\S[-‐—]$/.test(line.slice(-2)) || (isIdeograph(line.at(-1)) && isIdeograph(next[0]));
    return isUnspaced ? line : `${line} `;
  };
  return (lines) => lines.map((line, index) => appendSeparator(line, lines[index + 1])).join("");
}

/** Korean is as wide as Chinese, but has spaces between its words. */
const isIdeograph = (character = "") =>
  /[、。，]/.test(character) || (isCjkCodeUnit(character.charCodeAt(0)) && !/\p{sc=Hangul}/u.test(character));

/** The document's words in Latin, Greek and Cyrillic letters, in lower case. */
function collectWords(lines: readonly string[]): Set<string> {
  return new Set(lines.join("\n").toLowerCase().match(WORD));
}
