// Verification that needs no network access.
import type { Envelope } from "../../receipt/envelope.js";
import { checkHistory } from "../../receipt/history.js";
import type { ClaimedPassage } from "../../receipt/passage.js";
import type { Verifier } from "../../receipt/signature.js";
import { checkDataset, checkPoll } from "./check-collections.js";
import { checkCitation, checkClaimCheck, checkMarkdownCitation, checkPassageText } from "./check-passages.js";
import { checkData, checkFailure, checkManifestEntry, checkPage } from "./check-results.js";
import { formatWrongKeyMessage, RecordChecker, VerificationError } from "./record-checker.js";
import type { SignedRecord } from "./records.js";
import type { ParsedReceipt } from "./schemas.js";
import type { Verification } from "./types.js";

/** Content that the caller passes beside the record. It is checked in addition to the record's own. */
export interface ExternalContent {
  markdown?: string;
  passage?: ClaimedPassage;
}

/** The receipt of a record about one request. */
export function findReceipt({ kind, fields }: SignedRecord): ParsedReceipt | undefined {
  if (kind === "dataset" || kind === "watch") return undefined;
  if (kind !== "manifestEntry") return fields.receipt;
  return fields.receipt ?? (fields.failureReceipt && { signed: fields.failureReceipt });
}

/** The mode that reports on `record` when none is requested. */
export function getDefaultMode({ kind, fields }: SignedRecord): Verification["mode"] {
  if (kind === "citation" || kind === "markdownCitation" || (kind === "claimCheck" && fields.matches.length > 0))
    return "citation";
  return kind === "dataset" ? "manifest" : kind === "watch" ? "history" : "offline";
}

/** Checks every field of `record`. `mode` selects only the names of the verdicts, never the checks. */
export function checkRecord(
  record: SignedRecord,
  { markdown, passage }: ExternalContent,
  mode: Verification["mode"],
  verifier: Verifier | undefined,
): Verification {
  const checker = new RecordChecker(verifier, record.metadataPaths);
  const receipt = findReceipt(record);
  let error: VerificationError | undefined;
  try {
    checkFields(record, checker);
    if (receipt && markdown !== undefined) checker.checkMarkdown(markdown, receipt.signed);
    if (receipt && passage) checkPassageText(passage, receipt);
  } catch (thrown) {
    if (!(thrown instanceof VerificationError)) throw thrown;
    error = thrown;
  }
  const { keyId = "", contentHashMatch } = checker;
  const verification: Verification = {
    ok: true,
    mode,
    verdict: error?.verdict ?? "verified",
    message: error?.message ?? describeSuccess(record, receipt?.signed, mode, checker),
    signatureValid: !error || error.verdict === "content_mismatch",
    keyId,
    ...(contentHashMatch !== undefined && { contentHashMatch }),
    unchecked: [...checker.unchecked],
  };
  if (record.kind === "watch") return toHistoryVerification(verification, record.fields.history, verifier);
  if (mode !== "citation") return verification;
  const failedVerdict = verification.signatureValid ? "citation_invalid" : "signature_invalid";
  return { ...verification, verdict: error ? failedVerdict : "citation_verified" };
}

function checkFields({ kind, fields }: SignedRecord, checker: RecordChecker): void {
  switch (kind) {
    case "receipt":
      return void checker.checkReceipt(fields.receipt);
    case "page":
      return void checkPage(fields, checker);
    case "data":
      return void checkData(fields, checker);
    case "failure":
      return void checkFailure(fields, checker);
    case "manifestEntry":
      return void checkManifestEntry(fields, checker);
    case "citation":
      return void checkCitation(fields, checker);
    case "markdownCitation":
      return void checkMarkdownCitation(fields, checker);
    case "claimCheck":
      return void checkClaimCheck(fields, checker);
    case "dataset":
      return void checkDataset(fields, checker);
    case "watch":
      return void checkPoll(fields, checker);
    default:
      kind satisfies never;
  }
}

function describeSuccess(
  { kind, fields }: SignedRecord,
  envelope: Envelope | undefined,
  mode: Verification["mode"],
  { keyId, contentHashMatch }: RecordChecker,
): string {
  if (kind === "dataset") return `Signed by ${keyId} at ${fields.manifest.createdAt}. Every row matches.`;
  if (!envelope) return "";
  const { finalUrl, ts, failureCode } = envelope;
  if (mode === "citation") return `The text is in what ${keyId} read from ${finalUrl} at ${ts}.`;
  const comparison = contentHashMatch ? "The Markdown matches." : "No Markdown was provided to compare.";
  const content = (kind === "page" || kind === "data") && fields.data !== undefined ? "The data matches." : comparison;
  const outcome = envelope.kind === "negative" ? `The request failed with ${failureCode}.` : content;
  return `Signed by ${keyId} for ${finalUrl} at ${ts}. ${outcome}`;
}

/** Combines the check of the hash chain with `poll`, the outcome for the fields beside it. */
function toHistoryVerification(
  poll: Verification,
  entries: Parameters<typeof checkHistory>[0],
  verifier: Verifier | undefined,
): Verification {
  const history = checkHistory(entries, verifier);
  const { chainIntegrity, signatureStatus: status } = history;
  const keyId = (entries.findLast(({ keyId }) => keyId && keyId !== verifier?.keyId) ?? entries.at(-1))?.keyId ?? "";
  const base = { ...poll, signatureValid: status === "verified", keyId, history };
  if (!chainIntegrity || status === "invalid")
    return { ...base, verdict: "history_invalid", message: "An entry was modified, removed or reordered." };
  if (status === "wrong_key")
    return { ...base, verdict: "history_wrong_key", message: formatWrongKeyMessage(keyId, verifier) };
  if (poll.verdict !== "verified") return { ...base, verdict: "history_invalid" };
  if (status === "unsigned")
    return { ...base, verdict: "history_chain_ok", message: "The entries are linked, but not all are signed." };
  return { ...base, verdict: "history_verified", message: `Every entry is linked, and signed by ${keyId}.` };
}
