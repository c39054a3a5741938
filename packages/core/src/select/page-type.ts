import { hasType } from "../html/json-ld.js";
import type { Page } from "../html/page.js";

export const isDeclaredListing = ({ jsonLd, metaTags }: Page): boolean =>
  metaTags.get("og:type") === "product.group" ||
  jsonLd.some((item) => hasType(item, /CollectionPage|SearchResultsPage/));

/** `og:type` is not evidence, since many themes set it to `article` on every page. */
export const isDeclaredArticle = (page: Page): boolean =>
  !isDeclaredListing(page) &&
  (page.metaTags.has("article:published_time") || page.jsonLd.some((item) => hasType(item, /Article|BlogPosting/)));

export const isDeclaredProduct = (page: Page): boolean =>
  !isDeclaredListing(page) &&
  (/^(?:og:)?product(?:\.item)?$/i.test(page.metaTags.get("og:type") ?? "") ||
    page.jsonLd.filter((item) => hasType(item, /^Product(?:Group)?$/)).length === 1);
