import { OccamError } from "../../failure.js";
import { assertHtmlFormat } from "../../formats/detect-format.js";
import type { DetectedSource } from "../../formats/format.js";
import { loadHtml } from "../../formats/html/load-html.js";
import { listLinks, type PageLink } from "../../html/links.js";
import { collapseWhitespace, type Element, getAttribute, getParent, getText } from "../../html/tree.js";

/** The web links of a page, then its `mailto:` and `tel:` links. `wallMessage` is set if links may be missing. */
export function listMapLinks(
  source: DetectedSource,
  { menusLast }: { menusLast?: boolean },
): { links: PageLink[]; wallMessage?: string; isShell: boolean } {
  if (source.body.length === 0)
    throw new OccamError("extraction_failed", "The response body is empty.", { reason: "empty_body" });
  assertHtmlFormat(source.format, "map", ' For a sitemap, use source "sitemap".');
  const { page, error } = loadHtml(source);
  // These replace the page, links included. A script shell, a teaser or a login form still has the site's menus.
  if (
    error &&
    (/^(?:captcha_or_challenge|network_blocked|placeholder_page|http_404)$/.test(error.code) ||
      error.details.reason === "redirected_to_login")
  )
    throw error;

  const anchors = menusLast ? [...page.anchors.filter((anchor) => !isInMenu(anchor)), ...page.anchors] : page.anchors;
  const contactLinks = page.anchors.flatMap((anchor) => {
    const url = URL.parse(getAttribute(anchor, "href") ?? "");
    return url && /^(?:mailto|tel):$/.test(url.protocol)
      ? { url: url.href, text: collapseWhitespace(getText(anchor)) }
      : [];
  });
  return {
    links: [...listLinks({ ...page, anchors }), ...contactLinks],
    wallMessage: error?.message,
    isShell: error?.details.reason === "script_shell",
  };
}

/** The web links of a document, whatever its classification. Other formats than HTML have none. */
export function listPageLinks(source: DetectedSource): PageLink[] {
  return source.format.kind === "html" ? listLinks(loadHtml(source).page) : [];
}

function isInMenu(anchor: Element): boolean {
  for (let ancestor = getParent(anchor); ancestor; ancestor = getParent(ancestor)) {
    if (/^(?:main|article)$/.test(ancestor.tagName)) return false;
    if (/^(?:nav|header|footer|aside)$/.test(ancestor.tagName)) return true;
  }
  return false;
}
