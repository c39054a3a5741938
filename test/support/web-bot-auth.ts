import { verify } from "web-bot-auth";
import { verifierFromJWK } from "web-bot-auth/crypto";

export const AGENT = "https://signature-agent.test";

/** Verifies a received request with Cloudflare's implementation. Rejects if its signature is missing or invalid. */
export async function verifyBotSignature({ url, headers }, { keys: [key] }) {
  await verify(new Request(`http://${headers.host}${url}`, { headers }), await verifierFromJWK(key));
}
