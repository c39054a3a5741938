import type { Block } from "./block.js";

/** An unconverted document. Plain data, so it can be sent to a worker thread. */
export interface Source {
  /** A string is already decoded. */
  body: Uint8Array | string;
  /** The final URL, after redirects. */
  url?: string;
  /** The `Content-Type` header, with its charset. */
  contentType?: string;
  /** The name of a saved file. Its extension replaces that of `url` in format detection. */
  fileName?: string;
  /** `body` is only a prefix of the document. */
  truncated?: boolean;
  /** The requested URL, if it differs from `url`. */
  requestedUrl?: string;
  /** The response's status and `Cache-Control` header, as evidence for wall classification. */
  status?: number;
  cacheControl?: string;
  /** A browser ran the page's scripts, and wrote what its styles hide into `style` attributes. */
  rendered?: boolean;
}

/** Plain data, so it can be sent to a worker thread. */
export interface ConvertOptions {
  extractor?: "auto" | "full" | "readability";
  includeSelectors?: readonly string[];
  excludeSelectors?: readonly string[];
  images?: "link" | "alt" | "none";
  compactLinks?: boolean;
  wallPolicy?: "fail" | "ignore";
  includeHtml?: boolean;
  includeRawHtml?: boolean;
  includeMetaTags?: boolean;
  /** Also list the links of the whole page, not only of its content. */
  pageLinks?: boolean;
  /** The caller reads the page's `frames`, so a page that has nothing else converts to no blocks and does not fail. */
  readsFrames?: boolean;
  /** The route in the requested URL, such as `#/guide`, which a server does not receive. */
  hashRoute?: string;
  /** Replaces the `auto` extractor, unless the selectors no longer match the page. */
  playbookSelectors?: PlaybookSelectors;
}

export const PARTIAL_REASONS = [
  "next_page",
  "load_more",
  "embedded_frame",
  "unloaded_content",
  "unreadable_page",
  "paywall",
  "truncated",
] as const;

/** Why a result is only part of the document. */
export type PartialReason = (typeof PARTIAL_REASONS)[number];

/** One part of a document that a success is known to lack. */
export interface PartialEntry {
  reason: PartialReason;
  /** The 1-based numbers of the pages of a PDF or an image file that could not be read, or not in full. */
  pages?: number[];
  /** The URL of the missing content, if it has one. */
  url?: string;
  /** The CSS selector of the control that loads the missing content, for a `click` action. */
  selector?: string;
}

/** A frame whose document is part of the page's content. */
export interface ContentFrame {
  /** Absent for a frame with `html`. */
  url?: string;
  /** The frame's `srcdoc`. */
  html?: string;
  /** The index in the page's blocks at which the frame's blocks belong. */
  blockIndex: number;
}

export const hasPartialReason = (partial: readonly PartialEntry[] | undefined, reason: PartialReason): boolean =>
  partial?.some((entry) => entry.reason === reason) ?? false;

export interface PageMeta {
  publishedAt?: string;
  author?: string;
  lang?: string;
  canonical?: string;
  /** The number of pages in a PDF, whatever `pageRange` selects. */
  pageCount?: number;
  /** With `includeMetaTags`, as are the Open Graph fields. */
  description?: string;
  ogTitle?: string;
  ogDescription?: string;
  /** An absolute URL. */
  ogImage?: string;
  ogSiteName?: string;
}

/** Forms of a document beside its Markdown. Each is present only if it was requested. */
export interface ExtraOutputs {
  /** With `includeHtml`: the content as sanitized HTML, with absolute URLs. */
  html?: string;
  /** With `includeRawHtml`: the page as it was fetched or rendered. It may contain scripts and hidden text. */
  rawHtml?: string;
  /** With `includeLinks`: the distinct absolute URLs that the content links to, in order. */
  links?: string[];
  /** With `includeLinks`: the distinct absolute URLs of the content's images. */
  imageUrls?: string[];
}

/** The part of a playbook that selects content. Plain data, so it can be sent to a worker thread. */
export interface PlaybookSelectors {
  /** Identifies the playbook in warnings. */
  id: string;
  /** In order of preference. The value `AUTO` selects with the model. */
  contentSelectors: readonly string[];
  stripSelectors: readonly string[];
}

export interface Quality {
  score: number;
  noise: number;
  contentDensity: number;
  semanticRichness: number;
  lengthPrior: number;
  verdict: "rich" | "short_quality" | "noisy" | "thin";
}

/** The result of a conversion. Plain data, so a worker thread can return it. */
export interface ConvertedDocument {
  blocks: Block[];
  title: string;
  meta: PageMeta;
  confidence: number;
  quality: Quality;
  /** Each is a stable token, then free text. */
  warnings: string[];
  /** What the blocks are known to lack. Never empty. */
  partial?: PartialEntry[];
  /** The frames that `partial` lists as `embedded_frame`. */
  frames?: ContentFrame[];
  /** A frame that was not read needs a browser. */
  hasScriptFrame?: boolean;
  /** `playbookSelectors` selected the content. */
  usedPlaybookSelectors?: true;
  /** Signals of whether the page requires a login. */
  accessEvidence?: string[];
  extras?: ExtraOutputs;
  /** Absolute, in page order, if `pageLinks` was set. */
  pageLinks?: { url: string; text: string }[];
}
