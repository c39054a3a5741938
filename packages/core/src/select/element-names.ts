import type { Token } from "parse5";
import { getClassListCache } from "../html/nodes.js";
import { internName } from "../html/parse/name-table.js";
import { BLOCK_TAGS, type Element } from "../html/tree.js";
import { HashMap } from "./hash-map.js";
import { combineHash, hashWords, toCodeUnits } from "./text-stats.js";

/** The tokens and flags derived from an element's tag and attributes. */
export class ElementNames {
  constructor(
    /** The tag and the words of its class, id, role and the like, hashed. */
    readonly tokens: readonly number[],
    /** Bits of `HINT`. */
    readonly hints: number,
    /** Bits of `TAG`. */
    readonly tags: number,
    /** Equal for elements generated from the same template. */
    readonly signature: number,
  ) {}
}

/** Class and id words by category. The learned weights cover more words; the categories generalize to rare ones. */
const HINT_WORDS = {
  nav: "nav navbar navigation menu menus submenu megamenu dropdown topbar toolbar navi subnav mainmenu skip",
  header: "header masthead banner topnav branding logo",
  footer: "footer foot colophon copyright legal disclaimer imprint bottom",
  sidebar: "sidebar aside side rail widget widgets secondary sidenav",
  comment: "comment comments commentlist disqus respond kommentar kommentare replies",
  related: `related recommended recommendations recommend similar popular trending recirc recirculation teaser teasers
    outbrain taboola upsell crosssell also recent latest more next prev previous suggested`,
  share: "share sharing social sharedaddy shariff addtoany follow facebook twitter print",
  advert: "ad ads advert advertisement advertising sponsor sponsored promo promotion werbung anzeige affiliate",
  consent: "cookie cookies consent gdpr cmp onetrust ot privacy borlabs cky cmplz cli",
  overlay: "modal popup overlay dialog drawer offcanvas lightbox tooltip popover flyout toast",
  unseen: "hidden hide sr visually visuallyhidden screenreader invisible none offscreen",
  caption: "caption figcaption bildunterschrift gallery slideshow",
  credit: "credit credits attribution photographer source",
  byline: `byline author meta date dateline timestamp published bio posted postmeta autor autorbox autorenbox autorinfo
    autoreninfo sabox saboxplugin abh`,
  tags: "tag tags category categories topics breadcrumb breadcrumbs pagination pager",
  signup: "newsletter subscribe subscription signup cta login register form contact",
  filter: "filter filters facet facets sort search refinement cart",
  contents: "toc",
  content: "content body text prose richtext rte wysiwyg markdown main description",
  article: "article articlebody entry story post blog",
  product: "product products price sku spec specs specifications",
  review: "review reviews rating testimonial testimonials",
  thread: "message thread topic answer question forum reply postbit discussion",
  signature: "signature user profile avatar vote votes actions controls reactions",
  card: "card cards tile grid item list listing results carousel slider swiper",
  fold: "faq faqs accordion collapse tab tabs panel",
  note: "admonition callout alert note warning tip caution important footnote footnotes endnotes references",
  embed: "tweet bluesky bsky mastodon toot instagram tiktok embed embedded oembed",
};

/** Tags and their equivalent ARIA roles. */
const TAG_NAMES = {
  nav: "nav navigation menu menubar search",
  header: "header banner",
  footer: "footer contentinfo",
  aside: "aside complementary",
  main: "main",
  article: "article",
  form: "form fieldset",
  dialog: "dialog alertdialog",
  figure: "figure",
  figcaption: "figcaption",
  table: "table",
  list: "ul ol dl",
  item: "li dt dd",
  cell: "td th",
  quote: "blockquote",
  pre: "pre",
  details: "details tabpanel",
  paragraph: "p",
  heading: "h1 h2 h3 h4 h5 h6",
  control: "button label select textarea",
  link: "a",
  /**
   * Not a tag: set on any element with a class, since template markup has classes and authored text usually has none.
   */
  styled: "*",
};

export const HINT = assignBits(HINT_WORDS);
export const TAG = assignBits(TAG_NAMES);

