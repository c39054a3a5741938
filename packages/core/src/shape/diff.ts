import type { Block, BlockType } from "../block.js";
import { computeShortHash } from "../hash.js";

/** The changes since an earlier result for the same page. */
export interface Diff {
  addedBlocks: { hash: string; type: BlockType; text: string; sourceSelector: string }[];
  removedHashes: string[];
  /** In page order. Pass them as `diffAgainst` next time. */
  blockHashes: string[];
}

export function hashBlock({ type, text }: Pick<Block, "type" | "text">): string {
  return computeShortHash(`${type}\u0001${text}`);
}

export function diffBlocks(blocks: readonly Block[], previousHashes: readonly string[]): Diff {
  const blockHashes = blocks.map(hashBlock);
  const previous = normalizeHashes(previousHashes);
  const current = new Set(blockHashes);
  return {
    addedBlocks: findAddedBlocks(blocks, blockHashes, previous),
    removedHashes: [...previous].filter((hash) => !current.has(hash)),
    blockHashes,
  };
}

export function normalizeHashes(hashes: readonly string[]): Set<string> {
  return new Set(hashes.map((hash) => hash.trim().toLowerCase()));
}

export function findAddedBlocks(
  blocks: readonly Block[],
  hashes: readonly string[],
  previous: ReadonlySet<string>,
): Diff["addedBlocks"] {
  return blocks.flatMap(({ type, text, selector }, i) => {
    const hash = hashes[i] ?? "";
    return previous.has(hash) ? [] : [{ hash, type, text, sourceSelector: selector }];
  });
}
