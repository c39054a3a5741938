import { AFFILIATION } from "../patterns.js";
import { isUpperCase, SECTION_NUMBER } from "./headings.js";
import type { LineGroup } from "./line-groups.js";

const NAME = String.raw`(?:\p{Lu}[\p{L}\p{M}.'’´¨-]*|van|von|de[lnr]?|d[aio]s?|la|le|bin|al)`;
/** Two to five capitalised words, with any affiliation marks around them. */
const PERSON = new RegExp(String.raw`^[^\p{L}]*${NAME}(?: ${NAME}){1,4}(?:\^\(?[a-z]\)?|[^\p{L}])*$`, "u");
const AFFILIATION_MARK = /[⁰¹²³⁴-⁹*∗†‡^]|\p{L}\d/u;

/** With fewer, the outline may list only the chapters. */
const MIN_CONFIRMED_HEADINGS = 5;
/** A style that recurs more often is a level of headings that the outline omits. */
const MAX_STRAY_COUNT = 2;

const getText = ({ lines }: LineGroup) => lines.map((line) => line.text).join(" ");

/** Maps each heading to its level, from 1 to 6. Author lines and mastheads get none, and become paragraphs. */
export function assignHeadingLevels(groups: readonly LineGroup[]): Map<LineGroup, number> {
  const frontMatter = findFrontMatter(groups);
  const candidates = groups.filter((group) => group.kind === "heading" && !frontMatter.has(group));
  const strayHeadings = findStrayHeadings(candidates);
  const headings = candidates.filter((group) => !strayHeadings.has(group));
  const ranks = new Map(headings.map((heading) => [heading, computeRank(heading)]));
  const distinctRanks = [...new Set(ranks.values())].sort((a, b) => b - a);
  const levels = new Map<LineGroup, number>();
  // The ranks of the open sections. A level is a depth among them, so a rare style elsewhere does not deepen it.
  const openRanks: number[] = [];
  for (const [heading, rank] of ranks) {
    while ((openRanks.at(-1) ?? Infinity) <= rank) openRanks.pop();
    openRanks.push(rank);
    const { tag } = heading.lines[0];
    const level = Math.max(openRanks.length, rank === distinctRanks[0] ? 1 : 2);
    levels.set(heading, tag && "headingLevel" in tag ? tag.headingLevel : Math.min(6, level));
  }
  return levels;
}

const getStyleKey = ({ lines: [{ size, isBold, isItalic }] }: LineGroup) => `${Math.round(size)} ${isBold} ${isItalic}`;

/** In a document with an outline, the unnumbered headings in a rare style that no bookmarked heading has. */
function findStrayHeadings(headings: readonly LineGroup[]): Set<LineGroup> {
  const confirmed = headings.filter(({ isBookmarked }) => isBookmarked);
  if (confirmed.length < MIN_CONFIRMED_HEADINGS) return new Set();
  const maxSize = confirmed.reduce((size, { lines }) => Math.max(size, lines[0].size), 0);
  const rareStyles = [...Map.groupBy(headings, getStyleKey).values()].filter(
    (group) => group.length <= MAX_STRAY_COUNT && !group.some(({ isBookmarked }) => isBookmarked),
  );
  return new Set(
    rareStyles
      .flat()
      .filter(({ lines: [{ size, text, tag }] }) => size < maxSize && !tag && !SECTION_NUMBER.test(text)),
  );
}

/** Orders heading styles: by size, then by the depth of the section number, capitals, weight and slant. */
function computeRank({ lines: [{ size, text, isBold, isItalic }] }: LineGroup): number {
  const depth = SECTION_NUMBER.exec(text)?.[1]?.split(".").length ?? 1;
  return Math.round(size) * 100 - depth * 10 + (isUpperCase(text) ? 4 : 0) + (isBold ? 2 : 0) - (isItalic ? 1 : 0);
}

/** On a first page with a title and authors: the author lines, and the masthead and labels that precede the title. */
function findFrontMatter(groups: readonly LineGroup[]): Set<LineGroup> {
  const firstPage = groups.slice(0, 150).filter((group) => group.page === 1);
  const isAuthorLine = (index: number) => {
    const group = firstPage[index];
    if (!group || (SECTION_NUMBER.test(getText(group)) && !/^[A-Z]\./.test(getText(group)))) return false;
    const text = getText(group);
    const names = text
      .split(/[,;·&|]|\band\b/)
      .map((part) => part.trim())
      .filter((part) => /\p{L}{2}/u.test(part));
    const personCount = names.filter((name) => PERSON.test(name)).length;
    const precedesAffiliation = AFFILIATION.test(firstPage[index + 1]?.lines[0].text ?? "");
    return personCount > 0.6 * names.length && (personCount > 2 || AFFILIATION_MARK.test(text) || precedesAffiliation);
  };
  const titleIndex = firstPage.findIndex(
    (group, index) =>
      group.kind === "heading" &&
      isAuthorLine(index + 1) &&
      group.lines[0].size >= (firstPage[index + 1]?.lines[0].size ?? 0),
  );
  if (titleIndex < 0) return new Set();
  let end = titleIndex + 1;
  while (isAuthorLine(end) || (AFFILIATION.test(firstPage[end]?.lines[0].text ?? "") && end < titleIndex + 20)) end++;
  // A title can have a subtitle in a smaller size, which is then the heading before the authors.
  const isTitle = (group: LineGroup, index: number) =>
    index === titleIndex ||
    (index === titleIndex - 1 &&
      getText(group).split(" ").length > 3 &&
      group.lines[0].size > (firstPage[titleIndex]?.lines[0].size ?? 0));
  return new Set(firstPage.slice(0, end).filter((group, index) => !isTitle(group, index)));
}
