import { type AnyFeed, type AtomFeed, parseFeed } from "feedsmith";
import { resolveHttpUrl } from "../../url.js";
import { assertLinkGrowth } from "../link-growth.js";

/** A field of a feed, which its format declares to be either HTML or plain text. */
export type FeedContent = { html: string } | { text: string };

export interface FeedEntry {
  title?: FeedContent;
  link?: string;
  /** The base URL of relative links in the content. */
  baseUrl?: string;
  date?: string;
  author?: string;
  summary?: FeedContent;
  content?: FeedContent;
  attachments: string[];
}

/** RSS, RDF, Atom or JSON Feed, normalized, with absolute links. */
export interface FeedChannel {
  title?: FeedContent;
  description?: FeedContent;
  language?: string;
  entries: FeedEntry[];
  /** The document ends early, and `entries` has only the complete ones. */
  truncated: boolean;
  /** The URL of the feed's next page: `rel="next"` of RFC 5005, or `next_url` of JSON Feed. */
  nextUrl?: string;
}

/** Returns `undefined` for a malformed feed. */
export function parseChannel(text: string, url: string | undefined): FeedChannel | undefined {
  const repairedText = closeAfterLastEntry(text);
  let parsed: AnyFeed;
  try {
    parsed = parseFeed(repairedText ?? text);
  } catch {
    return undefined;
  }
  const channel = normalizeFeed(parsed, url);
  // The parser nests later entries inside an unclosed tag, which would drop them without an error.
  const endTagCount = (repairedText ?? text).replace(CDATA, "").match(ENTRY_END)?.length ?? 0;
  if (parsed.format !== "json" && channel.entries.length < endTagCount) return undefined;
  assertLinkGrowth(
    channel.entries.reduce((sum, entry) => sum + (entry.baseUrl?.length ?? 0) * countRelativeLinks(entry), 0),
    text,
  );
  return { ...channel, truncated: repairedText !== undefined, nextUrl: findNextUrl(parsed, url) };
}

function findNextUrl({ format, feed }: AnyFeed, url: string | undefined): string | undefined {
  if (format === "json") return resolveLink(feed.next_url, url);
  const links = format === "atom" ? feed.links : feed.atom?.links;
  return resolveLink(links?.find(({ rel }) => rel === "next")?.href, url);
}

const MAX_BASE_LENGTH = 2048;
const ENTRY_END = /<\/(?:atom:)?(?:item|entry)>/g;
const CDATA = /<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<!--[\s\S]*?(?:-->|$)/g;

