import type { Block } from "../block.js";
import { findAlphanumericRuns, foldText } from "../ranking/tokenizer.js";
import { type AnchorRange, findTargetEnd, listTargets } from "./anchors.js";
import type { HeadingOutline, Section } from "./outline-types.js";

export type { HeadingOutline };

export function buildOutline(blocks: readonly Block[]): HeadingOutline {
  const sections: Section[] = [];
  const boxEnds = new Map<number, Section>();
  let open: Section | undefined;
  const sectionByBlock = blocks.map((block, start) => {
    if (boxEnds.has(start)) {
      const box = boxEnds.get(start) as Section;
      for (; open && open.start >= box.start; open = open.parent) open.end = start;
      open = box.parent;
    }
    if (block.type !== "heading") return open;
    const level = block.level ?? 1;
    // A callout interrupts the open section, whatever the level of its heading.
    if (!block.blockCount) for (; open && open.level >= level; open = open.parent) open.end = start;
    open = { start, end: blocks.length, level, heading: block.text, anchor: "", parent: open };
    if (block.blockCount) boxEnds.getOrInsert(start + block.blockCount, open);
    sections.push(open);
    return open;
  });
  const assignAnchor = createAnchorAssigner(blocks);
  for (const section of sections) section.anchor = assignAnchor(section);
  return { blocks, sections, sectionByBlock };
}

/** The sections that contain the block at `index`, outermost first. */
export function getSectionPath({ sectionByBlock }: HeadingOutline, index: number): Section[] {
  const path: Section[] = [];
  for (let section = sectionByBlock[index]; section; section = section.parent) path.unshift(section);
  return path;
}

/** The sections whose heading or anchor matches `name`, using the strictest matcher that finds any. */
export function findSections(outline: HeadingOutline, name: string): AnchorRange[] {
  const [, hashes, text = ""] = /^(?:(#{1,6})\s+)?(.*)$/s.exec(name.trim()) ?? [];
  const filterSections = (predicate: (heading: string) => boolean) => {
    const found = outline.sections.filter(({ heading }) => predicate(heading));
    const atLevel = found.filter(({ level }) => level === hashes?.length);
    return atLevel.length > 0 ? atLevel : found;
  };
  const words = toSlug(text);
  const matchers = [
    () => filterSections((heading) => heading === text),
    () => (hashes ? [] : [findAnchor(outline, text.replace(/^#/, ""))].filter((found) => found !== undefined)),
    () => filterSections((heading) => foldText(heading) === foldText(text)),
    () => filterSections((heading) => words !== "" && foldText(toSlug(heading)) === foldText(words)),
    () => {
      // A partial match, such as a heading without its number, counts only if it is unique.
      const found = filterSections((heading) => words !== "" && `-${toSlug(heading)}-`.includes(`-${words}-`));
      return found.length === 1 ? found : [];
    },
  ];
  for (const matcher of matchers) {
    const found = matcher();
    if (found.length > 0) return found;
  }
  return [];
}

/** The target of `fragment`: a section, a definition or the blocks of another element. */
export function findAnchor(outline: HeadingOutline, fragment: string): AnchorRange | undefined {
  const { blocks, sections } = outline;
  const names = [fragment, decodeFragment(fragment)];
  const named = sections.find(({ anchor }) => names.includes(anchor));
  if (named) return named;
  // GitHub prefixes the ids in a README, and resolves fragments to them with a script.
  const candidateIds = new Set(names.flatMap((name) => [name, `user-content-${name}`]));
  const page = Number(/^page=(\d+)/.exec(fragment)?.[1]);
  const isOnPage = ({ page: first = 0, endPage: last = first }: Block) => first > 0 && first <= page && page <= last;
  const start = blocks.findIndex((block) => isOnPage(block) || block.anchors?.some((id) => candidateIds.has(id)));
  if (start < 0) return undefined;
  const anchor = decodeFragment(fragment);
  if (page) return { start, end: blocks.findLastIndex(isOnPage) + 1, anchor };
  const target = blocks[start]?.targets?.find((each) => candidateIds.has(each.anchor)) ?? { anchor };
  return { start, end: findTargetEnd(outline, start, target), anchor };
}

/** Assigns unique anchors: the page's own if the heading has one, otherwise a slug. */
function createAnchorAssigner(blocks: readonly Block[]): (section: Section) => string {
  const inPage = new Set(blocks.flatMap(({ anchors }) => anchors ?? []));
  const assigned = new Set<string>();
  const suffixCounts = new Map<string, number>();
  return (section) => {
    const own = findOwnAnchor(blocks[section.start] as Block, section);
    const base = own ?? (toSlug(section.heading) || "section");
    let anchor = base;
    while (assigned.has(anchor) || (anchor !== own && inPage.has(anchor))) {
      suffixCounts.set(base, (suffixCounts.get(base) ?? 0) + 1);
      anchor = `${base}-${suffixCounts.get(base)}`;
    }
    assigned.add(anchor);
    return anchor;
  };
}

/** The heading's id, or else that of a bookmark or container at its start that ends within its section. */
function findOwnAnchor(heading: Block, { start, end }: Section): string | undefined {
  const targets = listTargets(heading).filter(
    ({ isIncidental, blockCount = 1 }) => !isIncidental && start + blockCount <= end,
  );
  const declared = targets.find(({ anchor, blockCount = 1 }) => anchor === heading.anchors?.[0] && blockCount === 1);
  return (declared ?? targets.findLast(({ blockCount }) => blockCount) ?? targets.at(-1))?.anchor;
}

function toSlug(text: string): string {
  return findAlphanumericRuns(text.slice(0, 200).replace(/['’]/g, "")).join("-").toLowerCase();
}

function decodeFragment(text: string): string {
  return new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? text;
}
