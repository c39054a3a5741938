import type { Page } from "../page.js";
import { isPaywalled } from "../paywall.js";
import { isNotice } from "../phrases.js";
import { hasEnoughText, sumProse, type TextRegions } from "../text-regions.js";
import { getText } from "../tree.js";
import { renderLinkedData } from "./linked-data.js";
import { renderPageData } from "./page-data.js";

type PageBuilder = (html: string, scriptless?: boolean) => Page;

interface ContentSource {
  token: string;
  name: string;
  /** The source is tried if the visible content is under `maxVisibleSize`, and used if it yields at least `minSize`. */
  maxVisibleSize: number;
  minSize: number;
  read(page: Page, build: PageBuilder): Page | undefined;
}

const replaceBody = (page: Page, html: string, build: PageBuilder): Page | undefined => {
  // Paywalled text must not be extracted from the page's data.
  if (!html || isPaywalled(page)) return undefined;
  const { document, body, textRegions } = build(`<main><article>${html}</article></main>`);
  return { ...page, document, body, textRegions };
};

/** Ordered by fidelity to the rendered page. */
const CONTENT_SOURCES: ContentSource[] = [
  {
    token: "content_from_noscript",
    name: "<noscript>",
    maxVisibleSize: 600,
    minSize: 60,
    read: (page, build) =>
      page.noscripts.some((tag) => getText(tag).length > 60) ? build(page.html, true) : undefined,
  },
  {
    token: "content_from_json_ld",
    name: "JSON-LD",
    maxVisibleSize: 200,
    minSize: 100,
    read: (page, build) => replaceBody(page, renderLinkedData(page.jsonLd), build),
  },
  {
    token: "content_from_page_data",
    name: "embedded data",
    maxVisibleSize: 120,
    minSize: 250,
    read: (page, build) => replaceBody(page, renderPageData(page), build),
  },
];

/** A source must be this many times the visible size, or a short complete page would be replaced by its summary. */
const MIN_GAIN = 3;

/** Links have a lower weight, since an empty shell has links too. */
function measureContent({ main, links }: TextRegions): number {
  return sumProse(main.filter((line) => !isNotice(line))) + links / 4;
}

/** Rebuilds a nearly empty page from its `<noscript>` content, JSON-LD or embedded data. */
export function recoverContent(page: Page, build: PageBuilder): Page | undefined {
  if (hasEnoughText(page.textRegions)) return undefined;
  const visible = measureContent(page.textRegions);
  for (const { token, name, maxVisibleSize, minSize, read } of CONTENT_SOURCES) {
    const recovered = visible < maxVisibleSize ? read(page, build) : undefined;
    if (recovered && measureContent(recovered.textRegions) >= Math.max(minSize, visible * MIN_GAIN)) {
      return {
        ...recovered,
        warnings: [`${token} The visible page is nearly empty, so the text is from its ${name}.`],
      };
    }
  }
  return undefined;
}
