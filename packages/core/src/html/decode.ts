import { isUtf8 } from "node:buffer";
import { labelToName, legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding.js";
import { analyse } from "chardet";
import sniffEncoding from "html-encoding-sniffer";

/** A body and its `Content-Type` header. A string is already decoded. */
export interface EncodedBody {
  body: Uint8Array | string;
  contentType?: string;
}

export interface DecodedText {
  text: string;
  /** Has `charset_guessed` if nothing declares the encoding and the detector is uncertain. */
  warnings: string[];
}

/** chardet scores no multibyte encoding on ten characters or fewer, so a shorter sample is repeated. */
const MIN_SAMPLE_BYTES = 64;
const MAX_SAMPLE_BYTES = 32 << 10;
/** The HTML standard's default encodings for languages that have only one, and that chardet scores poorly. */
const ENCODING_BY_LANGUAGE: Record<string, string> = {
  he: "windows-1255",
  lt: "windows-1257",
  lv: "windows-1257",
  th: "windows-874",
  tr: "windows-1254",
  vi: "windows-1258",
};
/** chardet's score for an encoding that is merely possible. */
const NO_EVIDENCE_CONFIDENCE = 10;
const CERTAIN_CONFIDENCE = 90;

/** XHTML allows these tags to self-close. An HTML parser would leave them open, enclosing the rest of the page. */
const SELF_CLOSING_TAG = /<(script|style|title|textarea|iframe|a|i|b|span|div)((?:\s[^<>]*)?)\/>/g;

/**
 * Decodes the body of any text format. The encoding is that of the byte order mark, `contentType`, `<meta>` (if
 * `isHtml`) or the XML declaration. An undeclared one is UTF-8 if the bytes are valid, and is otherwise detected.
 */
export function decodeText({ body, contentType }: EncodedBody, { isHtml = false } = {}): DecodedText {
  if (typeof body === "string") return { text: body.replace(/^\uFEFF/, ""), warnings: [] };
  const isValidUtf8 = isUtf8(body);
  const declared = sniffEncoding(body, {
    transportLayerEncodingLabel: contentType?.match(/;\s*charset\s*=\s*["']?([^\s"';,]+)/i)?.[1],
    defaultEncoding: isValidUtf8 ? "UTF-8" : "",
    // A late `<meta>` may be quoted in a script, so it does not override valid UTF-8.
    ...(isHtml ? { maxPrescanBytes: isValidUtf8 ? 1024 : Infinity } : { xml: true }),
  });
  if (declared) return { text: legacyHookDecode(body, declared), warnings: [] };
  const { name, isCertain } = detectEncoding(body);
  const warning = `charset_guessed: no encoding is declared, and ${name} was assumed; non-ASCII characters may be wrong`;
  return { text: legacyHookDecode(body, name), warnings: isCertain ? [] : [warning] };
}

/** The detector gets only the lines and text nodes with non-ASCII bytes, since markup and scripts score as English. */
function detectEncoding(body: Uint8Array): { name: string; isCertain: boolean } {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length).toString("latin1");
  const lines = bytes.split(/[<>\n]/).filter((line) => /[\x80-\xff]/.test(line));
  const text = `${lines.join("\n")}\n`;
  const sample = text.slice(Math.max(0, text.search(/[\x80-\xff]/) - 1024)).slice(0, MAX_SAMPLE_BYTES);
  const input = Buffer.from(sample.repeat(Math.ceil(MIN_SAMPLE_BYTES / sample.length)), "latin1");
  const matches = analyse(input).filter(
    ({ name, confidence }) => confidence > NO_EVIDENCE_CONFIDENCE && labelToName(name),
  );
  // The sample may end inside a character.
  const isValid = (name: string) => !legacyHookDecode(input, name).slice(0, -1).includes("\uFFFD");
  // chardet lists UTF-8 only if over 90% of the multibyte sequences are valid, but then scores it below other matches.
  const { name = "windows-1252", confidence = 0 } =
    matches.find(({ name }) => name === "UTF-8") ??
    matches.find(({ name, confidence }) => confidence >= CERTAIN_CONFIDENCE || isValid(name)) ??
    matches[0] ??
    {};
  const isCertain = confidence >= CERTAIN_CONFIDENCE && sample.length >= MIN_SAMPLE_BYTES;
  const language = /<html\s[^<>]*?\blang=["']?([a-z]{2})\b/i.exec(bytes)?.[1]?.toLowerCase() ?? "";
  return { name: isCertain || name === "UTF-8" ? name : (ENCODING_BY_LANGUAGE[language] ?? name), isCertain };
}

/** Creates the decoder of an XML stream from its first chunk. Without a declaration, XML is UTF-8. */
export const createXmlDecoder = (firstChunk: Uint8Array): Pick<InstanceType<typeof TextDecoder>, "decode"> =>
  new TextDecoder(sniffEncoding(firstChunk, { xml: true }).replace("replacement", "utf-8"));

/** `decodeText` for HTML and XHTML. */
export function decodeHtml(source: EncodedBody): DecodedText {
  const { text, warnings } = decodeText(source, { isHtml: true });
  const isXhtml = typeof source.body !== "string" && source.contentType?.includes("xhtml+xml");
  return { text: isXhtml ? text.replace(SELF_CLOSING_TAG, "<$1$2></$1>") : text, warnings };
}
