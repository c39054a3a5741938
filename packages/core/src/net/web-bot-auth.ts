// Web Bot Auth (draft-ietf-webbotauth-httpsig-protocol): HTTP message signatures (RFC 9421) that identify a bot.
import { createPrivateKey, generateKeyPairSync, hash, type KeyObject, randomBytes, sign } from "node:crypto";
import { join } from "node:path";
import type { Settings } from "../config.js";
import { KeyFile, type KeyFormat } from "../storage/key-file.js";

export const KEY_DIRECTORY_PATH = "/.well-known/http-message-signatures-directory";
const KEY_DIRECTORY_TYPE = "application/http-message-signatures-directory+json";
const REQUEST_VALIDITY_S = 60;
const SIGNATURE_LABEL = "sig1";

export interface BotPublicKey {
  kty: "OKP";
  crv: "Ed25519";
  x: string;
  /** The key's RFC 7638 thumbprint, which signatures name as `keyid`. */
  kid: string;
}

interface BotKey {
  privateKey: KeyObject;
  publicKey: BotPublicKey;
}

interface SignatureOptions {
  validityS?: number;
  /** In Unix seconds. */
  created?: number;
  nonce?: string;
}

const BOT_KEY_FORMAT: KeyFormat<BotKey> = {
  setting: "webBotAuthKey",
  expected: "an unencrypted Ed25519 private key as PEM or JWK",
  parseKey: parseBotKey,
  generateKey: () => generateKeyPairSync("ed25519").privateKey,
};

/** Signs with `webBotAuthKey`, or else with a key in `keysRoot` that is generated on first use. */
export class WebBotAuth {
  readonly #keyFile: KeyFile<BotKey>;

  constructor({ webBotAuthKey, keysRoot }: Pick<Settings, "webBotAuthKey" | "keysRoot">) {
    this.#keyFile = new KeyFile(BOT_KEY_FORMAT, join(keysRoot, "web-bot-auth-key.pem"), webBotAuthKey);
  }

  /** Throws an `OccamError` if the key is invalid or unavailable, as the other methods do. */
  getPublicKey(): BotPublicKey {
    return this.#keyFile.getKey().publicKey;
  }

  /** Returns the headers for one request to `url`. `agent` is the origin that serves the key directory. */
  signRequest(url: URL, agent: string, options?: SignatureOptions): Record<string, string> {
    // The draft's later dictionary form needs the `key` parameter, which Cloudflare rejects.
    const agentHeader = `"${new URL(agent).origin}"`;
    const components = { '"@authority"': url.host, '"signature-agent"': agentHeader };
    return { "signature-agent": agentHeader, ...this.#signComponents(components, "web-bot-auth", options) };
  }

  /** Returns the headers of the key directory's response, which prove that its server holds the key. */
  signDirectoryResponse(agent: string, validityS: number): Record<string, string> {
    const components = { '"@authority";req': new URL(agent).host };
    const signature = this.#signComponents(components, "http-message-signatures-directory", { validityS });
    return { "content-type": KEY_DIRECTORY_TYPE, ...signature };
  }

  #signComponents(components: Record<string, string>, tag: string, options: SignatureOptions = {}) {
    const { validityS = REQUEST_VALIDITY_S, created = Math.floor(Date.now() / 1000) } = options;
    const { nonce = randomBytes(64).toString("base64") } = options;
    const { privateKey, publicKey } = this.#keyFile.getKey();
    const parameters = [
      `(${Object.keys(components).join(" ")});created=${created};keyid="${publicKey.kid}";alg="ed25519"`,
      `expires=${created + validityS};nonce="${nonce}";tag="${tag}"`,
    ].join(";");
    const lines = Object.entries({ ...components, '"@signature-params"': parameters });
    const signature = sign(null, Buffer.from(lines.map((line) => line.join(": ")).join("\n")), privateKey);
    return {
      "signature-input": `${SIGNATURE_LABEL}=${parameters}`,
      signature: `${SIGNATURE_LABEL}=:${signature.toString("base64")}:`,
    };
  }
}

function parseBotKey(text: string): BotKey | undefined {
  try {
    const trimmed = text.trim();
    const privateKey = createPrivateKey(
      trimmed.startsWith("{")
        ? { key: JSON.parse(trimmed), format: "jwk" }
        : // OpenSSL rejects indented lines, and prompts on the terminal if `passphrase` is undefined.
          { key: trimmed.replace(/\s*[\r\n]\s*/g, "\n"), passphrase: "" },
    );
    if (privateKey.asymmetricKeyType !== "ed25519") return undefined;
    const members = { crv: "Ed25519", kty: "OKP", x: privateKey.export({ format: "jwk" }).x ?? "" } as const;
    return { privateKey, publicKey: { ...members, kid: hash("sha256", JSON.stringify(members), "base64url") } };
  } catch {
    return undefined;
  }
}
