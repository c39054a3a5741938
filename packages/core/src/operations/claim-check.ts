import * as z from "zod";
import { buildAgentHints } from "../pipeline/hints.js";
import { loadSignedPage } from "../pipeline/load-signed-page.js";
import { backendFields, urlField } from "../pipeline/options.js";
import type { AgentHints, PipelineConfig, RequestFailure } from "../pipeline/types.js";
import { extractQueryTerms, scoreTexts } from "../ranking/bm25.js";
import type { Envelope } from "../receipt/envelope.js";
import type { FieldManifest } from "../receipt/field-manifest.js";
import { createPassageProver, type Passage, type SignedBlock } from "../receipt/passage.js";
import type { Operation } from "./operation.js";

export interface ClaimMatch extends Passage {
  /** BM25, comparable only within one result. */
  score: number;
}

/** The passages relevant to a claim. They may support or contradict it. */
export interface ClaimCheck {
  ok: true;
  url: string;
  claim: string;
  /** True if a passage contains at least 40% of the claim's terms. */
  found: boolean;
  /** The same as `found`. */
  retrieved: boolean;
  verdict: "not_evaluated";
  /** Sorted by descending `score`. */
  matches: ClaimMatch[];
  /** Present if `found` is false: whether the complete page was searched. */
  proven?: boolean;
  blockMerkleRoot?: string;
  keyId?: string;
  receipt?: Envelope;
  fieldManifest?: FieldManifest;
  agentHints?: AgentHints;
  timestamp: string;
}

export interface ClaimCheckFailure extends Omit<RequestFailure, "url"> {
  url?: string;
  claim?: string;
  timestamp?: string;
}

export type ClaimCheckResult = ClaimCheck | ClaimCheckFailure;

const MIN_COVERAGE = 0.4;
const MAX_MATCHES = 10;

const schema = z.strictObject({
  url: urlField,
  claim: z
    .string()
    .max(2000)
    .refine((claim) => extractQueryTerms(claim).length > 0, "expected at least one word")
    .describe("The statement to find passages for."),
  maxMatches: z.int().default(3).meta({
    description: "Maximum number of passages to return, from 1 to 10.",
    toolDescription: "1 to 10, default 3",
  }),
  ...backendFields,
});

export const claimCheck: Operation<typeof schema, ClaimCheckResult, PipelineConfig> = {
  name: "claimCheck",
  summary:
    "Find the passages of a page that are relevant to a claim, each with its proof. Does not evaluate the claim.",
  positional: ["url", "claim"],
  schema,
  async run({ claim, maxMatches, ...options }, context, signal) {
    let matches: ClaimMatch[] = [];
    const result = await loadSignedPage(context, options, signal, ({ blocks, partial }) => {
      matches = findMatches(blocks, claim, Math.min(MAX_MATCHES, Math.max(1, maxMatches)));
      return { claim, found: matches.length > 0, ...(matches.length === 0 && { proven: !partial }) };
    });
    const commonFields = { url: result.url?.url ?? "", claim, timestamp: new Date().toISOString() };
    if (!result.ok) return { ...result, ...commonFields };

    const { signed, blockMerkleRoot, fieldManifest } = result.receipt;
    const found = matches.length > 0;
    return {
      ok: true,
      ...commonFields,
      found,
      retrieved: found,
      verdict: "not_evaluated",
      matches,
      ...result.fields,
      blockMerkleRoot,
      ...(signed && { keyId: signed.keyId, receipt: signed, fieldManifest }),
      ...buildAgentHints(result.warnings),
    };
  },
};

function findMatches(blocks: readonly SignedBlock[], claim: string, maxMatches: number): ClaimMatch[] {
  const getPassage = createPassageProver(blocks);
  const texts = blocks.map(({ text }) => text);
  return [...scoreTexts(claim, texts).entries()]
    .filter(([, { coverage }]) => coverage >= MIN_COVERAGE)
    .sort(([, a], [, b]) => b.score - a.score)
    .slice(0, maxMatches)
    .map(([index, { score }]) => ({ ...getPassage(index), score: Number(score.toFixed(4)) }));
}
