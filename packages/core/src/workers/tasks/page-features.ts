import type { Page } from "../../html/page.js";
import { type Element, findElement, getAttribute } from "../../html/tree.js";
import { listLlmsTxtUrls } from "../../net/llms-txt-urls.js";
import { isWebUrl } from "../../url.js";

/** The OpenGraph and Twitter card metadata of a page. */
export interface SocialMeta {
  title?: string;
  description?: string;
  image?: string;
  twitterCard?: string;
  siteName?: string;
  lang?: string;
}

const MAX_TEXT_LENGTH = 1000;

const isLlmsTxtLink = (element: Element) => /(?:^|\/)llms(?:-full)?\.txt$/.test(getAttribute(element, "href") ?? "");
const isFeed = (link: Element) => /(?:rss|atom)\+xml|feed\+json/i.test(getAttribute(link, "type") ?? "");

/** Lists the page's features that a `transcode` option can use. */
export function listFeatureHints(page: Page): string[] {
  const { body, linkTags } = page;
  return [
    findElement(body, ({ tagName }) => tagName === "table") && "tables_detected: jsonTables returns them as data.",
    findLlmsTxtHint(page),
    linkTags.some(isFeed) && "feed_detected: the page links to a feed.",
  ].filter((warning) => typeof warning === "string");
}

function findLlmsTxtHint({ linkTags, anchors, url, baseUrl }: Page): string | undefined {
  const links = [...linkTags, ...anchors]
    .filter(isLlmsTxtLink)
    .flatMap((element) => URL.parse(getAttribute(element, "href") ?? "", baseUrl)?.href ?? []);
  if (!url || !links[0]) return undefined;
  const isCovered = listLlmsTxtUrls(new URL(url)).some(({ href }) => links.includes(href));
  return `llms_txt_detected: ${isCovered ? "preferLlmsTxt reads it." : `transcode ${links[0].slice(0, MAX_TEXT_LENGTH)}`}`;
}

export function extractSocialMeta({ metaTags, documentTitle, document, baseUrl }: Page): SocialMeta {
  const getMetaTag = (...names: string[]) => names.map((name) => metaTags.get(name)).find(Boolean);
  const href = getMetaTag("og:image", "og:image:url", "twitter:image");
  const image = href ? URL.parse(href, baseUrl) : undefined;
  const root = findElement(document, ({ tagName }) => tagName === "html");
  const texts = {
    title: getMetaTag("og:title", "twitter:title") ?? documentTitle,
    description: getMetaTag("og:description", "twitter:description", "description"),
    twitterCard: getMetaTag("twitter:card"),
    siteName: getMetaTag("og:site_name"),
    lang: (root && getAttribute(root, "lang")) || getMetaTag("og:locale")?.replace("_", "-"),
  };
  const present = Object.entries(texts).flatMap(([name, text]) =>
    text ? [[name, text.slice(0, MAX_TEXT_LENGTH)]] : [],
  );
  return { ...Object.fromEntries(present), ...(image && isWebUrl(image) && { image: image.href }) };
}
