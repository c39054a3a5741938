import { OccamError } from "../../failure.js";
import { addHashPrefix, sha256 } from "../../hash.js";
import { type Envelope, serializeEnvelope } from "../../receipt/envelope.js";
import {
  type FieldManifest,
  findFieldManifestHash,
  hashJson,
  NO_FIELDS,
  SIGNED_RESULT_FIELDS,
} from "../../receipt/field-manifest.js";
import { computeMerkleRoot } from "../../receipt/merkle.js";
import { getSignatureStatus, type Verifier } from "../../receipt/signature.js";
import type { ParsedReceipt } from "./schemas.js";

/** Ends the verification of a record with an unsuccessful verdict. */
export class VerificationError extends Error {
  constructor(
    readonly verdict: "wrong_key" | "signature_invalid" | "content_mismatch",
    message: string,
  ) {
    super(message);
  }
}

export function assertMatches(isMatch: boolean, path: string): void {
  if (!isMatch) throw new VerificationError("content_mismatch", `${path} does not match what was signed.`);
}

/** Compares each of `copies` that is present with the signed value of the same name. */
export function assertCopies<Name extends string>(
  copies: Partial<Record<NoInfer<Name>, unknown>>,
  signedValues: Record<Name, unknown>,
): void {
  for (const name of Object.keys(signedValues) as Name[]) {
    assertMatches(copies[name] === undefined || copies[name] === signedValues[name], name);
  }
}

export function formatWrongKeyMessage(keyId: string, verifier: Verifier | undefined): string {
  const localKeyText = verifier ? `not ${verifier.keyId}` : "and there is no local key";
  return `The record has the key ID ${keyId}, ${localKeyText}. Pass the signer's public key.`;
}

/** Whether the signer implements only Receipt v1, which signs no field besides the Markdown and the blocks' text. */
export const hasNoFieldSupport = ({ toolchain }: Envelope) => findFieldManifestHash(toolchain) === undefined;

/** State of one verification, and the checks that all kinds of record share. Each throws a `VerificationError`. */
export class RecordChecker {
  /** The paths of the fields that no signature covers. */
  readonly unchecked: Set<string>;
  /** The key ID of the first signature. */
  keyId?: string;
  /** Undefined until a text has been compared. */
  contentHashMatch?: boolean;

  constructor(
    readonly verifier: Verifier | undefined,
    metadataPaths: readonly string[],
  ) {
    this.unchecked = new Set(metadataPaths);
  }

  checkSignature(text: string, record: { keyId?: string; sig: string }): void {
    const keyId = typeof record.keyId === "string" ? record.keyId : "";
    this.keyId ??= keyId;
    const status = getSignatureStatus(text, record, this.verifier);
    if (status === "wrong_key") throw new VerificationError(status, formatWrongKeyMessage(keyId, this.verifier));
    if (status === "invalid")
      throw new VerificationError("signature_invalid", "The signature is invalid: the record was modified.");
  }

  /** Checks the envelope's signature, and the copies of its values beside it. */
  checkReceipt(receipt: ParsedReceipt, expectedKind?: Envelope["kind"]): void {
    const { signed: envelope, fieldManifest, blockLeaves } = receipt;
    this.checkSignature(serializeEnvelope(envelope), envelope);
    const { contentHash, blockMerkleRoot, tokens: tokensUsed, confidence, kind } = envelope;
    assertMatches(kind === (expectedKind ?? kind), "The kind of result");
    for (const [name, value] of Object.entries({ contentHash, blockMerkleRoot, tokensUsed, confidence })) {
      if ((Reflect.get(receipt, name) ?? value) !== value)
        throw new OccamError("invalid_receipt", `The receipt's ${name} is not the one that was signed.`);
    }
    if (fieldManifest) this.getFieldManifest(envelope, fieldManifest);
    if (blockLeaves) assertLeavesMatch(receipt, blockLeaves);
  }

  checkMarkdown(markdown: string, { contentHash }: Envelope): void {
    this.contentHashMatch = addHashPrefix(sha256(markdown)) === contentHash;
    if (!this.contentHashMatch)
      throw new VerificationError("content_mismatch", "The Markdown is not the text that was signed.");
  }

  /** Returns `manifest` if it is the one that `envelope` signs, which may be none. */
  getFieldManifest(envelope: Envelope, manifest: FieldManifest | undefined): FieldManifest | undefined {
    const signedHash = findFieldManifestHash(envelope.toolchain) ?? NO_FIELDS;
    assertMatches(signedHash === (manifest ? hashJson(manifest) : NO_FIELDS), "fieldManifest");
    return manifest;
  }

  /** Compares each signed field that `fields` has with its hash. Without field support, lists them as unchecked. */
  checkSignedFields(fields: object, { signed: envelope, fieldManifest }: ParsedReceipt): void {
    const presentNames = SIGNED_RESULT_FIELDS.filter((name) => Reflect.get(fields, name) !== undefined);
    for (const name of presentNames) {
      const value = Reflect.get(fields, name);
      if (hasNoFieldSupport(envelope)) {
        // No signer without field support extracted typed data.
        assertMatches(!/^(data|evidence|missing)$/.test(name), name);
        this.unchecked.add(name);
        continue;
      }
      const hash = this.getFieldManifest(envelope, fieldManifest)?.hashes[name];
      // Some tools reduce `partial` to a boolean.
      const isFlag = name === "partial" && typeof value === "boolean";
      assertMatches(isFlag ? value === (hash !== undefined) : hashJson(value) === hash, name);
    }
  }
}

export function assertLeavesMatch({ signed, fieldManifest }: ParsedReceipt, leaves: readonly string[]): void {
  if (
    computeMerkleRoot(leaves) !== signed.blockMerkleRoot ||
    leaves.length !== (fieldManifest?.blockCount ?? leaves.length)
  )
    throw new OccamError("invalid_receipt", "The blockLeaves do not match the signed blockMerkleRoot.");
}
