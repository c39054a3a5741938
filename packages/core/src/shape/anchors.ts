import type { AnchorTarget, Block } from "../block.js";
import { isLabelLine } from "./lines.js";
import type { BlockRange, HeadingOutline } from "./outline-types.js";

export interface AnchorRange extends BlockRange {
  anchor: string;
}

/** A range that a URL fragment can cite. */
export interface CitedRange extends AnchorRange {
  /** The innermost range around it, or itself, that is an entry of a reference: a definition or a bookmarked text. */
  entryStart: number | undefined;
}

/** The targets of `block`, outermost first. A block that is not from HTML has only the anchor of its heading. */
export const listTargets = (block: Block): AnchorTarget[] =>
  block.targets ?? block.anchors?.map((anchor) => ({ anchor })).reverse() ?? [];

/** Whether `target` marks only where a text starts, as an empty `<a name>` or the id of a bold line does. */
const isOpenEnded = (block: Block, { blockCount }: AnchorTarget) =>
  !block.isTerm && (blockCount === undefined || (blockCount === 1 && isLabelLine(block.markdown)));

/** The exclusive end index of the blocks that `target`, of the block at `start`, refers to. */
export function findTargetEnd({ blocks, sectionByBlock }: HeadingOutline, start: number, target: AnchorTarget): number {
  const block = blocks[start] as Block;
  const section = sectionByBlock[start];
  const end = start + Math.max(target.blockCount ?? 1, block.blockCount ?? 1);
  if (section?.start === start) return Math.max(end, section.end);
  if (!isOpenEnded(block, target)) return end;
  for (let i = start + 1; i < blocks.length; i++) {
    const next = blocks[i] as Block;
    const startsEntry = next.targets?.some((other) => !other.isIncidental && isOpenEnded(next, other));
    if (startsEntry || sectionByBlock[i] !== section) return i;
  }
  return blocks.length;
}

/** For each block, the innermost range around it that has an anchor in the page. */
export function findNearestAnchors(outline: HeadingOutline): (CitedRange | undefined)[] {
  const open: CitedRange[] = [];
  return outline.blocks.map((block, start) => {
    while ((open.at(-1)?.end ?? Infinity) <= start) open.pop();
    const targets = listTargets(block).filter(({ isIncidental }) => !isIncidental);
    const sectionAnchor = block.type === "heading" ? outline.sectionByBlock[start]?.anchor : undefined;
    const preferred = targets.find(({ anchor }) => anchor === sectionAnchor) ?? targets.at(-1);
    const containers = targets.filter((target) => target !== preferred && (target.blockCount ?? 0) > 1);
    for (const target of preferred ? [...containers, preferred] : []) {
      const outer = open.at(-1);
      const isBookmark = block.type !== "heading" && isOpenEnded(block, target);
      const end = findTargetEnd(outline, start, target);
      const isEntry = end - start > 1 && (isBookmark || block.isTerm);
      open.push({
        anchor: target.anchor,
        start,
        end: isBookmark && outer && outer.end > start + 1 ? Math.min(end, outer.end) : end,
        entryStart: isEntry ? start : outer?.entryStart,
      });
    }
    return open.at(-1);
  });
}
