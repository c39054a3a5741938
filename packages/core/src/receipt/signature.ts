import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { computeShortHash } from "../hash.js";

export const ALGORITHM = "ecdsa-p256-sha256";

export interface Verifier {
  keyId: string;
  /** SPKI, as PEM. */
  publicKey: string;
  verifySignature(text: string, signature: string): boolean;
}

export interface Signer extends Verifier {
  /** 64 bytes, `r` then `s`, in base64url. */
  sign(text: string): string;
}

/** Returns undefined unless `pem` is an unencrypted P-256 private key. */
export function parseSigner(pem: string): Signer | undefined {
  const key = readKey(pem, createPrivateKey);
  return (
    key && {
      ...createVerifier(createPublicKey(key)),
      sign: (text) => sign("sha256", Buffer.from(text), { key, dsaEncoding: "ieee-p1363" }).toString("base64url"),
    }
  );
}

/** Returns undefined unless `pem` is a P-256 key. */
export function parseVerifier(pem: string): Verifier | undefined {
  const key = readKey(pem, createPublicKey);
  return key && createVerifier(key);
}

/** Returns `wrong_key` if `verifier` is undefined or its `keyId` differs from the record's. */
export function getSignatureStatus(
  text: string,
  record: { keyId?: string; sig: string },
  verifier: Verifier | undefined,
) {
  if (!verifier || verifier.keyId !== record.keyId) return "wrong_key";
  return verifier.verifySignature(text, record.sig) ? "verified" : "invalid";
}

/** Signed timestamps are UTC, in whole seconds. */
export const formatTimestamp = (date = new Date()): string => `${date.toISOString().slice(0, 19)}Z`;

function readKey(pem: string, create: (options: { key: string; passphrase: string }) => KeyObject) {
  // OpenSSL rejects indented lines, and prompts on the terminal if `passphrase` is undefined.
  const lines = pem.split(/[\r\n]+/).map((line) => line.trim());
  try {
    const key = create({ key: lines.join("\n"), passphrase: "" });
    return key.asymmetricKeyDetails?.namedCurve === "prime256v1" ? key : undefined;
  } catch {
    return undefined;
  }
}

function createVerifier(key: KeyObject): Verifier {
  return {
    keyId: `k1:${computeShortHash(key.export({ type: "spki", format: "der" }))}`,
    publicKey: key.export({ type: "spki", format: "pem" }).toString(),
    verifySignature(text, signature) {
      const bytes = Buffer.from(signature, "base64url");
      // Node's decoder ignores invalid characters and trailing bits, so require the canonical encoding.
      if (bytes.length !== 64 || bytes.toString("base64url") !== signature) return false;
      return verify("sha256", Buffer.from(text), { key, dsaEncoding: "ieee-p1363" }, bytes);
    },
  };
}
