import type { CallOptions } from "./context.js";

export type BackendPolicy = "http" | "browser" | "http_then_browser" | "http-then-browser";

export interface SessionOptions {
  /** The id of a saved login, which is sent only to its own hosts. */
  sessionProfile?: string;
  /** Headers for this call alone, and the only hosts (`host` or `host:port`, subdomains included) that may see them. */
  session?: { hosts: readonly string[]; headers: Readonly<Record<string, string>> };
}

export interface FetchOptions extends SessionOptions {
  /** @defaultValue "http_then_browser" */
  backendPolicy?: BackendPolicy;
}

/** What is taken from a document, and how it is written. */
export interface ContentOptions {
  /**
   * `full` is the whole visible page; `readability` is Firefox's Reader View.
   * @defaultValue "auto"
   */
  extractor?: "auto" | "full" | "readability";
  /**
   * `off` reads the page as if its site had no playbook.
   * @defaultValue "auto"
   */
  playbookPolicy?: "auto" | "off";
  /** CSS for what to keep, whatever the extractor says. */
  includeSelectors?: readonly string[];
  /** CSS for what to drop, whatever the extractor says. */
  excludeSelectors?: readonly string[];
  /** @defaultValue "link" */
  images?: "link" | "alt" | "none";
  /** Reduces links to their text. */
  compactLinks?: boolean;
  /** For a feed, also returns its items in `feed`. */
  jsonFeed?: boolean;
}

/** How much of the content is returned, and in which forms. */
export interface ShapingOptions {
  /** A hard bound on the Markdown and the side fields together, of at least 128. A page that was cut has `nextCursor`. */
  maxTokens?: number;
  /** The `nextCursor` of an earlier result. */
  cursor?: string;
  /** What you want to know. Under a budget, the passages that answer it are kept. */
  focusQuery?: string;
  /** Drops what does not bear on the focus, even if there is room for it. */
  fitMarkdown?: boolean;
  /** Lists the headings in `toc`; `"only"` leaves the text out. */
  toc?: boolean | "only";
  /** Returns only the section with this heading or anchor. */
  section?: string;
  /** Returns only the sections with these headings, such as `"## Usage"`. Not CSS. */
  contentSelectors?: readonly string[];
  /** Reports whether the page has this text, in any letter case. */
  mustContain?: string;
  /** Also returns `chunks`, cut at headings. */
  semanticChunking?: boolean;
  /** @defaultValue 512 */
  chunkTokens?: number;
  /** Also returns `blocks`, and signs their Merkle root. */
  jsonBlocks?: boolean;
  /** Gives each block its `salience` for the focus. */
  rankBlocks?: boolean;
  /** Marks blocks that look like prompt injection or boilerplate. */
  tagTrust?: boolean;
  /** Leaves each block's `links` empty. */
  compactBlockLinks?: boolean;
  /** Also returns `tables`. */
  jsonTables?: boolean;
  /** Also returns `mediaRefs`. */
  includeMediaRefs?: boolean;
  /** The `diff.blockHashes` of an earlier read. An empty list gets the first hashes. */
  diffAgainst?: readonly string[];
  /** With `diffAgainst`, returns the changes and no Markdown. */
  deltaOnly?: boolean;
}

export interface TranscodeOptions extends FetchOptions, ContentOptions, ShapingOptions, CallOptions {
  /** Reads in a browser, once this CSS selector matches. */
  waitFor?: string;
  /** Reads in a browser, and also returns `screenshot`. */
  captureScreenshot?: boolean;
  /** Returns the site's `/llms.txt` instead, if it has one. */
  preferLlmsTxt?: boolean;
  /** The `contentHash` of an earlier read. If it still holds, `unchanged` is true and no text is returned. */
  ifNoneMatch?: string;
  /** Accepts a stored result of at most this age, and stores this one. Never for a private URL or a session. */
  cacheTtlS?: number;
  /** For the whole call; clamped to 1000–300000. */
  deadlineMs?: number;
}

export interface ConvertOptions extends ContentOptions, ShapingOptions, CallOptions {
  /** Where the document came from, which relative links resolve against. */
  url?: string;
  /** Its media type and charset. By default they are told from the content. */
  contentType?: string;
  /** The name that it was saved under, whose extension hints at its type. */
  fileName?: string;
}
