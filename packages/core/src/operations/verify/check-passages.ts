// The checks for records that prove single blocks: citations and claim checks.
import { containsMarkdownQuote } from "../../receipt/markdown-citation.js";
import { computeRootFromProof, hashBlock } from "../../receipt/merkle.js";
import { type ClaimedPassage, verifyPassageSource, verifyPassageText } from "../../receipt/passage.js";
import { containsQuote } from "../../receipt/quote.js";
import { isTextFragmentLink } from "../../receipt/text-fragment.js";
import { assertCopies, assertMatches, type RecordChecker, VerificationError } from "./record-checker.js";
import type { citationFields, claimCheckFields, markdownCitationFields, Parsed, ParsedReceipt } from "./schemas.js";

type Citation = Parsed<typeof citationFields>;

export function checkCitation(citation: Citation, checker: RecordChecker): void {
  const passages = [citation, ...(citation.continuation ?? [])];
  const { signed: envelope, fieldManifest } = checkPassages(citation, passages, checker);
  const areAdjacent = passages.every(({ blockIndex }, offset) => blockIndex === citation.blockIndex + offset);
  const spansGap = passages.slice(1).some(({ blockIndex }) => fieldManifest?.gaps?.includes(blockIndex));
  const texts = passages.map(({ text }) => text);
  if (!areAdjacent || spansGap || !containsQuote(texts, citation.quote))
    throw new VerificationError("content_mismatch", "The quotation is not in the text that was proved.");
  assertMatches(isTextFragmentLink(citation.link, { ...citation, url: citation.url ?? envelope.finalUrl }), "link");
}

export function checkMarkdownCitation(citation: Parsed<typeof markdownCitationFields>, checker: RecordChecker): void {
  const { quote, link, signedMarkdown, proof, range, receipt } = citation;
  const { signed: envelope } = receipt;
  checker.checkReceipt(receipt, "extraction");
  const fieldManifest = checker.getFieldManifest(envelope, citation.fieldManifest);
  if (proof) {
    const root = computeRootFromProof(hashBlock(signedMarkdown), proof);
    assertMatches(root === fieldManifest?.passageRoot, "signedMarkdown");
  } else checker.checkMarkdown(signedMarkdown, envelope);
  assertCopies(citation, { fetchedAt: envelope.ts });
  if (!containsMarkdownQuote(signedMarkdown, range, quote))
    throw new VerificationError("content_mismatch", "The quotation is not in the text that was proved.");
  assertMatches(isTextFragmentLink(link, { url: envelope.finalUrl, quote, text: quote }), "link");
}

export function checkClaimCheck(result: Parsed<typeof claimCheckFields>, checker: RecordChecker): void {
  const { matches } = result;
  const receipt = checkPassages(result, matches, checker);
  const { url, keyId, leafSetComplete = false } = receipt.signed;
  const found = matches.length > 0;
  assertCopies(result, { url, keyId, found, retrieved: found, proven: found ? undefined : leafSetComplete });
  assertMatches(new Set(matches.map(({ blockIndex }) => blockIndex)).size === matches.length, "matches");
  checker.checkSignedFields(result, receipt);
  if (found) checker.unchecked.add("matches.score");
}

/** Checks the text of a passage against a receipt whose signature has been verified. */
export function checkPassageText(passage: ClaimedPassage, { signed, fieldManifest }: ParsedReceipt): void {
  if (!verifyPassageText(passage, signed.blockMerkleRoot, fieldManifest?.blockCount))
    throw new VerificationError(
      "content_mismatch",
      "The proof for this text does not match the signed blockMerkleRoot.",
    );
}

function checkPassages(
  record: Pick<Citation, "receipt" | "fieldManifest" | "blockMerkleRoot">,
  passages: readonly ClaimedPassage[],
  checker: RecordChecker,
): ParsedReceipt {
  const { signed } = record.receipt;
  checker.checkReceipt(record.receipt, "extraction");
  const fieldManifest = checker.getFieldManifest(signed, record.fieldManifest ?? record.receipt.fieldManifest);
  const receipt = { signed, fieldManifest };
  assertCopies(record, { blockMerkleRoot: signed.blockMerkleRoot });
  for (const passage of passages) {
    checkPassageText(passage, receipt);
    assertMatches(verifyPassageSource(passage, fieldManifest), "The block's url, page or ocr");
  }
  return receipt;
}
