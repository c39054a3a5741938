import type { Failed } from "../../failure.js";
import type { HistoryReport } from "../../receipt/history.js";
import type { ProofStep } from "../../receipt/merkle.js";

/** Only verdicts that end in `verified` indicate success. */
export type Verdict =
  | "verified"
  | "wrong_key"
  | "signature_invalid"
  | "content_mismatch"
  | "drifted"
  | "refetch_failed"
  | "citation_verified"
  | "citation_invalid"
  | "history_verified"
  | "history_chain_ok"
  | "history_wrong_key"
  | "history_invalid";

/** Comparison of the refetched page with the receipt. */
export interface LiveReport {
  refetched: boolean;
  contentHashMatch?: boolean;
  blockRootMatch?: boolean;
  blocksTotal?: number;
  blocksStillPresent?: number;
  /** The fraction of the receipt's blocks that are no longer on the page. */
  drift?: number;
  chunkStaleness?: { total: number; present: number; stale: number; staleChunks: string[] };
}

/** `ok` means only that verification ran; the outcome is in `verdict`. */
export interface Verification {
  ok: true;
  mode: "offline" | "live" | "citation" | "history" | "manifest";
  verdict: Verdict;
  /** A human-readable description of `verdict`. */
  message: string;
  signatureValid: boolean;
  /** Present if there was Markdown to compare. */
  contentHashMatch?: boolean;
  /** The key ID in the record. */
  keyId: string;
  /** The paths of the record's fields that no signature covers, such as `title`. The verdict says nothing of them. */
  unchecked: string[];
  live?: LiveReport;
  history?: HistoryReport;
}

/** The result of the `prove` mode. */
export interface BlockProof {
  ok: true;
  verdict?: undefined;
  keyId: string;
  root: string;
  leafIndex: number;
  leaf: string;
  proof: ProofStep[];
}

export type VerifyResult = Verification | BlockProof | Failed;
