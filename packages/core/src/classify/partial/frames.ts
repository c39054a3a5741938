import type { Block } from "../../block.js";
import type { ContentFrame } from "../../document.js";
import { getCssPath } from "../../html/css-path.js";
import type { Page } from "../../html/page.js";
import { type ChildNode, type Element, getAttribute, getClassAndId, getParent, isElement } from "../../html/tree.js";
import { isWebUrl, stripUserinfo } from "../../url.js";
import { ContentRegion } from "./content-region.js";

const MAX_CANDIDATES = 64;
const MAX_GAP = 40;
/** In CSS pixels. A smaller frame is a button, a banner or a tracker. */
const MIN_HEIGHT = 100;
const MIN_WIDTH = 200;
/** A frame of another origin is usually a widget, unless it is as tall as a document. */
const MIN_FOREIGN_HEIGHT = 500;
/** In a longer page, a tall frame of another origin is most often a form. */
const MAX_INTRODUCTION_CHARACTERS = 5000;
/** With less text than this, a page exists to present its frame. */
const MAX_WRAPPER_CHARACTERS = 600;
/** Frames whose content is not text to read: media, maps, advertisements, social widgets, forms and code runners. */
const WIDGET =
  /youtu|vimeo|video|player|wistia|dailymotion|spotify|soundcloud|podcast|audio|giphy|twitter|facebook|instagram|tiktok|linkedin|pinterest|disqus|doubleclick|syndication|advert|sponsor|banner|captcha|consent|cookie|newsletter|subscri|sign-?(?:up|in)|log-?(?:in|out)|checkout|payment|donat|booking|calendly|(?:type|jot|hs)form|codepen|sandbox|stackblitz|jsfiddle|playground|tagmanager|widget|utm_|tracking|openstreetmap|(?<![a-z])(?:ads?|maps?|forms?|chat|comments?|share|like|poll|quiz|demos?|examples?|preview|charts?|pixel)(?![a-z])/i;
const DOCUMENT =
  /\.(?:pdf|docx?|xlsx?|pptx?)(?:$|[?#&])|\/(?:document|spreadsheets|presentation)\/|viewer|airtable\.com/i;
const NAVIGATION_FRAME = /nav|menu|toc|head|foot|banner|logo|^(?:top|left|bottom)/i;

interface FrameElement extends Omit<ContentFrame, "blockIndex"> {
  element: Element;
}

/** Finds the frames and embedded documents that are part of the content, in document order. */
export function findContentFrames(page: Page, region: ContentRegion): FrameElement[] {
  const { iframe, frame, embed, object } = page.elementIndex.tags;
  const origin = URL.parse(page.url ?? page.canonical ?? "")?.origin;
  const frames = new Map<string, FrameElement>();
  for (const element of [...frame, ...iframe, ...object, ...embed].slice(0, MAX_CANDIDATES)) {
    const html = getAttribute(element, "srcdoc");
    // A `srcdoc` with a script or without text is a live example, or the placeholder of a player.
    if (html && !/<script/i.test(html) && /<(?:p|table|li|h[1-6])[\s>]/i.test(html)) {
      if (isContentFrame(element, new URL("about:srcdoc"), true, region)) frames.set(html, { element, html });
      continue;
    }
    const reference =
      getAttribute(element, "data-src") ?? getAttribute(element, "src") ?? getAttribute(element, "data");
    const url = reference?.trim() ? URL.parse(reference, page.baseUrl) : null;
    if (!url || !isWebUrl(url) || url.href.split("#")[0] === page.url || frames.has(url.href)) continue;
    const isContent =
      element.tagName === "frame"
        ? !NAVIGATION_FRAME.test(getAttribute(element, "name") ?? "")
        : isContentFrame(element, url, url.origin === origin, region);
    if (isContent) frames.set(url.href, { element, url: stripUserinfo(url.href) });
  }
  return [...frames.values()];
}

/** Whether a page that has no text of its own may have some in a frame that can be read in place. */
export function hasSameOriginFrame(page: Page): boolean {
  const frames = findContentFrames(page, new ContentRegion(page.body, []));
  return frames.some(({ url }) => !url || new URL(url).origin === URL.parse(page.url ?? "")?.origin);
}

function isContentFrame(element: Element, url: URL, isSameOrigin: boolean, region: ContentRegion): boolean {
  const isDocument = DOCUMENT.test(url.href);
  const names = `${isSameOrigin ? "" : url.host}${url.pathname} ${url.searchParams.keys().toArray()} ${getClassAndId(element)} ${getAttribute(element, "title") ?? ""}`;
  const isPlayer = /autoplay|encrypted-media/.test(getAttribute(element, "allow") ?? "");
  const isHtml =
    element.tagName === "iframe" || getAttribute(element, "type") === "text/html" || /\.html?$/.test(url.pathname);
  if (!isDocument && (!isHtml || isPlayer || WIDGET.test(names))) return false;
  const [width, height] = [getSize(element, "width"), getSize(element, "height")];
  if ((width ?? MIN_WIDTH) < MIN_WIDTH || (height ?? MIN_HEIGHT) < MIN_HEIGHT || !region.isVisible(element))
    return false;
  const isWrapper = region.characterCount < MAX_WRAPPER_CHARACTERS;
  const isProminent = (height ?? 0) >= MIN_FOREIGN_HEIGHT && region.characterCount < MAX_INTRODUCTION_CHARACTERS;
  if (!isSameOrigin && !isDocument && !isWrapper && !isProminent) return false;
  return region.characterCount === 0 || region.isAdjacent(element, MAX_GAP);
}

/** The declared size in pixels. A relative size is counted as a share of 1,000 pixels. */
function getSize(element: Element, dimension: "width" | "height"): number | undefined {
  const styleValue = new RegExp(String.raw`(?:^|[;\s])(?:min-)?${dimension}\s*:([^;]+)`).exec(
    getAttribute(element, "style") ?? "",
  )?.[1];
  const [, number, unit] =
    /^\s*([\d.]+)(%|v[hw]|r?em)?/.exec(styleValue ?? getAttribute(element, dimension) ?? "") ?? [];
  return number ? Number(number) * (unit ? (unit.endsWith("em") ? 16 : 10) : 1) : undefined;
}

/** Adds to each frame the index in `blocks` at which its content belongs. */
export function locateFrames(frames: readonly FrameElement[], blocks: readonly Block[]): ContentFrame[] {
  if (frames.length === 0) return [];
  const endIndexes = new Map(blocks.map(({ selector }, index) => [selector, index + 1]));
  const findEndIndex = (nodes: readonly ChildNode[]): number | undefined => {
    for (const element of nodes.filter(isElement).reverse()) {
      const [own, inner] = [endIndexes.get(getCssPath(element)), findEndIndex(element.childNodes)];
      if (own ?? inner) return Math.max(own ?? 0, inner ?? 0);
    }
    return undefined;
  };
  const findBlockIndex = (element: Element): number => {
    const parent = getParent(element);
    if (!parent) return 0;
    const parentIndex = blocks.findIndex(({ selector }) => selector === getCssPath(parent));
    const previousSiblings = parent.childNodes.slice(0, parent.childNodes.indexOf(element));
    return findEndIndex(previousSiblings) ?? (parentIndex >= 0 ? parentIndex + 1 : findBlockIndex(parent));
  };
  return frames.map(({ element, ...frame }) => ({ ...frame, blockIndex: findBlockIndex(element) }));
}
