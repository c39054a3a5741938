import { addHashPrefix, sha256 } from "../hash.js";

/** One step of a Merkle proof, from the leaf toward the root. */
export interface ProofStep {
  /** The sibling's hash, as hex without a prefix. */
  hash: string;
  siblingIsRight: boolean;
}

export const hashBlock = (text: string, selector = ""): string => sha256(`${text}\0${selector}`);

/** Returns undefined if `leaves` is empty. */
export function computeMerkleRoot(leaves: readonly string[]): string | undefined {
  const top = buildLevels(leaves).at(-1)?.[0];
  return top && addHashPrefix(top);
}

/** Builds the tree once, for any number of proofs. */
export function createMerkleProver(leaves: readonly string[]): (index: number) => ProofStep[] {
  const levels = buildLevels(leaves).slice(0, -1);
  return (index) =>
    levels.map((level, height) => {
      const position = index >> height;
      return { hash: level[position ^ 1] ?? level[position] ?? "", siblingIsRight: position % 2 === 0 };
    });
}

export function computeRootFromProof(leaf: string, proof: readonly ProofStep[]): string {
  let node = leaf;
  for (const { hash, siblingIsRight } of proof) node = siblingIsRight ? hashPair(node, hash) : hashPair(hash, node);
  return addHashPrefix(node);
}

const hashPair = (left: string, right: string) => sha256(Buffer.from(left + right, "hex"));

function buildLevels(leaves: readonly string[]): (readonly string[])[] {
  const levels = [leaves];
  for (let level = leaves; level.length > 1; levels.push(level)) {
    level = level.flatMap((node, i, nodes) => (i % 2 === 0 ? hashPair(node, nodes[i + 1] ?? node) : []));
  }
  return levels;
}
