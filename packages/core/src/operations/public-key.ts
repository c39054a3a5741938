import { createFailure, type Failed, toFailure } from "../failure.js";
import type { ClientContext } from "../pipeline/context.js";
import { getKeyring } from "../pipeline/signing.js";

export type PublicKeyResult = { ok: true; keyId: string; publicKey: string } | Failed;

export function getPublicKey(context: ClientContext): PublicKeyResult {
  try {
    const key = context.settings.receipts ? getKeyring(context).getSigner() : getKeyring(context).findSigner();
    if (!key) return createFailure("invalid_arguments", "receipts: is false, and no signing key exists.");
    return { ok: true, keyId: key.keyId, publicKey: key.publicKey };
  } catch (error) {
    return toFailure(error);
  }
}
