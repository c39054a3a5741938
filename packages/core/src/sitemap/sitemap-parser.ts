import { createLimitError, OccamError } from "../failure.js";
import { createXmlDecoder } from "../html/decode.js";
import { collapseWhitespace } from "../html/tree.js";
import { decodeByFirstByte, decompressBody } from "../net/body.js";

/** The protocol's own limit for one file, after decompression. */
const MAX_BYTES = 50 << 20;
const MAX_DEPTH = 32;
/** The protocol allows 2,048 characters in a URL; whitespace may surround it. */
const MAX_FIELD_LENGTH = 8192;
/** Small batches of records are consumed before a garbage collection has to copy them. */
const SLICE_LENGTH = 4096;
const GZIP_FIRST_BYTE = 0x1f;

/** The protocol accepts feeds as sitemaps too. */
const ROOTS = /^(?:urlset|sitemapindex|rss|feed)$/;
const RECORDS = /^(?:url|sitemap|item|entry)$/;
const FIELDS = new Map<string, "loc" | "lastmod" | "title">([
  ["loc", "loc"],
  ["link", "loc"],
  ["lastmod", "lastmod"],
  ["updated", "lastmod"],
  ["pubdate", "lastmod"],
  ["title", "title"],
]);

/** One record of a sitemap file, with unparsed values. */
export interface SitemapRecord {
  loc: string;
  lastmod?: string;
  title?: string;
  /** `loc` is a child sitemap, not a page. */
  isSitemap?: boolean;
}

interface StreamParser {
  write(text: string): void;
  end(): void;
  isTruncated(): boolean;
}

/** Parses a stream of XML or text, optionally gzipped, and yields each chunk's records. Throws an `OccamError`. */
export async function* parseSitemap(body: AsyncIterable<Uint8Array>): AsyncIterable<SitemapRecord[]> {
  const records: SitemapRecord[] = [];
  let decoder: ReturnType<typeof createXmlDecoder> | undefined;
  let undecodedCount = 0;
  const takeRecords = () => {
    const batch = records.filter(({ loc }) => !loc.includes("\uFFFD"));
    undecodedCount += records.splice(0).length - batch.length;
    return batch;
  };
  let parser: StreamParser | undefined;
  let size = 0;
  for await (const chunk of decompressIfGzip(body)) {
    size += chunk.length;
    if (size > MAX_BYTES) throw createLimitError("sitemap_bytes", MAX_BYTES, "bytes in one sitemap");
    decoder ??= createXmlDecoder(chunk);
    const text = decoder.decode(chunk, { stream: true });
    const first = parser ? undefined : /\S/.exec(text)?.[0];
    if (first) parser = first === "<" ? await createXmlParser(records) : createTextParser(records);
    for (let start = 0; start < text.length; start += SLICE_LENGTH) {
      parser?.write(text.slice(start, start + SLICE_LENGTH));
      yield takeRecords();
    }
  }
  const isTruncated = parser?.isTruncated();
  parser?.end();
  yield takeRecords();
  if (isTruncated) throw new OccamError("response_truncated", "The sitemap ends before its root element is closed.");
  if (undecodedCount > 0)
    throw new OccamError("extraction_failed", `${undecodedCount} URLs are not valid in the sitemap's encoding.`);
}

/** A `.gz` file has no `Content-Encoding`, and some servers decompress it, so gzip is detected by the first byte. */
const decompressIfGzip = (body: AsyncIterable<Uint8Array>) =>
  decodeByFirstByte(
    body,
    (firstByte) => (chunks) => decompressBody(chunks, firstByte === GZIP_FIRST_BYTE ? "gzip" : ""),
  );

function createTextParser(records: SitemapRecord[]): StreamParser {
  let partialLine = "";
  const writeText = (text: string) => {
    const lines = (partialLine + text).split(/[\r\n]/);
    partialLine = (lines.pop() ?? "").slice(0, MAX_FIELD_LENGTH);
    for (const line of lines) {
      if (line.length < MAX_FIELD_LENGTH && /^\s*https?:\/\/\S+\s*$/i.test(line)) records.push({ loc: line.trim() });
    }
  };
  return { write: writeText, end: () => writeText("\n"), isTruncated: () => false };
}

async function createXmlParser(records: SitemapRecord[]): Promise<StreamParser> {
  const { Parser } = await import("htmlparser2");
  const openTags: string[] = [];
  let record: (SitemapRecord & { depth: number; prefix: string }) | undefined;
  let text = "";

  const onOpenTag = (tag: string, { href, rel = "alternate" }: Record<string, string>) => {
    const [prefix, name] = splitTag(tag);
    // Many sites return their home page for every path.
    if (openTags.length === 0 && !ROOTS.test(name))
      throw new OccamError("sitemap_not_found", "The root element is not urlset, sitemapindex, rss or feed.");
    if (openTags.push(name) > MAX_DEPTH)
      throw createLimitError("sitemap_depth", MAX_DEPTH, "levels of nested elements");
    text = "";
    if (!record && RECORDS.test(name)) {
      record = { loc: "", isSitemap: name === "sitemap", depth: openTags.length, prefix };
    } else if (record?.prefix === prefix && name === "link" && href && rel === "alternate") record.loc ||= href;
  };
  const onCloseTag = (tag: string, isImplied: boolean) => {
    const [prefix, name] = splitTag(tag);
    const field = FIELDS.get(name);
    if (record?.depth === openTags.length) {
      if (record.loc) records.push(record);
      record = undefined;
    } else if (record && field && !isImplied && text.length < MAX_FIELD_LENGTH) {
      // `image:loc` and `video:title` describe something on the page. A news title is the page's own.
      const isDirectChild = record.depth === openTags.length - 1 && record.prefix === prefix;
      if (isDirectChild || (field === "title" && openTags.at(-2) === "news"))
        record[field] ||= collapseWhitespace(text);
    }
    openTags.pop();
  };
  const onText = (chunk: string) => {
    if (text.length < MAX_FIELD_LENGTH) text += chunk;
  };
  const parser = new Parser({ onopentag: onOpenTag, onclosetag: onCloseTag, ontext: onText }, { xmlMode: true });
  return Object.assign(parser, { isTruncated: () => openTags.length > 0 });
}

function splitTag(tag: string): [prefix: string, name: string] {
  const colon = tag.indexOf(":") + 1;
  return [tag.slice(0, colon), tag.slice(colon).toLowerCase()];
}