function countRelativeLinks({ summary, content }: FeedEntry): number {
  const markup = [summary, content].map((field) => (field && "html" in field ? field.html : "")).join("");
  return markup.match(/(?:href|src)\s*=(?!\s*["']?https?:)/gi)?.length ?? 0;
}

function closeAfterLastEntry(text: string): string | undefined {
  const root = /<(rss|rdf:RDF|(?:\w{1,20}:)?feed)[\s>]/i.exec(text)?.[1];
  if (!root || !text.trimStart().startsWith("<") || text.includes(`</${root}`)) return undefined;
  const last = [...text.matchAll(ENTRY_END)].at(-1);
  if (!last) return "";
  return `${text.slice(0, last.index + last[0].length)}${root === "rss" ? "</channel>" : ""}</${root}>`;
}

function normalizeFeed({ format, feed }: AnyFeed, url: string | undefined): Omit<FeedChannel, "truncated"> {
  if (format === "json") {
    const entries = (feed.items ?? []).map((item) => ({
      ...resolveEntryUrls(
        url,
        undefined,
        item.url ?? item.external_url,
        item.attachments?.map((file) => file.url),
      ),
      title: toTextContent(item.title),
      date: item.date_published ?? item.date_modified,
      author: joinNames(item.authors),
      summary: toTextContent(item.summary),
      content: item.content_html ? { html: item.content_html } : toTextContent(item.content_text),
    }));
    return {
      title: toTextContent(feed.title),
      description: toTextContent(feed.description),
      language: feed.language,
      entries,
    };
  }
  const base = resolveLink(feed.xml?.base, url);
  if (format === "atom") {
    const entries = (feed.entries ?? []).map((entry) => {
      const getLinksByRel = (rel: string) =>
        entry.links?.filter((link) => (link.rel ?? "alternate") === rel).map((link) => link.href);
      const entryBase = resolveLink(entry.xml?.base, base ?? url) ?? base;
      const entryUrls = resolveEntryUrls(url, entryBase, getLinksByRel("alternate")?.[0], getLinksByRel("enclosure"));
      return {
        ...entryUrls,
        baseUrl: resolveLink(entry.content?.xml?.base, entryBase ?? url) ?? entryUrls.baseUrl,
        title: toAtomContent(entry.title),
        date: entry.published ?? entry.updated,
        author: joinNames(entry.authors),
        summary: toAtomContent(entry.summary) ?? toTextContent(entry.media?.groups?.[0]?.description?.value),
        content: toAtomContent(entry.content),
      };
    });
    return {
      title: toAtomContent(feed.title),
      description: toAtomContent(feed.subtitle),
      language: feed.xml?.lang,
      entries,
    };
  }
  const entries = (feed.items ?? []).map((item) => {
    const rss = format === "rss" ? (item as NonNullable<RssChannel["items"]>[number]) : undefined;
    const permalink = rss?.guid?.isPermaLink !== false && /^https?:/.test(rss?.guid?.value ?? "");
    const link = item.link ?? (permalink ? rss?.guid?.value : undefined);
    return {
      ...resolveEntryUrls(
        url,
        resolveLink(item.xml?.base, base ?? url) ?? base,
        link,
        rss?.enclosures?.map((file) => file.url),
      ),
      title: toRssContent(item.title),
      date: rss?.pubDate ?? item.dc?.dates?.[0],
      author: item.dc?.creators?.join(", ") ?? joinNames(rss?.authors),
      summary: toRssContent(item.description ?? rss?.itunes?.summary),
      content: toRssContent(item.content?.encoded),
    };
  });
  const language = format === "rss" ? feed.language : undefined;
  return { title: toRssContent(feed.title), description: toRssContent(feed.description), language, entries };
}

type RssChannel = Extract<AnyFeed, { format: "rss" }>["feed"];

function resolveEntryUrls(url?: string, base?: string, link?: string, files: (string | undefined)[] = []) {
  const absolute = resolveLink(link, base ?? url);
  const attachments = files.flatMap((file) => resolveLink(file, base ?? url) ?? []);
  return { link: absolute, baseUrl: resolveLink(".", base ?? absolute) ? (base ?? absolute) : url, attachments };
}

function resolveLink(target: string | undefined, baseUrl: string | undefined): string | undefined {
  // The base URL is repeated in every link, so a very long one would multiply the output size.
  return resolveHttpUrl(target, baseUrl && baseUrl.length <= MAX_BASE_LENGTH ? baseUrl : undefined);
}

const toTextContent = (text?: string): FeedContent | undefined => (text ? { text } : undefined);
const joinNames = (people?: { name?: string }[]) => people?.flatMap(({ name }) => name ?? []).join(", ");

function toAtomContent(field?: AtomFeed.Content): FeedContent | undefined {
  return field?.value && /html/.test(field.type ?? "") ? { html: field.value } : toTextContent(field?.value);
}

/** RSS does not say whether a field is HTML. `Vec<T>` is not; a closing tag, a lone `<p>` or an entity is. */
function toRssContent(value?: string): FeedContent | undefined {
  return value && /<\/\w+>|<(p|br|hr|img)[\s/>]|&#?\w+;/i.test(value) ? { html: value } : toTextContent(value);
}
