import type { DocumentHead } from "../format.js";

const SIGNATURES: [mediaType: string, hexPrefix: RegExp][] = [
  ["image/png", /^89504e470d0a1a0a/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^474946383[79]61/],
  ["image/webp", /^52494646.{8}57454250/],
  ["image/tiff", /^(?:49492a00|4d4d002a)/],
];

/** Recognises the raster formats that OCR reads by their first bytes, whatever their name or `Content-Type`. */
export function detectImage({ bytes }: DocumentHead): string | undefined {
  const prefix = Buffer.from(bytes.subarray(0, 12)).toString("hex");
  return SIGNATURES.find(([, signature]) => signature.test(prefix))?.[0];
}
