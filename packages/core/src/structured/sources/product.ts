import { findElement, getText } from "../../html/tree.js";
import { isDeclaredArticle, isDeclaredListing } from "../../select/page-type.js";
import { parseAvailability } from "../values/availability.js";
import { createCandidate, createSegmentCandidate, type PageContext } from "./page-context.js";
import type { Candidate } from "./scope.js";

const MAX_NOTICE_DISTANCE = 80;
const IDENTIFIER_NAME =
  /sku|asin|(?:product|prod|item|article|deal|offer)[\w-]{0,8}(?:id|code|n[or]|number|ref)|^pid|pno/i;

/** The first statement about stock below the headline. A label of an option describes one variant, so it is skipped. */
export function findStockNotices(context: PageContext): Candidate[] {
  if (isDeclaredListing(context.page) || isDeclaredArticle(context.page)) return [];
  const start = context.labels?.layout.title ?? -1;
  const notice = context.segments.slice(Math.max(0, start + 1), start + MAX_NOTICE_DISTANCE).find((segment) => {
    const { words, controlChars, linkChars, group } = segment;
    if (words.length > 10 || linkChars > 0 || (controlChars > 0 && words.length > 3) || context.isForeign(group.start))
      return false;
    return (
      !/\b(?:when|if|notify|delivery|pickup|collect\w*|sizes?|colou?rs?|^available (?:in|for|from|on)|^disponib\w+ (?:su|sur|in|chez|presso))\b|\?/i.test(
        segment.getText(),
      ) && parseAvailability(segment.getText())
    );
  });
  return notice ? [createSegmentCandidate(notice, "page", 0.91)] : [];
}

/** An identifier in the page's URL that its markup also names as the product's. */
export function findUrlIdentifier({ page }: PageContext): Candidate[] {
  const tokens = [page.canonical, page.url].flatMap((href) => {
    const url = URL.parse(href ?? "");
    return (
      (url ? url.pathname.replace(/%\w\w/g, "-") + url.search : "")
        .match(/(?<![A-Za-z\d])(?=[A-Za-z]*\d)[A-Za-z\d]{5,20}(?![A-Za-z\d])/g)
        ?.reverse() ?? []
    );
  });
  for (const token of new Set(
    tokens.slice(0, 8).flatMap((item) => [item, item.replace(/^[a-z]{1,3}(?=\d{5,}$)/, "")]),
  )) {
    let index = page.html.indexOf(token);
    for (let count = 0; index >= 0 && count < 300; count++, index = page.html.indexOf(token, index + 1)) {
      const before = page.html.slice(Math.max(0, index - 50), index);
      const name = /([\w-]+)["']?(?: value)?\s?[=:]\s?\[?["']?$/.exec(before)?.[1];
      if (!name || !IDENTIFIER_NAME.test(name) || /\w/.test(page.html[index + token.length] ?? "")) continue;
      const element =
        findElement(page.document, ({ attrs }) => attrs.some(({ value }) => value === token)) ??
        page.scripts.find((script) => getText(script).includes(token));
      return [createCandidate(element ?? page.body, token, "page", 0.6)];
    }
  }
  return [];
}
