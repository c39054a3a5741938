import type { Failed } from "../../failure.js";

export type MapSource = "homepage" | "sitemap" | "robots" | "all";

export interface MapLink {
  url: string;
  title?: string;
  path: string;
  /** When the page last changed, as its sitemap writes it. */
  lastmod?: string;
}

export interface MapSuccess {
  ok: true;
  url: string;
  /** After the page's redirects. For sitemaps, the URL itself. */
  finalUrl: string;
  source: MapSource;
  links: MapLink[];
  linkCount: number;
  /** How many links `sameDomain` and `filterNonsense` dropped. */
  filtered: number;
  focusQuery?: string;
  /** A timeout or limit ended the search, so `links` has only those found until then. */
  partial?: true;
  /** The links of hub pages, such as a documentation index, are included. */
  expanded?: true;
  agentHints: { suggestedNext: "occam_digest"; maxDigestUrls: number; warnings: string[] };
  timestamp: string;
}

export interface MapFailure extends Failed {
  url?: string;
  finalUrl?: string;
  statusCode?: number;
  timestamp?: string;
}

export type MapResult = MapSuccess | MapFailure;
