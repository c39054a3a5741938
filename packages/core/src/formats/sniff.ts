import type { Source } from "../document.js";
import { decodeText } from "../html/decode.js";
import type { DocumentHead } from "./format.js";

const PREFIX_BYTES = 2048;
const GENERIC_MEDIA_TYPE =
  /^$|^\*\/\*$|\/(octet-stream|unknown|binary|(x-|force-)?download)$|^[^/]*$|^text\/(plain)?$|^application\/text$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are part of the ZIP signature
const BINARY_SIGNATURE = /^(?:PK\x03\x04|%PDF)/;
const PROLOGUE = /^(?:\s|<\?[^>]*>|<!--.*?-->|<!doctype\s+(?!html)[^>[]*(?:\[[^\]]*\]\s*)?>)*/is;

/** A document's head with the values that the built-in detectors share, computed once. */
export interface SniffedHead extends DocumentHead {
  /** The media type of `contentType`, or an empty string. */
  declaredType: string;
  /** `declaredType` is missing, `text/plain` or like `application/octet-stream`, so the content decides. */
  isGeneric: boolean;
  /** The subtype or structured suffix of `declaredType`: `json` for `application/problem+json`. */
  subtype: string;
  /** Of `fileName`, in lower case, or an empty string. */
  extension: string;
  /** `bytes` decoded, without leading whitespace. */
  text: string;
  /** `text` after any XML declaration, comments and non-HTML doctype. */
  markup: string;
  isBinary: boolean;
}

export function sniffSource({ body, contentType, url, fileName }: Source): SniffedHead {
  const prefix = typeof body === "string" ? body.slice(0, PREFIX_BYTES) : body.subarray(0, PREFIX_BYTES);
  // Guessing the encoding of binary data takes longer than converting a small document.
  const hasBinarySignature =
    typeof prefix !== "string" && BINARY_SIGNATURE.test(String.fromCharCode(...prefix.subarray(0, 4)));
  const text = decodeText({
    body: prefix,
    contentType: hasBinarySignature ? ";charset=latin1" : contentType,
  }).text.trimStart();
  const declaredType = contentType?.split(/[;,]/)[0]?.trim().toLowerCase() ?? "";
  fileName ??=
    url
      ?.replace(/^\w+:\/\/[^/]*|[?#].*/g, "")
      .split("/")
      .at(-1) || undefined;
  return {
    bytes: typeof prefix === "string" ? Buffer.from(prefix).subarray(0, PREFIX_BYTES) : prefix,
    contentType,
    fileName,
    declaredType,
    isGeneric: GENERIC_MEDIA_TYPE.test(declaredType),
    subtype: declaredType.replace(/^.*[/+](x-)?(script\.)?/, ""),
    extension: /\.(\w+)$/.exec(fileName ?? "")?.[1]?.toLowerCase() ?? "",
    text,
    markup: text.replace(PROLOGUE, ""),
    isBinary: isBinary(text),
  };
}

/** About 10% of compressed bytes are control codes, while text has at most a stray one. */
function isBinary(text: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is counted
  const controlCount = text.match(/[\0-\x08\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
  return controlCount > 1 && controlCount > text.length * 0.03;
}
