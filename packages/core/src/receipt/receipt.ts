import { estimateTokens, TOKEN_ESTIMATOR } from "../block.js";
import type { Failure } from "../failure.js";
import { addHashPrefix, sha256 } from "../hash.js";
import { type Envelope, signEnvelope } from "./envelope.js";
import { createFieldManifest, type FieldManifest } from "./field-manifest.js";
import { computePassageRoot } from "./markdown-passages.js";
import { computeMerkleRoot, hashBlock } from "./merkle.js";
import { computeSourceRoot, type SignedBlock } from "./passage.js";
import type { Signer } from "./signature.js";

/** Describes the returned content. The signature covers `signed` and `fieldManifest`; the rest are copies or metadata. */
export interface Receipt {
  tokensUsed: number;
  tokenEstimator: string;
  /** How the page was truncated to fit `maxTokens`, or null. */
  truncationStrategy: string | null;
  confidence: number;
  elapsedMs: number;
  /** `sha256:` and the hash of the Markdown. */
  contentHash: string;
  /** Present with `jsonBlocks`. */
  blockMerkleRoot?: string;
  /** Present with `jsonBlocks`: one hash per block, in order. */
  blockLeaves?: string[];
  /** The options that affected the text, if any. Live verification refetches the page with them. */
  readOptions?: Record<string, unknown>;
  /** Present if the result has signed content besides its Markdown, such as `chunks` or `partial`. */
  fieldManifest?: FieldManifest;
  /** Absent if `receipts` is false or the signing key is unavailable. */
  signed?: Envelope;
}

/** The URLs and backend of a request. The URLs have no userinfo. */
export interface Route {
  url: string;
  finalUrl: string;
  backend: string;
}

export interface Extraction extends Route {
  /** The exact text returned to the caller. */
  markdown: string;
  /** The blocks returned to the caller, if any. */
  blocks?: readonly SignedBlock[];
  /** The result. Those of its fields that are in `SIGNED_RESULT_FIELDS` are signed, and must not change afterwards. */
  fields?: object;
  /** The index of each of `blocks` that follows omitted text. */
  gaps?: readonly number[];
  /** Adds `passageRoot` to the field manifest, for a page that may be saved and searched. */
  signsPassages?: boolean;
  actionPlanHash?: string;
  leafSetComplete?: true;
  playbook?: { id: string; version: string };
  confidence: number;
  truncationStrategy?: string | null;
  elapsedMs: number;
}

export function createReceipt(extraction: Extraction, signer: Signer | undefined): Receipt {
  const {
    url,
    finalUrl,
    backend,
    playbook,
    leafSetComplete,
    actionPlanHash,
    markdown,
    blocks = [],
    fields = {},
  } = extraction;
  const tokens = estimateTokens(markdown);
  // Number formatting below 0.0001 differs between languages, which would change the signed bytes.
  const confidence = Number(extraction.confidence.toFixed(4));
  const contentHash = addHashPrefix(sha256(markdown));
  const blockLeaves = blocks.map(({ text, selector }) => hashBlock(text, selector));
  const blockMerkleRoot = computeMerkleRoot(blockLeaves);
  const content = { playbook, contentHash, blockMerkleRoot, leafSetComplete, actionPlanHash, tokens, confidence };
  const fieldManifest =
    signer &&
    createFieldManifest(fields, {
      blockCount: blocks.length || undefined,
      gaps: blocks.length > 0 && extraction.gaps?.length ? extraction.gaps : undefined,
      passageRoot: extraction.signsPassages ? computePassageRoot(markdown) : undefined,
      sourceRoot: computeSourceRoot(blocks),
      markdownOmitted: (markdown !== "" && Reflect.get(fields, "markdown") === "") || undefined,
    });
  return {
    tokensUsed: tokens,
    tokenEstimator: TOKEN_ESTIMATOR,
    truncationStrategy: extraction.truncationStrategy ?? null,
    confidence,
    elapsedMs: Math.round(extraction.elapsedMs),
    contentHash,
    ...(blockMerkleRoot && { blockMerkleRoot, blockLeaves }),
    ...(fieldManifest && { fieldManifest }),
    ...(signer && {
      signed: signEnvelope({ kind: "extraction", url, finalUrl, backend, ...content }, signer, fieldManifest),
    }),
  };
}

/** Whether the failure is a definitive response from the site. A timeout or a connection reset is not signed. */
export function isSignable({ code, statusCode }: Failure): boolean {
  return /^(captcha_or_challenge|requires_login|paywall)$/.test(code) || [401, 403, 404, 410].includes(statusCode ?? 0);
}

export function signNegativeEnvelope({ url, finalUrl, backend }: Route, failure: Failure, signer: Signer): Envelope {
  const { code: failureCode, statusCode } = failure;
  return signEnvelope({ kind: "negative", url, finalUrl, backend, failureCode, statusCode }, signer);
}
