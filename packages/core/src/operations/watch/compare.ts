import { addHashPrefix } from "../../hash.js";
import { appendEntry, type HistoryEntry } from "../../receipt/history.js";
import { computeMerkleRoot, hashBlock } from "../../receipt/merkle.js";
import type { Signer } from "../../receipt/signature.js";
import { diffBlocks } from "../../shape/diff.js";
import type { WatchRecord } from "../../storage/watch-file.js";
import type { PageSnapshot } from "./snapshot.js";

/** A stored record whose history has been validated. */
export type Baseline = WatchRecord & { entries: HistoryEntry[] };

/** Diffs a snapshot against `baseline`, and appends a history entry if it changed or is the first. */
export function compareSnapshot(
  { contentHash, blocks }: PageSnapshot,
  baseline: Baseline | undefined,
  signer: Signer | undefined,
) {
  const changed = baseline !== undefined && !baseline.content_hash.endsWith(contentHash);
  const diff = diffBlocks(blocks, baseline?.block_hashes ?? []);
  const contentDeltaTokens = changed
    ? diff.addedBlocks.reduce((sum, { text }) => sum + countWords(text), 0)
    : undefined;
  let history = baseline?.entries ?? [];
  if (changed || history.length === 0) {
    const blockMerkleRoot = computeMerkleRoot(blocks.map(({ text, selector }) => hashBlock(text, selector)));
    history = appendEntry(
      history,
      { contentHash: addHashPrefix(contentHash), blockMerkleRoot, contentDeltaTokens },
      signer,
    );
  }
  return { changed, diff, contentDeltaTokens, history };
}

const countWords = (text: string) => text.match(/\S+/g)?.length ?? 0;
