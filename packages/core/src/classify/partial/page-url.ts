import { isWebUrl, stripWww } from "../../url.js";

/** How a URL relates to the current page's URL, if it could be that of the next page. */
export type PageUrlMatch =
  /** Only a page number or an offset is greater: `?page=2`, `/page/2/`, `?start=20`. */
  | { kind: "page" | "offset"; number: number }
  /** A number of unknown meaning was appended (`/story/2`) or incremented (`/blog/42`). */
  | { kind: "appended" | "incremented"; number: number }
  /** Only a continuation token differs: `?after=t3_x`. */
  | { kind: "cursor"; number?: undefined };

/** Replaces, in the URL of the current page, the text that an action typed. */
const REDACTED = "***";
const PAGE_WORD = "page|pg|seite|pagina|pagine|strona|sayfa|sida|sivu|oldal|halaman|trang";
const PAGE_PARAMETER = new RegExp(
  String.raw`^(?:[\w.[\]-]*[_.[-]|current|cur)?(?:${PAGE_WORD}|paged|pagen_\d|pn)[_-]?(?:n|no|nr|num|number|index)?\]?$`,
  "i",
);
const OFFSET_PARAMETER = /^(?:\w+[_[])?(?:offset|start(?:_?index|_?row|at)?|limitstart|skip|from)\]?$/i;
const CURSOR_PARAMETER =
  /cursor|token|^(?:\w+_)?(?:after|before|next|continue|continuation|marker|max_id|since|until|page)$|from$|^updated-max$/i;
/** These paginate the comments or reviews of a page, which is itself whole. */
const SECONDARY_PAGINATION = /comment|review|^cpage$/i;
/** Parameters that a site adds to its pagination links, and that do not select other content. */
const NEUTRAL_PARAMETER =
  /^(?:utm_\w+|s|sid|\w*sess\w*|ref|limit|count|size|sz|n|per_?page|page_?size|max-results|sort\w*|order\w*|dir|direction|view|lang|locale)$/i;
const ACTION_PARAMETER = /delete|remove|cart|checkout|logout|subscribe|confirm|nonce|csrf/i;
const PAGE_SUFFIX = new RegExp(String.raw`(?:[/_,.-](?:${PAGE_WORD})[/_=-]?|[/_,-]p|/index[_-]?)(\d{1,5})$`, "i");
const NUMBER_SUFFIX = /[/_,.-](\d{1,4})$/;

/** Removes the parts of a path that differ between the first page of a document and the others. */
const normalizePath = ({ pathname }: URL) =>
  pathname.replace(/\.(?:[sx]?html?|php|aspx?)$/i, "").replace(/\/(?:index)?$/, "");

/** Returns undefined unless `url` differs from `current` only as a later page of the same document would. */
export function matchPageUrl(current: URL, url: URL): PageUrlMatch | undefined {
  if (stripWww(url.host) !== stripWww(current.host) || !isWebUrl(url)) return undefined;
  const names = new Set([...url.searchParams.keys(), ...current.searchParams.keys()]);
  const changed = [...names].filter(
    (name) => (url.searchParams.get(name) ?? "") !== (current.searchParams.get(name) ?? ""),
  );
  if (changed.some((name) => ACTION_PARAMETER.test(`${name}=${url.searchParams.get(name)?.slice(0, 20)}`)))
    return undefined;
  if (changed.some((name) => SECONDARY_PAGINATION.test(name))) return undefined;
  const significant = changed.filter(
    (name) =>
      url.searchParams.has(name) && current.searchParams.get(name) !== REDACTED && !NEUTRAL_PARAMETER.test(name),
  );
  const [currentPath, path] = [normalizePath(current), normalizePath(url)];
  if (path !== currentPath) return significant.length === 0 ? matchPath(currentPath, path) : undefined;

  const matches = significant.map((name) =>
    matchParameter(name, current.searchParams.get(name), url.searchParams.get(name) ?? ""),
  );
  // A link may add the defaults of a filter, but one that changes a filter leads to another list.
  if (significant.some((name, i) => !matches[i] && current.searchParams.has(name))) return undefined;
  return matches.find((match) => match?.kind === "page") ?? matches.find(Boolean);
}

/** The URL without its page number, offset or cursor. */
function getDocumentKey(url: URL, path: string): string {
  const patterns = [PAGE_PARAMETER, OFFSET_PARAMETER, CURSOR_PARAMETER, NEUTRAL_PARAMETER];
  const parameters = [...url.searchParams].filter(([name]) => !patterns.some((pattern) => pattern.test(name)));
  return `${stripWww(url.host)}${path.replace(PAGE_SUFFIX, "")}?${parameters.sort()}`;
}

/** Whether `url` may be any later page of the document at `first`, judging by the URLs alone. */
export function isPossibleLaterPage(first: URL, url: URL): boolean {
  const firstKey = getDocumentKey(first, normalizePath(first));
  const path = normalizePath(url);
  return (
    url.hash === first.hash &&
    [path, path.replace(NUMBER_SUFFIX, "")].some((stem) => getDocumentKey(url, stem) === firstKey)
  );
}

function matchParameter(name: string, currentValue: string | null, value: string): PageUrlMatch | undefined {
  if (/^\d{1,7}$/.test(value)) {
    const number = Number(value);
    // Some sites count from 0, so that the page after the unnumbered one is 1.
    const isNext = currentValue === null ? number === 1 || number === 2 : number === Number(currentValue) + 1;
    if (PAGE_PARAMETER.test(name)) return isNext ? { kind: "page", number } : undefined;
    if (OFFSET_PARAMETER.test(name)) return number > Number(currentValue) ? { kind: "offset", number } : undefined;
    if (isNext && name.length <= 2) return { kind: currentValue === null ? "appended" : "incremented", number };
  }
  return value && CURSOR_PARAMETER.test(name) ? { kind: "cursor" } : undefined;
}

function matchPath(currentPath: string, path: string): PageUrlMatch | undefined {
  for (const suffix of [PAGE_SUFFIX, NUMBER_SUFFIX]) {
    const match = suffix.exec(path);
    if (!match) continue;
    const [stem, number] = [path.slice(0, match.index), Number(match[1])];
    const currentMatch = suffix.exec(currentPath);
    const isAppended = stem === currentPath && number === 2;
    const isIncremented =
      currentMatch && currentPath.slice(0, currentMatch.index) === stem && Number(currentMatch[1]) + 1 === number;
    if (isAppended || isIncremented)
      return { kind: suffix === PAGE_SUFFIX ? "page" : isAppended ? "appended" : "incremented", number };
  }
  return undefined;
}
