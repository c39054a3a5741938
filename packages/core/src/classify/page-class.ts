import { hasType } from "../html/json-ld.js";
import type { Page } from "../html/page.js";
import { findElement } from "../html/tree.js";

/** `static_article` is any page that matches no other class. */
export type PageClass =
  | "login"
  | "challenge"
  | "blocked"
  | "placeholder"
  | "news"
  | "documentation"
  | "article"
  | "marketplace"
  | "pdf"
  | "static_article";

const DOCS_URL =
  /^\w+:\/\/(?:docs?|developers?)\.|\.readthedocs\.|\/(?:docs?|documentation|reference|manual|handbook|api)(?:[/?]|$)/i;
const DOCS_GENERATOR =
  /docusaurus|mkdocs|sphinx|docutils|vitepress|vuepress|gitbook|starlight|mintlify|rustdoc|doxygen/i;
const NEWS_URL = /^\w+:\/\/news\.|\/news\/./i;
/** In characters: one paragraph, and several. */
const MIN_DECLARED_ARTICLE_LETTERS = 200;
const MIN_ARTICLE_LETTERS = 1500;

const hasJsonLdType = ({ jsonLd }: Page, type: RegExp) => jsonLd.some((item) => hasType(item, type));
const getMetaTag = ({ metaTags }: Page, name: string) => metaTags.get(name)?.toLowerCase() ?? "";

/** The first match wins. Declared metadata takes precedence over the URL and the structure. */
const CLASS_RULES: [PageClass, (page: Page) => boolean][] = [
  ["news", (page) => hasJsonLdType(page, /NewsArticle$|^LiveBlogPosting$/)],
  ["documentation", (page) => hasJsonLdType(page, /^(?:TechArticle|APIReference)$/)],
  ["documentation", (page) => DOCS_GENERATOR.test(getMetaTag(page, "generator")) || DOCS_URL.test(page.url ?? "")],
  ["news", (page) => NEWS_URL.test(page.url ?? "")],
  ["article", (page) => hasJsonLdType(page, /Article$|^BlogPosting$/)],
  [
    "marketplace",
    (page) => hasJsonLdType(page, /^Product(?:Group)?$/) || getMetaTag(page, "og:type").includes("product"),
  ],
  ["article", (page) => page.textRegions.prose >= MIN_DECLARED_ARTICLE_LETTERS && hasArticleMarkup(page)],
  ["article", ({ textRegions }) => textRegions.prose >= Math.max(MIN_ARTICLE_LETTERS, 2 * textRegions.links)],
];

function hasArticleMarkup(page: Page): boolean {
  return (
    getMetaTag(page, "og:type") === "article" ||
    findElement(page.body, ({ tagName }) => tagName === "article") !== undefined
  );
}

/** The class of a page that is not a wall. */
export function detectPageClass(page: Page): PageClass {
  return CLASS_RULES.find(([, matches]) => matches(page))?.[0] ?? "static_article";
}
