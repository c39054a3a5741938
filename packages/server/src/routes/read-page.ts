import type { EachPageOptions, Occam, TranscodeResult } from "@occam/core";

/** Reads one URL with one fetch. Of the methods that also return the Markdown, only `transcodeMany` takes a `schema`. */
export async function readPage(client: Occam, url: string, options: EachPageOptions): Promise<TranscodeResult> {
  if (!options.schema) return client.transcode(url, options);
  const [result] = await Array.fromAsync(client.transcodeMany([url], { ...options, retries: 0 }));
  return result as TranscodeResult;
}
