// Citations of saved Markdown. They use the receipt that was issued when the page was fetched, and sign nothing.
import type { Envelope } from "./envelope.js";
import type { FieldManifest } from "./field-manifest.js";
import { hashPassages, type MarkdownPassage, type MarkdownRange, splitMarkdownBlocks } from "./markdown-passages.js";
import { computeRootFromProof, createMerkleProver, type ProofStep } from "./merkle.js";
import { containsQuote, stripMarkup } from "./quote.js";
import type { Receipt } from "./receipt.js";
import { createTextFragmentLink } from "./text-fragment.js";

/** A passage of a saved page. `verify` needs only this and the public key. */
export interface MarkdownCitation {
  /** The passage as plain text. */
  quote: string;
  /** The page's URL with a `#:~:text=` directive. */
  link: string;
  /** When the page was fetched: the receipt's `ts`. */
  fetchedAt: string;
  /** With `proof`, the passage's Markdown. With `range`, the whole page's, since only its hash is signed. */
  signedMarkdown: string;
  /** The Merkle proof of `signedMarkdown` for the field manifest's `passageRoot`. */
  proof?: ProofStep[];
  /** The position of the passage in `signedMarkdown`. */
  range?: MarkdownRange;
  /** Absent if the page was saved with `receipts` off. */
  receipt?: Envelope;
  fieldManifest?: FieldManifest;
}

export interface CitableMarkdown {
  url: string;
  /** Used if there is no signed receipt. */
  checkedAt: string;
  receipt?: Pick<Receipt, "signed" | "fieldManifest">;
}

/** Hashes the passages once, for any number of citations. */
export function createMarkdownCiter(page: CitableMarkdown, markdown: string, passages: readonly MarkdownPassage[]) {
  const { signed, fieldManifest } = page.receipt ?? {};
  const leaves = fieldManifest?.passageRoot ? hashPassages(markdown, passages) : [];
  const provePassage = createMerkleProver(leaves);
  return ({ start, end, isBareCode }: MarkdownPassage, index: number): MarkdownCitation => {
    const source = markdown.slice(start, end);
    const quote = isBareCode ? source.trimEnd() : toPlainText(source);
    const proof = provePassage(index);
    // The root differs if the page was signed by a release that splits passages differently.
    const isProven = computeRootFromProof(leaves[index] ?? "", proof) === fieldManifest?.passageRoot;
    // The rendered page has none of the marks that `toPlainText` keeps, so a term of the link must not span one.
    const renderedText = quote.replace(/~~|[|^]/g, "\n");
    return {
      quote,
      link: createTextFragmentLink({ url: page.url, quote: renderedText, text: renderedText }, source),
      fetchedAt: signed?.ts ?? page.checkedAt,
      signedMarkdown: signed && !isProven ? markdown : source,
      ...(signed && { ...(isProven ? { proof } : { range: { start, end } }), receipt: signed }),
      ...(fieldManifest && { fieldManifest }),
    };
  };
}

/** Removes Markdown syntax, except where that would change the meaning: `~~deleted~~` and `2^31`. */
export function toPlainText(markdown: string): string {
  const texts = Array.from(splitMarkdownBlocks(markdown), ({ start, end, isCode }) => {
    const source = markdown.slice(start, end);
    if (isCode) return source.replace(/^.*\n?|\n[ >]*(?:`{3,}|~{3,})\s*$/g, "");
    return stripMarkup(source.replaceAll("~~", "\0").replace(/(?<!\\)<sup>/g, "^"), "")
      .replaceAll("\0", "~~")
      .replace(/\n{2,}/g, "\n")
      .trim();
  });
  return texts.filter(Boolean).join("\n\n");
}

/** Whether the passage contains `quote`, as prose or verbatim. A range that cuts a word contains nothing. */
export function containsMarkdownQuote(markdown: string, range: MarkdownRange | undefined, quote: string): boolean {
  const { start = 0, end = markdown.length } = range ?? {};
  const isBoundary = (position: number) =>
    position === 0 || position === markdown.length || /[\s。！？]/.test(markdown.slice(position - 1, position + 1));
  const source = markdown.slice(start, end);
  return (
    isBoundary(start) && isBoundary(end) && [toPlainText(source), source].some((text) => containsQuote([text], quote))
  );
}
