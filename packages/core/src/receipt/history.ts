import { addHashPrefix, sha256 } from "../hash.js";
import { toCanonicalJson } from "./canonical-json.js";
import { ALGORITHM, formatTimestamp, getSignatureStatus, type Signer, type Verifier } from "./signature.js";

/** One observation of a watched page, hash-chained to the previous entry. */
export interface HistoryEntry {
  seq: number;
  observedAt: string;
  event: "first_seen" | "changed";
  /** `sha256:` and the hash of the Markdown. */
  contentHash: string;
  blockMerkleRoot?: string;
  contentDeltaTokens?: number;
  prevEntryHash?: string;
  /** `keyId` and `alg` are empty in an unsigned entry. */
  keyId: string;
  alg: string;
  sig?: string;
}

export interface HistoryReport {
  entriesTotal: number;
  signedCount: number;
  headSeq: number;
  /** Whether each entry's `seq` and `prevEntryHash` match the previous entry. */
  chainIntegrity: boolean;
  /** The most severe status of any entry. */
  signatureStatus: "verified" | "unsigned" | "invalid" | "wrong_key";
}

const MAX_ENTRIES = 64;

const SIGNED_FIELDS: (keyof HistoryEntry)[] = [
  "seq",
  "observedAt",
  "event",
  "contentHash",
  "blockMerkleRoot",
  "contentDeltaTokens",
  "prevEntryHash",
  "keyId",
  "alg",
];

const hashEntry = (entry: HistoryEntry) => addHashPrefix(sha256(toCanonicalJson(entry, [...SIGNED_FIELDS, "sig"])));

/** Returns `history` with a new entry, limited to the last `MAX_ENTRIES`. */
export function appendEntry(
  history: readonly HistoryEntry[],
  observation: Pick<HistoryEntry, "contentHash" | "blockMerkleRoot" | "contentDeltaTokens">,
  signer: Signer | undefined,
): HistoryEntry[] {
  const last = history.at(-1);
  const position = last
    ? { seq: last.seq + 1, event: "changed", prevEntryHash: hashEntry(last) }
    : { seq: 0, event: "first_seen" };
  const key = signer ? { keyId: signer.keyId, alg: ALGORITHM } : { keyId: "", alg: "" };
  const text = toCanonicalJson({ ...observation, ...position, ...key, observedAt: formatTimestamp() }, SIGNED_FIELDS);
  const entry: HistoryEntry = { ...JSON.parse(text), ...(signer && { sig: signer.sign(text) }) };
  return [...history, entry].slice(-MAX_ENTRIES);
}

export function checkHistory(history: readonly HistoryEntry[], verifier: Verifier | undefined): HistoryReport {
  const statuses = history.map((entry) => getEntryStatus(entry, verifier));
  const worstStatus = (["invalid", "wrong_key", "unsigned"] as const).find((status) => statuses.includes(status));
  return {
    entriesTotal: history.length,
    signedCount: history.filter(({ sig }) => sig).length,
    headSeq: history.at(-1)?.seq ?? -1,
    chainIntegrity: history.every((entry, i) => followsEntry(entry, history[i - 1])),
    signatureStatus: worstStatus ?? "verified",
  };
}

function getEntryStatus(entry: HistoryEntry, verifier: Verifier | undefined): HistoryReport["signatureStatus"] {
  const { keyId, sig } = entry;
  // A `keyId` without `sig` means that the signature was stripped.
  if (!sig) return keyId ? "invalid" : "unsigned";
  return getSignatureStatus(toCanonicalJson(entry, SIGNED_FIELDS), { keyId, sig }, verifier);
}

function followsEntry(entry: HistoryEntry, previous: HistoryEntry | undefined): boolean {
  if (previous) return entry.seq === previous.seq + 1 && entry.prevEntryHash === hashEntry(previous);
  // Old entries are evicted, so the first entry may reference one that no longer exists.
  return (entry.seq === 0) === (entry.prevEntryHash == null);
}
