import type { BackendRequest, FetchedDocument } from "@occam/core/backend";
import { activatePager, listPagers } from "../in-page/pagers.js";
import { scrollPage } from "../in-page/scroll.js";
import { visitTabs } from "../in-page/tabs.js";
import type { LazyContent } from "../render/lazy-content.js";
import type { LivePage } from "../render/live-page.js";
import { mergeSnapshots } from "./merge-snapshots.js";
import { RequestGuard } from "./request-guard.js";
import { parseSnapshotTokens, type SnapshotNode } from "./snapshot-tree.js";

const MAX_TABS = 24;
const MAX_TABS_MS = 10_000;
/** A virtualized list has no pages, so this many screens count as one. */
const SCREENS_PER_PAGE = 10;
/** The first wait after a click ignores later timers, most of which belong to analytics. */
const QUICK_IDLE_MS = 1000;
/** After a failed request, less new text than this is taken for an error message. */
const MAX_ERROR_LENGTH = 200;

type PartialEntry = NonNullable<FetchedDocument["partial"]>[number];
type StepOutcome = "added" | "unchanged" | "failed" | "navigated" | "too_large" | "timed_out";

/** Activates a page's tabs and pagers, and merges the content that each displays into one document. */
export class PageCollector {
  readonly partial: PartialEntry[] = [];
  pageCount = 1;
  /** Set from the first click on. The request handler must apply it. */
  guard?: RequestGuard;
  #tree?: SnapshotNode;
  #hasAdded = false;
  readonly #limit: number;

  constructor(
    private readonly page: LivePage,
    private readonly request: BackendRequest,
    private readonly pageUrl: string,
  ) {
    this.#limit = request.paginationLimit ?? 1;
  }

  /** Undefined if no step added content. */
  get html(): string | undefined {
    return this.#hasAdded ? this.#tree?.html : undefined;
  }

  /** Continues an infinite scroll, or reads a virtualized list screen by screen. */
  async followScroll({ isGrowing, isVirtualized, loadCount }: LazyContent): Promise<void> {
    if (!isGrowing && !isVirtualized) return;
    const maxScreens = isVirtualized ? 1 : 100;
    const stepsPerPage = isVirtualized ? SCREENS_PER_PAGE : 1;
    const firstPageCount = isVirtualized ? 1 : 1 + loadCount;
    for (let stepCount = 0; this.#limit > 1;) {
      this.pageCount = Math.min(this.#limit, firstPageCount + Math.ceil(stepCount++ / stepsPerPage));
      if (firstPageCount + Math.ceil(stepCount / stepsPerPage) > this.#limit || !this.page.settler.hasTimeLeft) break;
      let screenCount = 0;
      const outcome = await this.#runStep(true, async () => {
        screenCount = (await this.page.scripts.call(scrollPage, maxScreens))?.screenCount ?? 0;
      });
      if (outcome === "failed") return void this.partial.push({ reason: "unreadable_page" });
      if (outcome !== "added" && outcome !== "unchanged") break;
      if (outcome === "unchanged" && screenCount === 0) return;
    }
    this.partial.push({ reason: "load_more" });
  }

