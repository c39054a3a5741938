import type { DomElement, DomWindow, PageHelpers, ScrollDistance } from "./dom.js";

declare const window: DomWindow;

export interface ScrollResult {
  startOffset: number;
  screenCount: number;
  /** Characters removed from the DOM while scrolling, which indicates a virtualized list. */
  removedCharacterCount: number;
  /** The last step passed over elements that a script may fill. */
  hasSkippedPlaceholder: boolean;
}

/** Single-page applications often scroll an inner panel instead of the document. */
export function findScroller(): DomElement | undefined {
  const { document } = window;
  const hasOverflow = (element: DomElement) => element.scrollHeight - element.clientHeight > 1;
  if (document.scrollingElement && hasOverflow(document.scrollingElement)) return document.scrollingElement;
  return [...document.querySelectorAll("body, body *")]
    .filter((element) => element.clientHeight > window.innerHeight / 4 && hasOverflow(element))
    .filter((element) => /auto|scroll/.test(window.getComputedStyle(element).overflowY))
    .sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0];
}

/** The default distance is one screen. An element without overflow is scrolled into view instead. */
export function scrollElement(element: DomElement, { direction = "down", pixels }: ScrollDistance): void {
  const { scrollTop, scrollHeight, clientHeight } = element;
  if (scrollHeight - clientHeight <= 1) {
    element.scrollIntoView({ block: "center", behavior: "instant" });
    return;
  }
  const distance = pixels ?? clientHeight;
  const top = { down: scrollTop + distance, up: scrollTop - distance, bottom: scrollHeight }[direction] ?? 0;
  element.scrollTo({ top, behavior: "instant" });
}

export async function scrollDocument(helpers: PageHelpers, distance: ScrollDistance): Promise<void> {
  const scroller = helpers.findScroller();
  if (scroller) helpers.scrollElement(scroller, distance);
  await helpers.waitForFrame();
}

/** IntersectionObserver callbacks run after the animation frame. */
export function waitForFrame(): Promise<unknown> {
  return new Promise((resolve) => window.requestAnimationFrame(() => window.setTimeout(resolve)));
}

export async function scrollToOffset({ findScroller, waitForFrame }: PageHelpers, top: number): Promise<void> {
  findScroller()?.scrollTo({ top, behavior: "instant" });
  await waitForFrame();
}

export function canScrollDown({ findScroller }: PageHelpers): boolean {
  const scroller = findScroller();
  return !!scroller && scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop > 1;
}

/**
 * Scrolls down one screen per animation frame. If `maxScreens` is above 1, the last step goes to the end, and stops only
 * at screens that have a nearly empty container.
 */
export async function scrollPage(
  { findScroller, waitForFrame }: PageHelpers,
  maxScreens: number,
): Promise<ScrollResult> {
  const MAX_CHECKED_TEXTS = 2000;
  const MAX_PLACEHOLDER_STOPS = 120;
  const MAX_PLACEHOLDER_LENGTH = 40;
  const scroller = findScroller();
  const result = {
    startOffset: scroller?.scrollTop ?? 0,
    screenCount: 0,
    removedCharacterCount: 0,
    hasSkippedPlaceholder: false,
  };
  if (!scroller) return result;
  const removedTexts: string[] = [];
  const observer = new window.MutationObserver((records) => {
    for (const { removedNodes, oldValue } of records) {
      // A list may recycle its rows and replace only their text.
      if (oldValue) removedTexts.push(oldValue);
      for (const node of removedNodes as Iterable<Partial<DomElement>>) {
        const hasCode = /^(script|style)$/.test(node.localName ?? "") || node.querySelector?.("script, style");
        if (!node.isConnected && !hasCode) removedTexts.push(node.textContent ?? "");
      }
    }
  });
  observer.observe(scroller, { childList: true, subtree: true, characterDataOldValue: true });
  while (result.screenCount < maxScreens && scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop > 1) {
    const isJump = ++result.screenCount === maxScreens && maxScreens > 1;
    let stopCount = 0;
    for (const element of isJump && window.document.querySelector("script") ? scroller.querySelectorAll("*") : []) {
      const { localName } = element;
      if (!/^(?:div|section|article|aside|ul|ol|tbody|p|iframe)$|-/.test(localName)) continue;
      const maxLength = localName === "p" ? 0 : MAX_PLACEHOLDER_LENGTH;
      if ((element.textContent ?? "").trim().length > maxLength) continue;
      if (element.getBoundingClientRect().top < scroller.clientHeight) continue;
      result.hasSkippedPlaceholder = ++stopCount > MAX_PLACEHOLDER_STOPS;
      if (result.hasSkippedPlaceholder) break;
      element.scrollIntoView({ block: "start", behavior: "instant" });
      await waitForFrame();
    }
    scroller.scrollTo({
      top: isJump ? scroller.scrollHeight : scroller.scrollTop + scroller.clientHeight,
      behavior: "instant",
    });
    await waitForFrame();
  }
  observer.disconnect();
  // Text that was only rendered again is still in the page.
  const pageText = removedTexts.length > 0 ? (scroller.textContent ?? "") : "";
  for (const text of new Set(removedTexts).values().take(MAX_CHECKED_TEXTS))
    if (!pageText.includes(text)) result.removedCharacterCount += text.trim().length;
  return result;
}