const hintByWord = new HashMap(listWordBits(HINT_WORDS).length);
for (const [word, bit] of listWordBits(HINT_WORDS)) hintByWord.set(hashWords(word)[0] as number, bit);
const tagByName = new Map(listWordBits(TAG_NAMES));

/** Hint words distinctive enough to match as substrings of a concatenated name, such as `relatedposts`. */
const STEMS =
  /related|recommend|comment|author|byline|share|social|sidebar|widget|footer|menu|breadcrumb|newsletter|subscribe|cookie|advert|promo|caption|credit|teaser|modal|popup|review|testimonial|faq|filter|product|price|article|content|description|signature/i;
const stemTokens = new Map(STEMS.source.split("|").map((stem) => [stem, hashWords(stem)[0] as number]));

/** Packs the last three letters in five bits each. */
const appendToTrigram = (trigram: number, unit: number) => ((trigram << 5) | (unit & 31)) & 0x7fff;
/** Marks the trigrams that end a stem, which spares most words the search for one. */
const isStemEnd = new Uint8Array(0x8000);
for (const stem of stemTokens.keys()) isStemEnd[Buffer.from(stem).reduce(appendToTrigram, 0)] = 1;

/** WordPress lists a post's tags as classes, and utility classes such as `overflow-hidden` describe only appearance. */
const IGNORED_CLASS_PREFIXES = HashMap.createSet(
  hashWords("tag category overflow text border pointer rounded list bg bottom shadow outline select"),
);
const HYPHEN = 45;
const SPACE = 32;
const MAX_NAME_LENGTH = 80;

/** Whether an attribute's value names the element, as a class does, or only its presence is a feature. */
const NAMING_ATTRIBUTES = new Map<string, "value" | "presence">();
for (const name of "role id itemprop itemtype data-testid data-component data-module data-type".split(" "))
  NAMING_ATTRIBUTES.set(name, "value");
for (const name of "hidden aria-hidden aria-expanded aria-label aria-modal data-revealed data-nosnippet onclick".split(
  " ",
))
  NAMING_ATTRIBUTES.set(name, "presence");

/** Utility-class frameworks give one element dozens of classes, and the later ones are uninformative. */
const MAX_CLASSES = 12;

/** What the elements with one tag name have in common. */
export class TagEntry {
  readonly isBlock: boolean;
  /** The names of such an element without attributes. */
  readonly plain: ElementNames;

  constructor(name: string) {
    const token = hashWords(`tag${name}`).reduce(combineHash, name.charCodeAt(1) || 0);
    this.isBlock = BLOCK_TAGS.has(name);
    this.plain = new ElementNames([token], 0, tagByName.get(name) ?? 0, token);
  }
}

const tagEntries = new Map<string, TagEntry>();
/** Pages can invent tag names, so the cache is bounded. */
const MAX_TAG_ENTRIES = 2000;
const MAX_TAG_LENGTH = 64;

/** @param name Interned, since a slice of the page's HTML would retain all of it. */
export function getTagEntry(name: string): TagEntry {
  let entry = tagEntries.get(name);
  if (entry) return entry;
  if (tagEntries.size === MAX_TAG_ENTRIES) tagEntries.clear();
  entry = new TagEntry(name);
  if (name.length <= MAX_TAG_LENGTH) tagEntries.set(name, entry);
  return entry;
}

/** @param entry The result of `getTagEntry` for the element's tag name. */
export function parseElementNames({ attrs }: Element, { plain }: TagEntry): ElementNames {
  let names = plain;
  let hasOtherNames = false;
  for (let i = 0; i < attrs.length; i++) {
    const attribute = attrs[i] as Token.Attribute;
    const { name } = attribute;
    if (name !== "class") hasOtherNames ||= name !== "href" && NAMING_ATTRIBUTES.has(name);
    else if (attribute.value !== "") names = getClassListNames(attribute, plain);
  }
  return hasOtherNames ? addAttributeNames(names, attrs) : names;
}