  /** Clicks each pager until it is disabled or adds nothing, within `paginationLimit` pages in total. */
  async followPagers(): Promise<void> {
    const { scripts, settler } = this.page;
    const exhaustedIndexes = new Set<number>();
    // The kind of the pager that the last step activated, if that step added content.
    let activeKind: PartialEntry["reason"] | undefined;
    while (this.#limit > 1) {
      const pagers = (await scripts.call(listPagers)) ?? [];
      const index = pagers.findIndex(({ isEnabled }, i) => isEnabled && !exhaustedIndexes.has(i));
      const pager = pagers[index];
      if (!pager) {
        if (!activeKind) return;
        // A control may be disabled until a timer fires.
        if ((await this.#runStep(true, async () => {})) === "timed_out")
          return void this.partial.push({ reason: activeKind });
        activeKind = undefined;
        continue;
      }
      const canContinue = this.pageCount < this.#limit && settler.hasTimeLeft;
      const outcome = canContinue && (await this.#runStep(pager.isExplicit, () => scripts.call(activatePager, index)));
      activeKind = outcome === "added" ? pager.kind : undefined;
      if (outcome === "added") this.pageCount++;
      else if (outcome === "unchanged") exhaustedIndexes.add(index);
      else {
        const url = outcome === "navigated" ? this.guard?.navigationUrl : undefined;
        return void this.partial.push({
          reason: outcome === "failed" ? "unreadable_page" : pager.kind,
          ...(url && { url }),
        });
      }
    }
  }

  /** Opens each tab whose panel has not been loaded. */
  async openTabs(): Promise<void> {
    const { scripts, settler } = this.page;
    const endsAt = performance.now() + MAX_TABS_MS;
    const visitedKeys = new Set<string>();
    let isComplete = true;
    for (let clickCount = 0; ; clickCount++) {
      const tabs = (await scripts.call(visitTabs, undefined)) ?? [];
      for (const { key, isLoaded } of tabs) if (isLoaded) visitedKeys.add(key);
      const unloadedTabs = tabs.filter(({ key }) => !visitedKeys.has(key));
      const key = unloadedTabs.find(({ isSafe }) => isSafe)?.key;
      if (key === undefined || clickCount === MAX_TABS || performance.now() > endsAt || !settler.hasTimeLeft) {
        isComplete &&= key === undefined;
        break;
      }
      visitedKeys.add(key);
      const outcome = await this.#runStep(false, () => scripts.call(visitTabs, key), true);
      // The tabs are links to other pages.
      if (outcome === "navigated") break;
      isComplete &&= outcome === "added" || outcome === "unchanged";
    }
    if (!isComplete) this.partial.push({ reason: "unloaded_content" });
  }

  /** Runs `interact`, waits for its effects, and merges the page into the tree if it has new content. */
  async #runStep(allowsPost: boolean, interact: () => Promise<unknown>, mustKeepPath = false): Promise<StepOutcome> {
    const { settler, network, tab } = this.page;
    this.#tree ??= (await this.#takeSnapshot())?.tree;
    const tree = this.#tree;
    if (!tree) return "too_large";
    const guard = new RequestGuard(this.request, this.pageUrl, tab.mainFrameId, allowsPost);
    this.guard = guard;
    const getFailedOrigins = () => network.failedOrigins.union(guard.rejectedOrigins);
    settler.beginInteraction();
    await interact();
    settler.restartTimeout();
    for (const maxIdleMs of [QUICK_IDLE_MS, Infinity]) {
      await settler.waitUntilSettled({ maxIdleMs, assumesContent: true });
      const snapshot = await this.#takeSnapshot();
      if (!snapshot) return "too_large";
      if (guard.navigationUrl || (mustKeepPath && getRoute(snapshot.url) !== getRoute(this.pageUrl)))
        return "navigated";
      const merged = mergeSnapshots(tree, snapshot.tree);
      if (Buffer.byteLength(merged.html) > this.request.maxBytes) return "too_large";
      const addedLength = merged.visibleText.length - tree.visibleText.length;
      const hasFailed = getFailedOrigins().has(new URL(this.pageUrl).origin);
      if (hasFailed && addedLength < MAX_ERROR_LENGTH) return "failed";
      const hasNewImages =
        addedLength === 0 && snapshot.tree.images !== tree.images && merged.html.length > tree.html.length;
      if ((addedLength > 0 || hasNewImages) && (maxIdleMs === Infinity || !settler.isLoading)) {
        this.#tree = merged;
        this.#hasAdded = true;
        return "added";
      }
    }
    // A wait that the deadline ended does not show that the control has no more to add.
    if (!settler.hasTimeLeft) return "timed_out";
    return getFailedOrigins().size > 0 || network.hasPendingRequest ? "failed" : "unchanged";
  }

  async #takeSnapshot(): Promise<{ url: string; tree: SnapshotNode } | undefined> {
    const snapshot = await this.page.scripts.takeSnapshot({ asTokens: true, omitsPagers: this.#limit > 1 });
    return snapshot?.html === undefined ? undefined : { url: snapshot.url, tree: parseSnapshotTokens(snapshot.html) };
  }
}

/** The path and the hash route. A tab may record itself in the query or in an anchor. */
function getRoute(url: string): string {
  const { pathname, hash } = new URL(url);
  return pathname + (/^#!?\/[^?]*/.exec(hash)?.[0] ?? "");
}
