import { addHashPrefix, sha256 } from "../hash.js";
import { isObject, type JsonObject } from "../html/json-ld.js";
import { toSortedJson } from "../receipt/canonical-json.js";
import { ALGORITHM, formatTimestamp, type Signer, type Verifier } from "../receipt/signature.js";

const SCHEME = "playbook-sig-v2";

/** The result of verifying a playbook against the live page. */
export interface PlaybookVerification {
  passesGate: boolean;
  /** From 0 to 100. */
  score?: number;
  /** Fraction of the selected words that are boilerplate, such as menus and footers. */
  noiseLeakage?: number;
}

/** Informational: a playbook is used whatever its `status`. */
export interface PlaybookSignature {
  present: boolean;
  status: "verified" | "key_mismatch" | "invalid" | "wrong_key" | "unsigned" | "unsupported_version";
  keyId?: string;
  score?: number;
  passesGate?: boolean;
  sigVersion?: number;
}

export const hashPlaybook = (json: string): string => addHashPrefix(sha256(toSortedJson(json, "provenance")));

/** Returns the file's JSON text, with a `provenance` field that signs all other fields. */
export function signPlaybook(playbook: JsonObject, verify: PlaybookVerification, signer: Signer): string {
  const contentHash = hashPlaybook(JSON.stringify(playbook));
  const claims = { keyId: signer.keyId, alg: ALGORITHM, contentHash, signedAt: formatTimestamp(), verify };
  const provenance = { sigScheme: SCHEME, ...claims, signature: signer.sign(buildSignedText(claims)) };
  return `${JSON.stringify({ ...playbook, provenance }, undefined, 2)}\n`;
}

export function checkSignature(json: string, verifier: Verifier | undefined): PlaybookSignature {
  const { provenance } = JSON.parse(json);
  if (!isObject(provenance) || typeof provenance.signature !== "string") return { present: false, status: "unsigned" };
  const { keyId, signature, sigScheme, contentHash, verify } = provenance;
  const baseResult = { present: true, ...(typeof keyId === "string" && { keyId }) };
  if (sigScheme !== SCHEME) return { ...baseResult, status: "unsupported_version" };

  const isValid =
    contentHash === hashPlaybook(json) && verifier?.verifySignature(buildSignedText(provenance), signature);
  const isLocalKey = verifier !== undefined && keyId === verifier.keyId;
  const { score, passesGate } = isObject(verify) ? verify : {};
  return {
    ...baseResult,
    status: isValid ? (isLocalKey ? "verified" : "key_mismatch") : isLocalKey ? "invalid" : "wrong_key",
    ...(typeof score === "number" && { score }),
    ...(typeof passesGate === "boolean" && { passesGate }),
    sigVersion: 2,
  };
}

function buildSignedText({ alg, contentHash, keyId, signedAt, verify }: JsonObject): string {
  const { noiseLeakage, passesGate, score } = isObject(verify) ? verify : {};
  const claims = { alg, contentHash, keyId, signedAt, v: 2, verify: { noiseLeakage, passesGate, score } };
  return `${SCHEME}\n${toSortedJson(JSON.stringify(claims, (_, value) => value ?? undefined))}`;
}
