import { canScrollDown, scrollPage, scrollToOffset } from "../in-page/scroll.js";
import type { LivePage } from "./live-page.js";

const MAX_SCREENS = 30;
const MAX_SCROLL_ROUNDS = 6;
/** Total for all waits after scrolling. */
const MAX_SCROLLING_MS = 6000;
/** A page that removes more text than this while it scrolls has a virtualized list. */
const MAX_REMOVED_CHARACTERS = 1000;

export interface LazyContent {
  /** The page was still adding content when scrolling stopped. */
  isGrowing: boolean;
  isVirtualized: boolean;
  /** Scrolling added text, and passed over other elements that may load theirs in the same way. */
  hasUnloadedContent: boolean;
  /** The number of scroll rounds that added content. */
  loadCount: number;
}

/** Scrolls to trigger lazy loading, then back to the initial offset. */
export async function loadLazyContent({ scripts, settler, network }: LivePage): Promise<LazyContent> {
  const content = { isGrowing: false, isVirtualized: false, hasUnloadedContent: false, loadCount: 0 };
  const endsAt = performance.now() + MAX_SCROLLING_MS;
  const { incompleteReason } = settler;
  let remainingScreens = MAX_SCREENS;
  let removedCharacterCount = 0;
  let startOffset: number | undefined;
  for (let round = 0; round < MAX_SCROLL_ROUNDS && remainingScreens > 0; round++) {
    const { textVersionCount } = settler;
    settler.discardExpiredRequests();
    const scrolled = await scripts.call(scrollPage, remainingScreens);
    if (!scrolled?.screenCount) break;
    startOffset ??= scrolled.startOffset;
    remainingScreens -= scrolled.screenCount;
    removedCharacterCount += scrolled.removedCharacterCount;
    settler.restartTimeout();
    await settler.waitUntilSettled({ endsAt, assumesContent: true });
    const isLonger = (await scripts.call(canScrollDown)) ?? false;
    const hasNewText = settler.textVersionCount > textVersionCount;
    content.hasUnloadedContent = scrolled.hasSkippedPlaceholder && hasNewText;
    if (isLonger) content.loadCount++;
    const isInterrupted = performance.now() > endsAt && network.hasPendingRequest && content.loadCount > 0;
    content.isGrowing = (isLonger && (hasNewText || round > 0)) || isInterrupted;
    if (!isLonger) break;
  }
  if (startOffset === undefined) return content;
  await scripts.call(scrollToOffset, startOffset);
  content.isVirtualized = removedCharacterCount > MAX_REMOVED_CHARACTERS;
  if (content.isVirtualized) {
    settler.restartTimeout();
    await settler.waitUntilSettled({ endsAt, assumesContent: true });
  }
  settler.incompleteReason ??= incompleteReason;
  return content;
}
