import { toMatchKey } from "../../../html/metadata/site-name.js";
import type { Line } from "../lines.js";
import { CAPTION } from "../patterns.js";
import { SECTION_NUMBER } from "./headings.js";

const MAX_TITLE_LINES = 4;
const MAX_BOOKMARKS_PER_PAGE = 50;

/** A bookmark often omits the section's number. */
const toTitleKey = (text: string) => toMatchKey(text.trim().replace(SECTION_NUMBER, ""));

/** The match keys of one page's bookmarks, without those of figures and tables. */
export const listBookmarkKeys = (titles: readonly string[] = []): string[] =>
  titles
    .slice(0, MAX_BOOKMARKS_PER_PAGE)
    .filter((title) => !CAPTION.test(title))
    .map(toTitleKey)
    .filter((key) => key.length > 1);

/** The number of lines from `start` whose whole text is one of `keys`, or 0. */
export function countBookmarkLines(lines: readonly Line[], start: number, keys: readonly string[]): number {
  if (keys.length === 0) return 0;
  let text = "";
  for (let count = 1; count <= MAX_TITLE_LINES; count++) {
    const line = lines[start + count - 1];
    if (!line || line.table) break;
    text += ` ${line.text}`;
    const key = toTitleKey(text);
    if (key === "" || !keys.some((candidate) => candidate.startsWith(key))) break;
    if (keys.includes(key)) return count;
  }
  return 0;
}
