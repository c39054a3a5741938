import { type Failure, OccamError } from "../failure.js";
import type { Envelope } from "../receipt/envelope.js";
import { Keyring } from "../receipt/keyring.js";
import {
  createReceipt,
  type Extraction,
  isSignable,
  type Receipt,
  type Route,
  signNegativeEnvelope,
} from "../receipt/receipt.js";
import type { Signer } from "../receipt/signature.js";
import { type ClientContext, defineClientResource } from "./context.js";
import { pickReadOptions } from "./read-options.js";

/** Ignores the `receipts` setting, because a saved playbook is always signed. */
export const getKeyring = defineClientResource(({ settings }) => new Keyring(settings));

/**
 * Returns no signer if `receipts` is false. An unusable key file gives a warning and an unsigned result; an invalid
 * `signingKey` throws.
 */
export function getReceiptSigner(context: ClientContext): { signer?: Signer; warnings: string[] } {
  if (!context.settings.receipts) return { warnings: [] };
  try {
    return { signer: getKeyring(context).getSigner(), warnings: [] };
  } catch (error) {
    if (!(error instanceof OccamError) || error.code !== "store_damaged") throw error;
    return { warnings: [`receipt_unsigned: ${error.message}`] };
  }
}

/** `options` are the call's arguments. The receipt records those that shaped the text, for live verification. */
export function issueReceipt(
  context: ClientContext,
  extraction: Extraction & { options?: object },
): { receipt: Receipt; warnings: string[] } {
  const { signer, warnings } = getReceiptSigner(context);
  const readOptions = signer && pickReadOptions(extraction.options ?? {});
  return { receipt: { ...createReceipt(extraction, signer), ...(readOptions && { readOptions }) }, warnings };
}

/** Returns a signed envelope for `failure`, if it is signable. */
export function issueNegativeReceipt(context: ClientContext, route: Route, failure: Failure): Envelope | undefined {
  const signer = isSignable(failure) ? getReceiptSigner(context).signer : undefined;
  return signer && signNegativeEnvelope(route, failure, signer);
}
