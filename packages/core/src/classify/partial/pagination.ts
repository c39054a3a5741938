import type { PartialEntry } from "../../document.js";
import { getCssPath } from "../../html/css-path.js";
import type { Page } from "../../html/page.js";
import {
  type ChildNode,
  type Element,
  findElement,
  getAttribute,
  getParent,
  getText,
  isElement,
} from "../../html/tree.js";
import { stripUserinfo } from "../../url.js";
import { type ContentRegion, listPreviousSiblings } from "./content-region.js";
import {
  findPager,
  hasLoadMoreLabel,
  hasNextRelation,
  hasShowMoreLabel,
  isDisabled,
  isNextControl,
  listAncestors,
  listLabels,
  parsePageNumber,
} from "./controls.js";
import { matchPageUrl, type PageUrlMatch } from "./page-url.js";

/** Unselected characters between the content and its pager: the pager's own labels, a result count, a share bar. */
const MAX_GAP = 300;
/** Bounds the position tests, each of which searches the tree. */
const MAX_CANDIDATES = 24;
/** Bounds the controls whose surroundings are read. */
const MAX_CONTROLS = 200;
/** Text of this length between a list and its control is a status, such as "Showing 1 to 10 of 57 entries". */
const MAX_STATUS_CHARACTERS = 50;
const MAX_STATUS_SHARE = 0.05;
const MIN_LIST_LENGTH = 3;
/** A list with a smaller share of the content is an addition to it, such as the reviews of a product. */
const MIN_LIST_SHARE = 0.15;
/** A link to a later page has a query string, or a number at the end of its path. */
const MAY_BE_PAGE_URL = /\?|\d(?:\/|\.[a-z]{3,5})?(?:#|$)/;
const SCRIPT_HREF = /^(?:#!?$|#[\w-]*pag|javascript:|$)/i;
/** A cheap test of a control's text and names, before its labels are normalized. */
const NEXT_OR_MORE =
  /next|more|older|weiter|mehr|nächst|suiv|plus|sigu|m[aá]i?s|próx|succ|altr|volg|meer|fler|[\d>]|[^\0-\xba]/i;

/** Finds the link to the next page of the same document. A link to the next post or chapter is not one. */
export function findNextPageLink(page: Page, region: ContentRegion): PartialEntry | undefined {
  const current = URL.parse(page.url ?? page.canonical ?? "");
  if (!current) return undefined;
  const canonical = page.canonical !== current.href && URL.parse(page.canonical ?? "");
  // Many sites give every page the first one's canonical URL, so it stands in only for a URL without a page number.
  const bases =
    canonical && !/\d/.test(current.search + current.pathname.slice(-12)) ? [current, canonical] : [current];
  const declared = page.linkTags.filter(hasNextRelation);
  const candidates: { element: Element; url: URL; match: PageUrlMatch; isLabelledNext: boolean }[] = [];
  let matchCount = 0;
  for (const element of page.anchors.concat(declared).filter(mayLinkToPage)) {
    const labels = listLabels(element);
    const pageNumber = parsePageNumber(labels);
    const isLabelledNext = isNextControl(element, labels) || hasLoadMoreLabel(labels) || hasShowMoreLabel(labels);
    if (pageNumber === undefined && !isLabelledNext && !hasNextRelation(element)) continue;
    const url = URL.parse(getAttribute(element, "href") ?? "", page.baseUrl);
    const match = url && bases.map((base) => matchPageUrl(base, url)).find(Boolean);
    if (!url || !match || isDisabled(element)) continue;
    if (++matchCount > MAX_CONTROLS) break;
    if (isNextPageLink(element, match, pageNumber, isLabelledNext))
      candidates.push({ element, url, match, isLabelledNext: isLabelledNext || hasNextRelation(element) });
  }
  // Of several offsets, the next page has the smallest.
  candidates.sort((a, b) => +b.isLabelledNext - +a.isLabelledNext || (a.match.number ?? 0) - (b.match.number ?? 0));
  const next = candidates
    .slice(0, MAX_CANDIDATES)
    .find(({ element }) => element.tagName === "link" || region.isAdjacent(element, MAX_GAP));
  if (!next) return undefined;
  next.url.hash = "";
  return { reason: "next_page", url: stripUserinfo(next.url.href) };
}

function mayLinkToPage(link: Element): boolean {
  const href = getAttribute(link, "href");
  if (!href || href.startsWith("#") || !MAY_BE_PAGE_URL.test(href)) return false;
  return hasNextRelation(link) || mayBePaginationControl(link);
}

const isScriptLink = (anchor: Element) => SCRIPT_HREF.test(getAttribute(anchor, "href") ?? "");

function mayBePaginationControl(element: Element): boolean {
  const text = getText(element).trim();
  return (
    text === "" || (text.length <= 80 && (NEXT_OR_MORE.test(text) || /^(?:page|seite|vor|continue|avanti)/i.test(text)))
  );
}

function isNextPageLink(
  link: Element,
  match: PageUrlMatch,
  label: number | undefined,
  isLabelledNext: boolean,
): boolean {
  const isNext = isLabelledNext || hasNextRelation(link);
  switch (match.kind) {
    case "page":
      // `page=1` is the first page, unless its label shows that the site counts from 0.
      return label === undefined ? isNext : label > 1 && (label === match.number || label === match.number + 1);
    case "offset":
      return isNext || (label !== undefined && label > 1);
    case "cursor":
      return isNext;
    case "appended":
      return match.number === 2 && (isNext || label === 2);
    case "incremented": {
      // The next post or chapter also has the next number, but it is not in a row of page numbers.
      const pager = findPager(link);
      if (!pager) return label === match.number && hasPageNumber(listAncestors(link, 3).at(-1) as Element, label - 1);
      return label === match.number || (isNext && hasPageNumber(pager, match.number - 1));
    }
  }
}

const hasPageNumber = (pager: Element, number: number) =>
  getText(pager).length < 2000 && new RegExp(String.raw`(?:^|\s|page )${number}(?:\s|$)`, "i").test(listTexts(pager));

const listTexts = (element: Element): string =>
  element.childNodes.map((node) => (isElement(node) ? listTexts(node) : getText(node))).join(" ");

/** Finds a control with which a script replaces the content by its next page, or appends more items to it. */
export function findScriptControl(page: Page, region: ContentRegion): PartialEntry | undefined {
  const scriptLinks = page.anchors.filter(isScriptLink);
  const { tags, customButtons } = page.elementIndex;
  const controls = [...tags.button, ...customButtons, ...scriptLinks].filter(mayBePaginationControl);
  let controlCount = 0;
  let candidateCount = 0;
  for (const control of controls) {
    const labels = listLabels(control);
    const isNumberInPager = parsePageNumber(labels) !== undefined && findPager(control);
    if (!isNumberInPager && !isNextControl(control, labels) && !hasLoadMoreLabel(labels) && !hasShowMoreLabel(labels))
      continue;
    if (++controlCount > MAX_CONTROLS) break;
    const reason = classifyControl(control, labels);
    if (!reason || isDisabled(control) || !region.isVisible(control)) continue;
    if (++candidateCount > MAX_CANDIDATES) break;
    // A list has one control, whereas each of its cards may have a "Show more" for its own text.
    if (hasShowMoreLabel(labels) && controls.filter((other) => getText(other) === getText(control)).length > 2)
      continue;
    const position = findPager(control) ?? control;
    if (region.isAdjacent(position, MAX_GAP) && followsList(position, region, hasShowMoreLabel(labels)))
      return { reason, selector: getCssPath(control) };
  }
  return undefined;
}

function classifyControl(control: Element, labels: readonly string[]): "next_page" | "load_more" | undefined {
  if (hasLoadMoreLabel(labels)) return "load_more";
  if (hasShowMoreLabel(labels)) return isExpander(control) ? undefined : "load_more";
  const isNext = isNextControl(control, labels);
  const pager = (isNext || parsePageNumber(labels)) && findPager(control);
  if (!pager) return isNext && labels.some((label) => label.endsWith("next page")) ? "next_page" : undefined;
  if (isNext) return "next_page";
  const current = findElement(pager, isCurrentPage);
  return current && parsePageNumber(labels) === (parsePageNumber(listLabels(current)) ?? -1) + 1
    ? "next_page"
    : undefined;
}

/** Whether `control` reveals text that is already in the page. */
const isExpander = (control: Element) =>
  listAncestors(control, 2).some(
    (element) =>
      getAttribute(element, "aria-expanded") !== undefined ||
      element.attrs.some(({ value }) => /expand|collaps|toggle|truncat|read-?more|(?:show|more)-?less/i.test(value)),
  ) ||
  (getParent(control)?.childNodes ?? [])
    .slice(-4)
    .some((node) => /^\s*(?:show|see|view) (?:less|fewer)/i.test(getText(node)));

const isCurrentPage = (element: Element) =>
  /^(?:page|true)$/.test(getAttribute(element, "aria-current") ?? "") ||
  /(?:^|[\s_-])(?:active|current|selected)(?:$|\s)/i.test(getAttribute(element, "class") ?? "");

/** Whether `control` follows a table or a large list. If it `isAmbiguous`, only items with links count. */
function followsList(control: Element, region: ContentRegion, isAmbiguous: boolean): boolean {
  const hasLink = (item: Element) =>
    item.tagName === "a" || findElement(item, ({ tagName }) => /^(?:a|h[2-6])$/.test(tagName));
  const isList = (nodes: readonly ChildNode[]) => {
    const children = nodes.filter(isElement);
    if (children[0]?.tagName === "tr") return children.some((row) => region.getShare(row) > 0);
    if (children.length < MIN_LIST_LENGTH) return false;
    const groups = Map.groupBy(children, (child) => `${child.tagName} ${getAttribute(child, "class")?.split(" ")[0]}`);
    return groups
      .values()
      .some(
        (items) =>
          items.length >= MIN_LIST_LENGTH &&
          items.reduce((sum, item) => sum + region.getShare(item), 0) >= (isAmbiguous ? 2 : 1) * MIN_LIST_SHARE &&
          (!isAmbiguous || (items[0]?.tagName !== "p" && items.filter(hasLink).length >= 0.8 * items.length)),
      );
  };
  const containsList = (element: Element): boolean =>
    isList(element.childNodes) || element.childNodes.filter(isElement).some(containsList);
  // The nearest content before the control is the list that it belongs to.
  for (const ancestor of listAncestors(control, 8)) {
    const siblings = listPreviousSiblings(ancestor);
    const share = siblings.reduce((sum, node) => sum + region.getShare(node), 0);
    if (share > MAX_STATUS_SHARE && share * region.characterCount > MAX_STATUS_CHARACTERS)
      return (
        isList(siblings) ||
        siblings.filter(isElement).some((sibling) => region.getShare(sibling) > 0 && containsList(sibling))
      );
  }
  return false;
}
