import * as z from "zod";
import { OccamError } from "../../failure.js";
import type { ClientContext } from "../../pipeline/context.js";
import { backendFields } from "../../pipeline/options.js";
import { getKeyring } from "../../pipeline/signing.js";
import type { PipelineConfig } from "../../pipeline/types.js";
import { createMerkleProver } from "../../receipt/merkle.js";
import { parseVerifier, type Verifier } from "../../receipt/signature.js";
import type { Operation } from "../operation.js";
import { checkRecord, findReceipt, getDefaultMode } from "./check-record.js";
import { checkLive } from "./live-check.js";
import { assertLeavesMatch } from "./record-checker.js";
import { parseRecord } from "./records.js";
import { hexHashSchema, type ParsedReceipt, proofSchema } from "./schemas.js";
import type { BlockProof, Verification } from "./types.js";

const schema = z.strictObject({
  receipt: z.union([z.string(), z.looseObject({}), z.array(z.unknown())]).meta({
    description: "A receipt, its envelope, a whole result, a citation, a dataset or a watch history, or JSON of one.",
    toolDescription: "JSON",
  }),
  mode: z
    .enum(["offline", "live", "prove", "citation", "history", "manifest"])
    .default("offline")
    .describe(
      "live refetches the page; prove returns the proof of one block; the other modes verify the input offline.",
    ),
  markdown: z
    .string()
    .optional()
    .meta({ description: "The text to compare with the signed hash.", toolDescription: "The text it should be for" }),
  publicKey: z.string().optional().meta({
    description: "The signer's key as PEM. By default, the local key.",
    toolDescription: "PEM; default the local key",
  }),
  blockIndex: z
    .int()
    .nonnegative()
    .optional()
    .meta({ description: "For prove: the zero-based block index.", toolDescription: "For prove" }),
  blockText: z
    .string()
    .optional()
    .meta({ description: "For citation: the full text of the block.", toolDescription: "For citation" }),
  blockSelector: z
    .string()
    .optional()
    .meta({ description: "For citation: the block's source_selector.", toolDescription: "For citation" }),
  proof: proofSchema
    .optional()
    .meta({ description: "For citation: the proof that prove returned.", toolDescription: "For citation; JSON" }),
  chunks: z.array(hexHashSchema).optional().meta({
    description: "For live: the leaf hashes to look for. By default, the receipt's blockLeaves.",
    toolDescription: "For live; JSON array of leaves",
  }),
  readOptions: z
    .looseObject({})
    .optional()
    .describe("For live: options for the refetch. By default, the receipt's readOptions."),
  ...backendFields,
});

type VerifyArguments = z.output<typeof schema>;

const MODES_BY_OPTION: Partial<Record<keyof VerifyArguments, VerifyArguments["mode"][]>> = {
  markdown: ["offline", "live", "prove", "citation"],
  blockIndex: ["prove", "citation"],
  blockText: ["citation"],
  blockSelector: ["citation"],
  proof: ["citation"],
  chunks: ["live"],
  readOptions: ["live"],
  backendPolicy: ["live"],
  session: ["live"],
  sessionProfile: ["live"],
};

export const verify: Operation<typeof schema, Verification | BlockProof, PipelineConfig> = {
  name: "verify",
  summary: "Check a receipt, a citation, a dataset or a watch history.",
  positional: ["receipt"],
  schema,
  async run(args, context, signal) {
    const record = parseRecord(args.receipt);
    const defaultMode = getDefaultMode(record);
    const mode = args.mode === "offline" ? defaultMode : args.mode;
    assertOptionsMatchMode(args, mode);
    const receipt = findReceipt(record);
    if (mode !== defaultMode && (!receipt || mode === "history" || mode === "manifest"))
      throw new OccamError("invalid_receipt", `mode: expected ${defaultMode} for this record, received ${mode}.`);

    const { markdown, publicKey, blockText, blockSelector, proof, blockIndex } = args;
    const hasPassageOptions = (blockText ?? blockSelector ?? proof ?? blockIndex) !== undefined;
    const needsPassage = mode === "citation" && (defaultMode !== mode || hasPassageOptions);
    const passage = needsPassage ? getPassageFromOptions(args) : undefined;
    const checkOffline = (reportedMode: Verification["mode"]) =>
      checkRecord(record, { markdown, passage }, reportedMode, resolveVerifier(publicKey, context));
    if (mode === "prove") {
      // A proof needs no key, so the record is verified only if `publicKey` or `markdown` is provided.
      const verification = (publicKey ?? markdown) === undefined ? undefined : checkOffline("offline");
      if (verification && verification.verdict !== "verified")
        throw new OccamError("invalid_receipt", verification.message);
      return proveBlock(receipt, requireOption(blockIndex, "blockIndex", mode));
    }
    const verification = checkOffline(mode);
    if (mode !== "live" || !receipt || verification.verdict !== "verified") return verification;
    return { ...verification, ...(await checkLive(receipt, args, context, signal)) };
  },
};

function proveBlock(receipt: ParsedReceipt | undefined, leafIndex: number): BlockProof {
  const [root, leaves] = [receipt?.signed.blockMerkleRoot, receipt?.blockLeaves];
  if (!receipt || !root || !leaves)
    throw new OccamError(
      "invalid_arguments",
      "receipt: expected blockLeaves, which transcode returns with jsonBlocks.",
    );
  assertLeavesMatch(receipt, leaves);
  const leaf = leaves[leafIndex];
  if (!leaf)
    throw new OccamError("invalid_arguments", `blockIndex: expected 0 to ${leaves.length - 1}, received ${leafIndex}.`);
  return { ok: true, keyId: receipt.signed.keyId, root, leafIndex, leaf, proof: createMerkleProver(leaves)(leafIndex) };
}

function assertOptionsMatchMode(args: VerifyArguments, mode: VerifyArguments["mode"]): void {
  for (const [name, modes] of Object.entries(MODES_BY_OPTION)) {
    if (Reflect.get(args, name) !== undefined && !modes.includes(mode)) {
      throw new OccamError("invalid_arguments", `${name}: requires mode ${modes.join(" or ")}, received ${mode}.`);
    }
  }
}

function requireOption<T>(value: T | undefined, name: string, mode: string): T {
  if (value === undefined) throw new OccamError("invalid_arguments", `${name}: required in mode ${mode}.`);
  return value;
}

function getPassageFromOptions({ blockText, blockSelector, blockIndex, proof }: VerifyArguments) {
  const text = requireOption(blockText, "blockText", "citation");
  return { text, sourceSelector: blockSelector, blockIndex, proof: requireOption(proof, "proof", "citation") };
}

/** Never generates a key, since a new key cannot have signed the record. */
function resolveVerifier(publicKey: string | undefined, context: ClientContext): Verifier | undefined {
  if (publicKey === undefined) return getKeyring(context).findSigner();
  const verifier = parseVerifier(publicKey);
  if (!verifier) throw new OccamError("invalid_arguments", "publicKey: expected a P-256 public key as PEM.");
  return verifier;
}
