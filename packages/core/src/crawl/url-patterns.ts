import { unescape as percentDecode } from "node:querystring";
import { OccamError } from "../failure.js";
import { toPageUrl } from "../url.js";

/** A match takes at most one step per instruction and character, so this bounds the time for each URL. */
const MAX_INSTRUCTIONS = 2000;
const MAX_DFA_BYTES = 4 << 20;
/** A crawl skips a longer URL as a trap. */
const MAX_TEXT_LENGTH = 2000;
/** Above the number of URLs that a frontier holds. */
const MAX_CACHED_MATCHES = 400_000;

export interface UrlPatterns {
  includePatterns?: readonly string[];
  excludePatterns?: readonly string[];
  matchFullUrl?: boolean;
}

/** Compiles the patterns to a memoized predicate that accepts a URL which passes both lists. Throws an `OccamError`. */
export async function compileUrlPatterns(options: UrlPatterns): Promise<(url: URL) => boolean> {
  const isIncluded = await compilePatternList("includePatterns", options);
  const isExcluded = await compilePatternList("excludePatterns", options);
  if (!isIncluded && !isExcluded) return () => true;
  const matchText = (text: string) => {
    const variants = [...new Set([text, percentDecode(text)])];
    return (!isIncluded || variants.some(isIncluded)) && !(isExcluded && variants.some(isExcluded));
  };
  const matches = new Map<string, boolean>();
  return (url) => {
    const text = options.matchFullUrl ? toPageUrl(url).href : url.pathname;
    if (matches.size >= MAX_CACHED_MATCHES) matches.clear();
    return text.length <= MAX_TEXT_LENGTH && matches.getOrInsertComputed(text, matchText);
  };
}

/** RE2 matches in linear time, whereas `RegExp` can backtrack exponentially and cannot be interrupted. */
async function compilePatternList(name: "includePatterns" | "excludePatterns", options: UrlPatterns) {
  const patterns = options[name] ?? [];
  if (patterns.length === 0) return undefined;
  const { RE2JS, RE2Set } = await import("re2js");
  const set = new RE2Set(RE2Set.UNANCHORED, 0, MAX_DFA_BYTES);
  let instructionCount = 0;
  for (const [index, pattern] of patterns.entries()) {
    try {
      const translated = RE2JS.translateRegExp(pattern);
      instructionCount += RE2JS.compile(translated).programSize();
      if (instructionCount > MAX_INSTRUCTIONS) throw new Error(`the list exceeds ${MAX_INSTRUCTIONS} instructions`);
      set.add(translated);
    } catch (error) {
      const expected = "expected a regular expression without lookaround or backreferences";
      throw new OccamError("invalid_arguments", `${name}.${index}: ${expected} (${(error as Error).message}).`);
    }
  }
  set.compile();
  return (text: string) => set.match(text).length > 0;
}
