import { toArray } from "../../html/json-ld.js";
import type { Page } from "../../html/page.js";
import { isDeclaredArticle, isDeclaredListing, isDeclaredProduct } from "../page-type.js";

/** Patterns for each kind of page, matched against its declared types and its URL path. */
const PAGE_KINDS = {
  article: [/article|blogposting|report/, /\/(19|20)\d\d[/-]|\/(blog|news|articles?|posts?|story|artikel)\/./],
  product: [/product(?!\.group)|offer/, /\/(products?|p|dp|ip|itm?|item|produkt)\/./],
  listing: [/collection|itemlist|product\.group/, /\/(collections?|categor(y|ies)|c|shop|browse|tags?|search)(\/|$)/],
  forum: [
    /discussion|qapage|discourse|socialmedia/,
    /forum|thread|topic|\/(t|questions|discussions?|comments|issues)\/|community/,
  ],
  service: [/service|localbusiness/, /services?\b|solutions?\b|pricing|features/],
  news: [/newsarticle/, /\d{6,}/],
} satisfies Record<string, [declared: RegExp, path: RegExp]>;

const KIND_PATTERNS = Object.values(PAGE_KINDS);
export const KIND_SIGNAL_COUNT = 2 * KIND_PATTERNS.length;

/** What a page's metadata and URL indicate about its kind. */
export interface PageKind {
  /** Whether each pattern of `PAGE_KINDS` matches. */
  signals: boolean[];
  isDeclaredArticle: boolean;
  isDeclaredListing: boolean;
  isDeclaredProduct: boolean;
  isLikelyForum: boolean;
  hasProductPath: boolean;
}

export function classifyPageKind(page: Page): PageKind {
  const { jsonLd, metaTags, canonical, url } = page;
  let declared = `${metaTags.get("og:type") ?? ""} ${metaTags.get("generator") ?? ""}`;
  for (const item of jsonLd)
    for (const type of toArray(item["@type"])) if (typeof type === "string") declared += ` ${type}`;
  declared = declared.toLowerCase();
  // The declared URL takes precedence, so that a saved copy or a mirror gives the same result.
  const path = (canonical ?? metaTags.get("og:url") ?? url ?? "")
    .replace(/^\w+:\/\/[^/]*|#.*/g, "")
    .toLowerCase()
    .slice(0, 300);
  const signals: boolean[] = [];
  for (const patterns of KIND_PATTERNS) signals.push(patterns[0].test(declared), patterns[1].test(path));
  return {
    signals,
    isDeclaredArticle: isDeclaredArticle(page),
    isDeclaredListing: isDeclaredListing(page),
    isDeclaredProduct: isDeclaredProduct(page),
    isLikelyForum: PAGE_KINDS.forum[0].test(declared) || PAGE_KINDS.forum[1].test(path),
    hasProductPath: PAGE_KINDS.product[1].test(path),
  };
}
