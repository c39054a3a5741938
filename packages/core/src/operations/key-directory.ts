import * as z from "zod";
import type { Failed } from "../failure.js";
import { type BotPublicKey, KEY_DIRECTORY_PATH } from "../net/web-bot-auth.js";
import type { CallOptions } from "../pipeline/context.js";
import { getWebBotAuth } from "../pipeline/request-signer.js";
import type { Operation } from "./operation.js";

export interface KeyDirectory {
  ok: true;
  /** The response body to publish. It has no private key. */
  directory: { keys: BotPublicKey[] };
  /** Where to publish it. Present if `webBotAuthAgent` is set. */
  url?: string;
  /** The response headers: its media type and signature. Present if `webBotAuthAgent` is set. */
  headers?: Record<string, string>;
}

export type KeyDirectoryResult = KeyDirectory | Failed;

export interface KeyDirectoryOptions extends CallOptions {
  /**
   * The lifetime of the signature in the response headers, in seconds.
   * @defaultValue `86400`
   */
  validityS?: number;
}

const schema = z.strictObject({
  validityS: z
    .int()
    .min(1)
    .max(366 * 86_400)
    .default(86_400)
    .describe("The lifetime of the signature in the response headers, in seconds."),
});

export const keyDirectory: Operation<typeof schema, KeyDirectory> = {
  name: "keyDirectory",
  summary: "Print the Web Bot Auth key directory to publish.",
  positional: [],
  schema,
  async run({ validityS }, context) {
    const botAuth = getWebBotAuth(context);
    const { webBotAuthAgent: agent } = context.settings;
    return {
      ok: true,
      directory: { keys: [botAuth.getPublicKey()] },
      ...(agent && {
        url: new URL(KEY_DIRECTORY_PATH, agent).href,
        headers: botAuth.signDirectoryResponse(agent, validityS),
      }),
    };
  },
};
