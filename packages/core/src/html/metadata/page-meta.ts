import type { PageMeta } from "../../document.js";
import { hasType, isObject, type JsonObject } from "../json-ld.js";
import type { Page } from "../page.js";
import { getAttribute, getParent } from "../tree.js";
import { AuthorCollector, findAuthor } from "./author.js";
import { Byline } from "./byline.js";
import { DateCollector, findPublicationDate } from "./publication-date.js";

const MAIN_ENTITY_TYPE = /Article|Posting|Report|Recipe|Review|Question|HowTo/;

/** The BCP 47 tag that the page declares. */
export function findLanguage({ body, metaTags }: Page): string | undefined {
  const root = getParent(body);
  const declared =
    (root && getAttribute(root, "lang")) || metaTags.get("content-language") || metaTags.get("og:locale");
  return declared
    ?.trim()
    .match(/^[a-z]{2,3}(?:[-_]\w{2,8})*/i)?.[0]
    .replaceAll("_", "-");
}

/** The JSON-LD objects that describe the page's content, then those that describe the page. */
export const listMainEntities = ({ jsonLd }: Page): JsonObject[] => [
  ...[...jsonLd, ...jsonLd.map(({ mainEntity }) => mainEntity).filter(isObject)].filter((entity) =>
    hasType(entity, MAIN_ENTITY_TYPE),
  ),
  ...jsonLd.filter((entity) => hasType(entity, /Page$/)),
];

/** `title` locates the headline, near which the visible byline is. */
export function extractPageMeta(page: Page, title: string): PageMeta {
  const entities = listMainEntities(page);
  const lang = findLanguage(page);
  const byline = new Byline(page, title);
  const publishedAt = findPublicationDate(new DateCollector(page, entities, byline, lang));
  const author = findAuthor(new AuthorCollector(page, entities, byline, publishedAt !== undefined));
  const { canonical } = page;
  return {
    ...(publishedAt && { publishedAt }),
    ...(author && { author }),
    ...(lang && { lang }),
    ...(canonical && { canonical }),
  };
}