/** Elements with one class list nearly always have one tag, so the names for the last tag are cached. */
function getClassListNames(attribute: Token.Attribute, plain: ElementNames): ElementNames {
  const cache = getClassListCache(attribute);
  let names = cache.names as ElementNames | undefined;
  if (!names || names.tokens[0] !== plain.tokens[0]) cache.names = names = addClassList(plain, attribute.value);
  return names;
}

function addAttributeNames(names: ElementNames, attrs: Token.Attribute[]): ElementNames {
  const tokens = names.tokens.slice();
  let { tags } = names;
  for (let i = 0; i < attrs.length; i++) {
    const { name, value } = attrs[i] as Token.Attribute;
    const source = NAMING_ATTRIBUTES.get(name);
    if (name === "role") {
      const role = getTagEntry(internName(value)).plain;
      tokens.push(role.tokens[0] as number);
      tags |= role.tags;
    } else if (source === "value") addAttributeTokens(tokens, value);
    else if (source && value !== "false") addAttributeTokens(tokens, name);
  }
  return new ElementNames(tokens, names.hints | lookupHints(tokens, names.tokens.length), tags, names.signature);
}

function addClassList(plain: ElementNames, classes: string): ElementNames {
  const tokens = plain.tokens.slice();
  const units = toCodeUnits(classes, classes.length);
  for (let start = 0, count = 0; start < classes.length && count < MAX_CLASSES; count++) {
    let end = start;
    while (end < classes.length && units[end] !== SPACE) end++;
    addNameTokens(tokens, classes, units, start, Math.min(end, start + MAX_NAME_LENGTH));
    start = end + 1;
  }
  const classHash = combineHash(combineHash(tokens[1] ?? 0, tokens[2] ?? 0), tokens[3] ?? 0);
  return new ElementNames(
    tokens,
    lookupHints(tokens, 1),
    plain.tags | TAG.styled,
    combineHash(plain.signature, classHash),
  );
}

function lookupHints(tokens: readonly number[], start: number): number {
  let hints = 0;
  for (let i = start; i < tokens.length; i++) hints |= hintByWord.get(tokens[i] as number);
  return hints;
}

function addAttributeTokens(tokens: number[], name: string): void {
  const length = Math.min(name.length, MAX_NAME_LENGTH);
  addNameTokens(tokens, name, toCodeUnits(name, length), 0, length);
}

/**
 * Appends the words of a name, hashed as in `hashWords`. Splits camelCase, and adds a stem for a concatenated word.
 * `units` are the code units of `text`.
 */
function addNameTokens(tokens: number[], text: string, units: Uint16Array, from: number, to: number): void {
  for (let i = from; i < to;) {
    const start = i;
    let hash = 0;
    let trigram = 0;
    let mayHaveStem = 0;
    for (let wasLower = false; i < to; i++) {
      let unit = units[i] as number;
      const isLower = unit >= 97 && unit <= 122;
      if (!isLower) {
        if (unit >= 48 && unit <= 57) unit = 48;
        else if (unit >= 65 && unit <= 90 && !wasLower) unit += 32;
        else break;
      }
      wasLower = isLower;
      hash = combineHash(hash, unit);
      trigram = appendToTrigram(trigram, unit);
      mayHaveStem |= isStemEnd[trigram] as number;
    }
    if (i === start) {
      i++;
      continue;
    }
    const isPrefix = start === from && i < to && units[i] === HYPHEN && (units[from] as number) >= 97;
    if (isPrefix && IGNORED_CLASS_PREFIXES.has(hash)) return;
    tokens.push(hash);
    const stem = mayHaveStem && i - start > 6 && !hintByWord.has(hash) && STEMS.exec(text.slice(start, i))?.[0];
    if (stem) tokens.push(stemTokens.get(stem.toLowerCase()) as number);
  }
}

function assignBits<K extends string>(table: Record<K, string>): Record<K, number> {
  return Object.fromEntries(Object.keys(table).map((key, i) => [key, 1 << i])) as Record<K, number>;
}

function listWordBits(table: Record<string, string>): [string, number][] {
  return Object.values(table).flatMap((words, i) => words.split(/\s+/).map((word): [string, number] => [word, 1 << i]));
}
