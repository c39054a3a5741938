import type { Block } from "../block.js";
import { type FieldManifest, hashJson } from "./field-manifest.js";
import { computeMerkleRoot, computeRootFromProof, createMerkleProver, hashBlock, type ProofStep } from "./merkle.js";

/** Where a block is, if the receipt's `finalUrl` does not say all of it. */
export interface BlockSource {
  /** The page or frame that has the block, in a document that joins several. */
  url?: string;
  /** The 1-based page number. */
  page?: number;
  /** True if the text was recognized from an image. */
  ocr?: boolean;
}

export type SignedBlock = Pick<Block, "text" | "selector"> & BlockSource;

/** A block, with its inclusion proof for a receipt's `blockMerkleRoot`. */
export interface Passage extends BlockSource {
  blockIndex: number;
  text: string;
  sourceSelector: string;
  leaf: string;
  proof: ProofStep[];
  /** The proof of `url`, `page` and `ocr` for the field manifest's `sourceRoot`, if it has one. */
  sourceProof?: ProofStep[];
}

export type ClaimedPassage = Pick<Passage, "text" | "proof"> & Partial<Passage>;

const pickSource = ({ url, page, ocr }: BlockSource): BlockSource => ({
  ...(url !== undefined && { url }),
  ...(page !== undefined && { page }),
  ...(ocr !== undefined && { ocr }),
});

export const hasSource = ({ url, page, ocr }: BlockSource) => (url ?? page ?? ocr) !== undefined;

const hashSource = (source: BlockSource, blockIndex: number) => hashJson({ ...pickSource(source), blockIndex });

const listSourceLeaves = (blocks: readonly BlockSource[]) => (blocks.some(hasSource) ? blocks.map(hashSource) : []);

export const computeSourceRoot = (blocks: readonly BlockSource[]) => computeMerkleRoot(listSourceLeaves(blocks));

/** Hashes the blocks once, for any number of passages. */
export function createPassageProver(blocks: readonly SignedBlock[]): (index: number) => Passage {
  const leaves = blocks.map(({ text, selector }) => hashBlock(text, selector));
  const sourceLeaves = listSourceLeaves(blocks);
  const [proveText, proveSource] = [createMerkleProver(leaves), createMerkleProver(sourceLeaves)];
  return (blockIndex) => {
    const block = blocks[blockIndex] ?? { text: "", selector: "" };
    return {
      blockIndex,
      text: block.text,
      sourceSelector: block.selector,
      leaf: leaves[blockIndex] ?? "",
      proof: proveText(blockIndex),
      ...(sourceLeaves.length > 0 && { ...pickSource(block), sourceProof: proveSource(blockIndex) }),
    };
  };
}

const computeProofIndex = (proof: readonly ProofStep[]) =>
  proof.reduce((sum, step, height) => sum + (step.siblingIsRight ? 0 : 2 ** height), 0);

/** Whether the proof of `passage.text` yields `root`, and matches `leaf` and `blockIndex` if they are present. */
export function verifyPassageText(passage: ClaimedPassage, root: string | undefined, blockCount?: number): boolean {
  const leaf = hashBlock(passage.text, passage.sourceSelector);
  const index = computeProofIndex(passage.proof);
  return (
    !passage.sourceSelector?.includes("\0") &&
    computeRootFromProof(leaf, passage.proof) === root &&
    (passage.leaf ?? leaf) === leaf &&
    (passage.blockIndex ?? index) === index &&
    (blockCount === undefined ? !passage.sourceSelector || !isPaddingProof(leaf, passage.proof) : index < blockCount)
  );
}

/** Whether `url`, `page` and `ocr` are the signed ones, including their absence. */
export function verifyPassageSource(passage: ClaimedPassage, manifest: FieldManifest | undefined): boolean {
  const { proof, sourceProof } = passage;
  if (!manifest?.sourceRoot) return !hasSource(passage) && !sourceProof;
  if (!sourceProof) return false;
  const index = computeProofIndex(proof);
  const root = computeRootFromProof(hashSource(passage, index), sourceProof);
  return root === manifest.sourceRoot && computeProofIndex(sourceProof) === index;
}

/** An unpaired last node is hashed with itself, so it also has a proof as the right child, past the last block. */
function isPaddingProof(leaf: string, proof: readonly ProofStep[]): boolean {
  const isSelfPaired = ({ hash }: ProofStep, height: number) =>
    computeRootFromProof(leaf, proof.slice(0, height)).endsWith(hash);
  const copyHeight = proof.findLastIndex((step, height) => !step.siblingIsRight && isSelfPaired(step, height));
  return (
    copyHeight >= 0 &&
    proof.every((step, height) => height <= copyHeight || !step.siblingIsRight || isSelfPaired(step, height))
  );
}
