import { sha256 } from "../hash.js";
import { toCanonicalJson } from "./canonical-json.js";
import type { Envelope } from "./envelope.js";
import { computeMerkleRoot } from "./merkle.js";
import { ALGORITHM, formatTimestamp, type Signer } from "./signature.js";

/** The outcome for one URL, without its content. */
export interface DatasetRow {
  url: string;
  finalUrl: string;
  ok: boolean;
  contentHash?: string;
  blockMerkleRoot?: string;
  failureCode?: string;
  /** The hash of the fields above. */
  rowLeaf: string;
  receipt?: Envelope;
}

/** One signature over the ordered rows. */
export interface DatasetManifest {
  v: 1;
  createdAt: string;
  rowCount: number;
  manifestRoot?: string;
  keyId?: string;
  alg: string;
  sig?: string;
}

export function hashRow(row: Omit<DatasetRow, "rowLeaf">): string {
  const { url, finalUrl, ok, contentHash, blockMerkleRoot, failureCode } = row;
  return sha256([url, finalUrl, ok ? 1 : 0, contentHash, blockMerkleRoot, failureCode].join("\n"));
}

export function summarizeRows(rows: readonly DatasetRow[]) {
  const successCount = rows.filter(({ ok }) => ok).length;
  const status = successCount === rows.length ? "complete" : successCount > 0 ? "partial" : "no_content";
  return { status, successCount, failureCount: rows.length - successCount } as const;
}

/** Returns the text that `sig` covers. */
export const serializeManifest = (manifest: DatasetManifest): string =>
  toCanonicalJson(manifest, ["v", "createdAt", "rowCount", "manifestRoot", "keyId", "alg"]);

export function createManifest(rows: readonly DatasetRow[], signer: Signer | undefined): DatasetManifest {
  const manifest: DatasetManifest = {
    v: 1,
    createdAt: formatTimestamp(),
    rowCount: rows.length,
    manifestRoot: computeMerkleRoot(rows.map(hashRow)),
    ...(signer && { keyId: signer.keyId }),
    alg: ALGORITHM,
  };
  return signer ? { ...manifest, sig: signer.sign(serializeManifest(manifest)) } : manifest;
}

/** Also compares `rowCount`, because duplicating the last of an odd number of rows does not change the root. */
export function matchesManifest(manifest: DatasetManifest, rows: readonly DatasetRow[]): boolean {
  const leaves = rows.map(hashRow);
  return (
    rows.length === manifest.rowCount &&
    rows.every((row, i) => row.rowLeaf === leaves[i]) &&
    computeMerkleRoot(leaves) === manifest.manifestRoot
  );
}
