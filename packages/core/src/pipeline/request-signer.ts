import { WebBotAuth } from "../net/web-bot-auth.js";
import { type ClientContext, defineClientResource } from "./context.js";

export const getWebBotAuth = defineClientResource(({ settings }) => new WebBotAuth(settings));

/** Returns a function that creates the Web Bot Auth headers for a URL, if `webBotAuthAgent` is set. */
export function findRequestSigner(context: ClientContext): ((url: URL) => Record<string, string>) | undefined {
  const { webBotAuthAgent: agent } = context.settings;
  if (agent === undefined) return undefined;
  const botAuth = getWebBotAuth(context);
  // Throws for an unusable key now, which a browser would report only as an aborted request.
  botAuth.getPublicKey();
  return (url) => botAuth.signRequest(url, agent);
}
