import type { ElementIndex } from "./element-index.js";
import type { TextRegions } from "./text-regions.js";
import type { Document, Element } from "./tree.js";

/** A parsed page, with its tree repaired to match what a browser displays. */
export interface Page {
  url: string | undefined;
  /** The base for resolving relative URLs. */
  baseUrl: string | undefined;
  /** The absolute canonical URL that the page declares. */
  canonical: string | undefined;
  /** The original markup. */
  html: string;
  document: Document;
  /** Visible content only: no scripts, styles, comments or hidden text. */
  body: Element;
  /** The text of `<title>`. */
  documentTitle: string;
  /** The content of each `<meta>`, by its lower-case name or property. */
  metaTags: ReadonlyMap<string, string>;
  /** Every JSON-LD object of the page, with arrays and `@graph` flattened. */
  jsonLd: readonly Record<string, unknown>[];
  /** Every `<a>`, including those in hidden menus. */
  anchors: readonly Element[];
  /** Every `<link>`, `<script>` and `<noscript>`, although repair removes them from `body`. */
  linkTags: readonly Element[];
  scripts: readonly Element[];
  noscripts: readonly Element[];
  /** Elements by tag and role, including those that repair removes. */
  elementIndex: ElementIndex;
  /** JSON in attributes, which a script would render. */
  payloads: readonly string[];
  /** The text at the start of `body`, by region, for wall detection. */
  textRegions: TextRegions;
  /** Each warning is a stable token followed by free text. */
  warnings: string[];
}
