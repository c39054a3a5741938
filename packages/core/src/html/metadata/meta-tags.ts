import type { PageMeta } from "../../document.js";
import { isWebUrl } from "../../url.js";
import { stripInvisible } from "../invisible.js";
import type { Page } from "../page.js";
import { collapseWhitespace } from "../tree.js";

const MAX_TAG_LENGTH = 2000;

/** The description and Open Graph tags that the page declares. */
export function extractMetaTags({ metaTags, baseUrl }: Page): PageMeta {
  const getTag = (name: string) =>
    collapseWhitespace(stripInvisible(metaTags.get(name) ?? "")).slice(0, MAX_TAG_LENGTH);
  const imageUrl = getTag("og:image") ? URL.parse(getTag("og:image"), baseUrl) : null;
  const meta = {
    description: getTag("description"),
    ogTitle: getTag("og:title"),
    ogDescription: getTag("og:description"),
    ogImage: imageUrl && isWebUrl(imageUrl) && imageUrl.href,
    ogSiteName: getTag("og:site_name"),
  };
  return Object.fromEntries(Object.entries(meta).filter(([, value]) => value));
}
