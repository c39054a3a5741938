import { createFailure, type Failed } from "../failure.js";
import type { Envelope } from "../receipt/envelope.js";
import type { FieldManifest } from "../receipt/field-manifest.js";
import { computeRootFromProof } from "../receipt/merkle.js";
import { type BlockSource, createPassageProver, type Passage } from "../receipt/passage.js";
import { findQuote } from "../receipt/quote.js";
import type { Receipt } from "../receipt/receipt.js";
import { createTextFragmentLink } from "../receipt/text-fragment.js";

/** The fields that `cite` needs from a successful `transcode` result with `jsonBlocks`. */
export interface CitablePage {
  url: { finalUrl: string };
  blocks?: readonly ({ text: string; source_selector: string } & BlockSource)[];
  receipt: Pick<Receipt, "blockMerkleRoot" | "signed" | "fieldManifest">;
  markdown?: string;
  nextCursor?: string;
}

/** A quote and the block that contains it. `verify` needs only this and the public key. */
export interface Citation extends Passage {
  ok: true;
  found: true;
  /** The matched page text, which may differ from the input in whitespace, quotation marks and markup. */
  quote: string;
  /** The page's URL with a `#:~:text=` directive, or with `#page=` for a PDF. */
  link: string;
  /** The subsequent blocks, if the quote spans several. */
  continuation?: Passage[];
  blockMerkleRoot: string;
  /** Absent if the result was unsigned. */
  receipt?: Envelope;
  fieldManifest?: FieldManifest;
}

/** The failure code is `quote_not_found` if the page does not contain the quote. */
export type CiteResult = Citation | (Failed & { found?: false });

const MAX_QUOTE_LENGTH = 20_000;

/** Finds `quote` in a result with `jsonBlocks` and returns its Merkle proof. Needs no network access or key. */
export function cite(page: CitablePage, quote: string): CiteResult {
  if (typeof quote !== "string" || quote.trim() === "" || quote.length > MAX_QUOTE_LENGTH) {
    const received = typeof quote === "string" ? `${quote.trim() ? quote.length : 0} characters` : typeof quote;
    return createFailure(
      "invalid_arguments",
      `quote: expected 1 to ${MAX_QUOTE_LENGTH} characters, received ${received}.`,
    );
  }
  const root = page?.receipt?.signed?.blockMerkleRoot ?? page?.receipt?.blockMerkleRoot;
  if (!root || !page.url?.finalUrl || !Array.isArray(page.blocks) || !page.blocks.every(isBlock)) {
    return createFailure("invalid_arguments", "page: expected a successful transcode result with jsonBlocks.");
  }
  const { signed, fieldManifest } = page.receipt;
  const getPassage = createPassageProver(
    // Without a `sourceRoot`, a block's page number is unsigned, so the citation omits it.
    page.blocks.map((block) => ({
      ...((!signed || fieldManifest?.sourceRoot) && block),
      text: block.text,
      selector: block.source_selector,
    })),
  );
  const { leaf, proof } = getPassage(0);
  if (computeRootFromProof(leaf, proof) !== root)
    return createFailure("invalid_receipt", "page.blocks does not match the receipt's blockMerkleRoot.");

  const match = findQuote(
    page.blocks.map(({ text }) => text),
    quote,
    Array.isArray(fieldManifest?.gaps) ? fieldManifest.gaps : [],
  );
  if (!match) {
    const scope = page.nextCursor ? "The part of the page that was read" : "The page";
    return { ...createFailure("quote_not_found", `${scope} does not contain this quotation.`), found: false };
  }
  const matchedText = match.pieces.join("\n");
  const continuation = match.pieces.slice(1).map((_, i) => getPassage(match.firstBlock + 1 + i));
  const passage = getPassage(match.firstBlock);
  return {
    ok: true,
    found: true,
    quote: matchedText,
    link: createTextFragmentLink(
      { ...passage, url: passage.url ?? signed?.finalUrl ?? page.url.finalUrl, quote: matchedText },
      typeof page.markdown === "string" ? page.markdown : "",
    ),
    ...passage,
    ...(continuation.length > 0 && { continuation }),
    blockMerkleRoot: root,
    ...(signed && { receipt: signed }),
    ...(fieldManifest && { fieldManifest }),
  };
}

const isBlock = (block: { text?: unknown } | null) => typeof block?.text === "string";
