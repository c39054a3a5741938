// The checks for records with many signatures: datasets and watch histories.
import { isDeepStrictEqual } from "node:util";
import { type DatasetRow, matchesManifest, serializeManifest, summarizeRows } from "../../receipt/dataset.js";
import { serializeEnvelope } from "../../receipt/envelope.js";
import { getSignatureStatus, type Verifier } from "../../receipt/signature.js";
import { stripHashPrefix } from "./check-results.js";
import { assertCopies, assertMatches, type RecordChecker, VerificationError } from "./record-checker.js";
import type { datasetFields, Parsed, watchFields } from "./schemas.js";

export function checkDataset(dataset: Parsed<typeof datasetFields>, checker: RecordChecker): void {
  const { manifest, rows } = dataset;
  checker.checkSignature(serializeManifest(manifest), manifest);
  if (!matchesManifest(manifest, rows) || !rows.every((row) => verifyRowReceipt(row, checker.verifier)))
    throw new VerificationError("content_mismatch", "The rows are not the ones that were signed.");
  assertCopies(dataset, summarizeRows(rows));
}

function verifyRowReceipt({ receipt, ...row }: DatasetRow, verifier: Verifier | undefined): boolean {
  if (!receipt) return true;
  const sharedFields = ["url", "finalUrl", "contentHash", "blockMerkleRoot", "failureCode"] as const;
  const isSigned = getSignatureStatus(serializeEnvelope(receipt), receipt, verifier) === "verified";
  return isSigned && sharedFields.every((name) => receipt[name] === row[name]);
}

/** Checks the fields of a `watch` result beside its `history`, whose entries have neither a URL nor text. */
export function checkPoll(poll: Parsed<typeof watchFields>, checker: RecordChecker): void {
  const { history, latestEntry, receipt } = poll;
  const lastEntry = history.at(-1);
  assertMatches(latestEntry === undefined || isDeepStrictEqual(latestEntry, lastEntry), "latestEntry");
  assertCopies(poll, { historyLength: history.length, contentHash: stripHashPrefix(lastEntry?.contentHash) });
  if (!receipt) {
    for (const name of ["url", "diff"] as const) if (poll[name] !== undefined) checker.unchecked.add(name);
    return;
  }
  checker.checkReceipt(receipt, "extraction");
  assertMatches(receipt.signed.contentHash === lastEntry?.contentHash, "receipt");
  assertCopies(poll, { url: receipt.signed.url });
  checker.checkSignedFields(poll, receipt);
}
