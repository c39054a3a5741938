import { type Element, getParent } from "../tree.js";

/** What an element's tag, class, id, `rel`, `itemprop` or `href` says of its text, as bit flags. */
export const Hint = {
  author: 1,
  name: 2,
  date: 4,
  published: 8,
  modified: 16,
  byline: 32,
  unrelated: 64,
  category: 128,
  role: 256,
  user: 512,
  link: 1024,
  profileLink: 2048,
  heading: 4096,
  card: 8192,
  time: 16384,
} as const;

export const UNRELATED_NAMES =
  /(?:^|\s)(?:comments?|comment-?list|comments?[-_](?:area|section|wrap\w*)|kommentare?)(?:\s|$)|related|recommend|testimonial|(?:^|[\s_-])reviews(?:$|[\s_-])|recent[-_]|caption/;
const HINT_PATTERNS: [number, RegExp][] = [
  [Hint.author, /auth?or(?!it|iz)|auteur|byline|writer|verfasser|creator|contributor|posted-?_?by|\bfn\b/],
  [Hint.name, /name/],
  [Hint.date, /(?<!up|vali|candi)date|datum|time(?!line|r)|publish|posted|created|fecha/],
  [Hint.published, /publish|posted|created|pub-?_?date/],
  [Hint.modified, /updated|modified|edited|lastmod/],
  [Hint.byline, /byline|meta|dateline|submitted|(?:post|entry|article|blog)[-_]*(?:info|details|footer)/],
  [Hint.unrelated, UNRELATED_NAMES],
  [Hint.category, /categor|\bcat\b|\btags?\b|topic|crumb|kicker|terms|share|social|btn|button|menu/],
  [Hint.role, /role|job|position|bio|descr|title|designation/],
  [Hint.user, /user|member|profil|avatar|person|poster|owner/],
  [Hint.card, /card|teaser|sidebar|aside/],
];
const ANY_HINT = new RegExp(HINT_PATTERNS.map(([, { source }]) => source).join("|"));
const PROFILE_URL =
  /\/(?:(?:auth?ors?|autor(?:en|es|in)|auteurs?|u|users?|members?|profile?s?|contributors?|people|team|staff|by)\/[^/]|@[\w.-]+\/?$|member\.php)/;
const AUTHOR_ATTRIBUTE = /[aA]uth?or|[bB]yline|[uU]ser|writer|member|profil|contributor|\/u\/|\/@/;
const CATEGORY_URL = /\/(?:categor|kategor|tags?\/|topics?\/|them[ae]|forums?\/[^/]*\/?$)/;
/** Taxonomy classes, which a CMS puts on a whole post. */
const TAXONOMY_CLASS = /(?:^|\s)(?:tag|category|status|has|no|with)-\S*/g;
const HINTS_BY_TAG = new Map<string, number>([
  ["time", Hint.date | Hint.time],
  ["a", Hint.link],
  ["address", Hint.byline],
  ["aside", Hint.card],
  ...["h1", "h2", "h3", "h4", "h5", "h6"].map((tagName): [string, number] => [tagName, Hint.heading]),
]);

export function readHints({ tagName, attrs }: Element): number {
  let hints = HINTS_BY_TAG.get(tagName) ?? 0;
  for (const { name, value } of attrs) {
    if (name === "class" || name === "id" || name === "itemprop" || name === "rel" || name === "data-testid") {
      hints |= parseHints(value.toLowerCase());
    } else if (name === "href") {
      hints |= PROFILE_URL.test(value) ? Hint.profileLink : CATEGORY_URL.test(value) ? Hint.category : 0;
    }
  }
  return hints;
}

/** A quick test that `element` or its parent may have the hint `author`, `user` or `profileLink`. */
export function hasAuthorHint(element: Element): boolean {
  const parent = getParent(element);
  return element.attrs.some(isAuthorAttribute) || (parent?.attrs.some(isAuthorAttribute) ?? false);
}

const isAuthorAttribute = ({ value }: { value: string }) => AUTHOR_ATTRIBUTE.test(value);

function parseHints(names: string): number {
  if (!ANY_HINT.test(names)) return 0;
  const text = names.replace(TAXONOMY_CLASS, "");
  let hints = 0;
  for (const [hint, pattern] of HINT_PATTERNS) if (pattern.test(text)) hints |= hint;
  return hints;
}
