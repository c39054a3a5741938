// Turns a page's Markdown into the terms that the index stores.
import { unescape as percentDecode } from "node:querystring";
import { splitPassages } from "../receipt/markdown-passages.js";
import { getPageKey } from "../sitemap/site.js";
import { type Term, WordCache } from "./word-cache.js";

/** A link or an image, or an inline HTML tag. */
const MARKUP =
  /(!?)(?<!\\)\[((?:\\.|[^[\]\\\n]){0,1000})\]\(((?:\\.|[^()\s\\]|\([^()\s]*\)){0,2000})\)|<\/?(?:su[bp]|br)>/g;
/** Further occurrences in a page would double the work of FTS5, and barely change its BM25. */
const MAX_TERM_FREQUENCY = 4;
const MAX_LINK_TEXT_LENGTH = 120;
/** The number of values before a passage's term ids: see `PageAnalysis.passages`. */
export const PASSAGE_HEADER_LENGTH = 3;

/** Each string is a space-separated list of terms. */
export interface PageAnalysis {
  /** Of the title and the URL's last segments. */
  titleTerms: string;
  headingTerms: string;
  bodyTerms: string;
  /** For each passage: the counts of its heading terms, body terms and linked terms, then the ids of the first two. */
  passages: Uint32Array;
  /** The page key and the text of each distinct link to another page. */
  links: [target: string, terms: string][];
}

/** Memoizes the terms of each word, so use one instance for many pages. */
export class PageAnalyzer {
  readonly #words = new WordCache();
  #pageNumber = 0;

  analyzePage(url: string, title: string, markdown: string): PageAnalysis {
    const pageNumber = ++this.#pageNumber;
    const values: number[] = [];
    const bodyTerms: string[] = [];
    const termsByHeading = new Map<string, Term[]>();
    const textsByHref = new Map<string, Set<string>>();
    let linkedCount = 0;
    const tokenizeMarkdown = (source: string) => {
      const text = source.replace(MARKUP, (_, isImage: string, label?: string, href = "") => {
        if (isImage || label === undefined) return " ";
        const terms = this.#words.tokenizeText(label);
        linkedCount += terms.length;
        if (terms.length > 0 && label.length <= MAX_LINK_TEXT_LENGTH)
          textsByHref.getOrInsertComputed(href.replace(/#(?![/!]).*/, ""), () => new Set()).add(joinTerms(terms));
        return label;
      });
      return this.#words.tokenizeText(text);
    };
    for (const { start, end, headings, term } of splitPassages(markdown)) {
      // The outermost heading usually repeats the title, which is scored for the page.
      const labels = [...headings.slice(headings.length > 1 ? 1 : 0), term];
      const headingTerms = labels.flatMap((label) => termsByHeading.getOrInsertComputed(label, tokenizeMarkdown));
      linkedCount = 0;
      const terms = tokenizeMarkdown(markdown.slice(start, end));
      values.push(headingTerms.length, terms.length, linkedCount);
      for (const { id } of headingTerms) values.push(id);
      for (const term of terms) {
        values.push(term.id);
        term.count = term.pageNumber === pageNumber ? term.count + 1 : 1;
        term.pageNumber = pageNumber;
        if (term.count <= MAX_TERM_FREQUENCY) bodyTerms.push(term.text);
      }
    }
    const pageUrl = new URL(url);
    const fileName = percentDecode(pageUrl.pathname)
      .replace(/(?:\/index)?(?:\.\w{2,5})?\/?$/, "")
      .split("/")
      .at(-1);
    const firstHeading = /^# (.*)/m.exec(markdown.slice(0, 2000))?.[1] ?? "";
    return {
      titleTerms: joinTerms(new Set(tokenizeMarkdown(`${title} ${firstHeading} ${fileName}`))),
      headingTerms: joinTerms(new Set([...termsByHeading.values()].flat())),
      bodyTerms: bodyTerms.join(" "),
      passages: new Uint32Array(values),
      links: listLinks(textsByHref, pageUrl),
    };
  }
}

const joinTerms = (terms: Iterable<Term>) => [...terms].map(({ text }) => text).join(" ");

function listLinks(textsByHref: Map<string, Set<string>>, pageUrl: URL): PageAnalysis["links"] {
  const pageKey = getPageKey(pageUrl);
  return [...textsByHref].flatMap(([href, texts]) => {
    const url = URL.parse(href, pageUrl.href);
    const target = url ? getPageKey(url) : pageKey;
    return target === pageKey ? [] : Array.from(texts, (terms): [string, string] => [target, terms]);
  });
}
