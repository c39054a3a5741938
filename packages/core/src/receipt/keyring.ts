import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import type { Settings } from "../config.js";
import { KeyFile, type KeyFormat } from "../storage/key-file.js";
import { parseSigner, type Signer } from "./signature.js";

const RECEIPT_KEY_FORMAT: KeyFormat<Signer> = {
  setting: "signingKey",
  expected: "an unencrypted P-256 private key as PEM",
  parseKey: parseSigner,
  generateKey: () => generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey,
};

/** A client's signing key: `signingKey`, or else the file in `keysRoot`. Both methods may throw an `OccamError`. */
export class Keyring {
  readonly #keyFile: KeyFile<Signer>;

  constructor({ signingKey, keysRoot }: Pick<Settings, "signingKey" | "keysRoot">) {
    this.#keyFile = new KeyFile(RECEIPT_KEY_FORMAT, join(keysRoot, "signing-key.pem"), signingKey);
  }

  /** Returns the signer, generating the key file if it does not exist. */
  getSigner(): Signer {
    return this.#keyFile.getKey();
  }

  /** Returns the signer if a key exists. Never writes to disk. */
  findSigner(): Signer | undefined {
    return this.#keyFile.findKey();
  }
}
