import type { Page } from "../page.js";
import {
  BLOCK_TAGS,
  type ChildNode,
  collapseWhitespace,
  type Element,
  findElement,
  getAttribute,
  getHeadingLevel,
  getParent,
  getText,
  isElement,
  isText,
} from "../tree.js";
import { readHints, UNRELATED_NAMES } from "./hints.js";
import { toMatchKey } from "./site-name.js";

/** A text node that may be part of a byline. */
export class TextRun {
  previous: TextRun | undefined;
  next: TextRun | undefined;
  /** The number of runs from the headline: positive after it, negative before it, and 0 elsewhere on the page. */
  position = 0;
  /** Whether a paragraph of prose is between it and the headline. */
  isPastProse = false;
  /** Whether it is a short text with a year, an age or a reading time. */
  readonly isDateLike: boolean;

  constructor(
    /** At most `MAX_RUN_LENGTH` characters. */
    readonly text: string,
    readonly parent: Element,
    readonly block: Element,
  ) {
    this.isDateLike = text.length < 70 && DATE_LIKE.test(text);
  }
}

export const MAX_RUN_LENGTH = 200;
/** How many runs before and after the headline are read to check a declared value, and to find one. */
export const NARROW_WINDOW = { before: 4, after: 10 };
export const WIDE_WINDOW = { before: 8, after: 36 };
const RUNS_PER_MARKED_ELEMENT = 6;
const MAX_MARKED_ELEMENTS = 5;
/** How many ancestors count as a run's own markup. */
const OWN_DEPTH = 2;
const SKIPPED_TAGS = new Set(["nav", "figcaption", "blockquote", "select", "label", "pre", "svg"]);
/** A long list or table is a menu or data. */
const LIST_TAGS = new Set(["ul", "ol", "tbody"]);
const DATE_LIKE = /(?:19|20)\d\d(?!\d)|\d\.\d\d\.\d\d| ago$|^(?:Last )?Updated|\d ?min/;
const MARKED_CLASS =
  /[aA]uth?or|[bB]yline|(?<!up)date|Date|publish|posted|(?:post|entry)[-_]?(?:meta|info|footer)|user-?(?:name|details)/;
const LEADING_LABEL =
  /^\s*(?:(?:last|page|zuletzt) )?(?:updated|modified|published|posted|written by|by |auth?or|von |text:|stand:|veröffentlicht|aktualisiert|erschienen|erstellt|publié|mis à jour)/i;

/** The text in which a page names its author and date. Each part is read on first use. */
export class Byline {
  /** The alternative texts of the images beside the runs, among which is often the author's portrait. */
  readonly imageTexts: string[] = [];
  private readonly headline: Element | undefined;
  /** A class on an ancestor of the headline describes the layout, not the text. */
  private readonly headlineAncestors = new Set<Element>();
  private readonly hintsByElement = new Map<Element, number>();
  private nearParents = new Set<Element>();
  private readonly runsByWindow = new Map<typeof WIDE_WINDOW, TextRun[]>();
  private distantRuns: TextRun[] | undefined;

  constructor(
    private readonly page: Page,
    title: string,
  ) {
    this.headline = findHeadline(page, toMatchKey(title));
    for (let node = this.headline; node; node = getParent(node)) this.headlineAncestors.add(node);
  }

  /** The runs around the headline, in document order. */
  listHeadlineRuns(window: typeof WIDE_WINDOW): TextRun[] {
    const cached = this.runsByWindow.get(window);
    if (cached) return cached;
    const { headline, page } = this;
    const before = headline ? this.collectSiblings(headline, -1, [], window.before) : [];
    const after: TextRun[] = [];
    if (headline && getHeadingLevel(headline.tagName) > 0) this.collectSiblings(headline, 1, after, window.after);
    else this.collectRuns(headline ?? page.body, after, window.after);
    setPositions(before, -1);
    setPositions(after, 1);
    const runs = connectRuns(before.reverse()).concat(connectRuns(after));
    this.runsByWindow.set(window, runs);
    return runs;
  }

  /** The runs elsewhere that a class or a label marks as a byline, such as an author's box under the article. */
  listDistantRuns(): TextRun[] {
    if (this.distantRuns) return this.distantRuns;
    this.nearParents = new Set(this.listHeadlineRuns(WIDE_WINDOW).map(({ parent }) => parent));
    const elements: Element[] = [];
    this.findMarkedElements(this.page.body, elements);
    this.distantRuns = elements.flatMap((element) =>
      connectRuns(this.collectRuns(element, [], RUNS_PER_MARKED_ELEMENT)),
    );
    return this.distantRuns;
  }

  /** The hints of the run's nearest ancestors. */
  getOwnHints(run: TextRun): number {
    return this.combineHints(run.parent, OWN_DEPTH);
  }

  /** The hints of all the run's ancestors. */
  getAllHints(run: TextRun): number {
    return this.combineHints(run.parent, Number.POSITIVE_INFINITY);
  }

  private combineHints(start: Element, maxDepth: number): number {
    let combined = 0;
    let element: Element | undefined = start;
    for (let depth = 0; element && depth < maxDepth && !this.isWrapper(element); depth++) {
      combined |= this.hintsByElement.getOrInsertComputed(element, readHints);
      element = getParent(element);
    }
    return combined;
  }

  private isWrapper(element: Element): boolean {
    return element === this.page.body || this.headlineAncestors.has(element);
  }

  private findMarkedElements(parent: Element, elements: Element[]): void {
    for (const node of parent.childNodes) {
      if (elements.length >= MAX_MARKED_ELEMENTS) return;
      if (!isElement(node)) continue;
      const first = node.childNodes[0];
      if (!first || SKIPPED_TAGS.has(node.tagName) || (LIST_TAGS.has(node.tagName) && node.childNodes.length > 12))
        continue;
      const className = getAttribute(node, "class") ?? "";
      const isMarked =
        node.tagName === "time" ||
        MARKED_CLASS.test(className) ||
        (isText(first) && first.value.length < 100 && LEADING_LABEL.test(first.value));
      if (isMarked && node.childNodes.length < 20 && !this.headlineAncestors.has(node)) {
        const isNear = this.nearParents.has(node) || findElement(node, (element) => this.nearParents.has(element));
        if (!isNear && !this.isUnrelated(node)) elements.push(node);
      } else if (
        node.tagName !== "a" &&
        (node.tagName !== "p" || !isText(first) || first.value.length < 40) &&
        (node.childNodes.length > 1 || isElement(first))
      ) {
        this.findMarkedElements(node, elements);
      }
    }
  }

  private isUnrelated(start: Element): boolean {
    for (let element: Element | undefined = start; element && !this.isWrapper(element); element = getParent(element)) {
      if (UNRELATED_NAMES.test(getAttribute(element, "class") ?? "")) return true;
    }
    return false;
  }

  /** Collects the text of `element` and of what follows it. */
  private collectRuns(element: Element, runs: TextRun[], maxCount: number): TextRun[] {
    this.collectNode(element, element, findBlock(element), 1, runs, maxCount);
    return this.collectSiblings(element, 1, runs, maxCount);
  }

  /** Collects the text after `start` if `step` is 1, and the text before it, nearest first, if `step` is -1. */
  private collectSiblings(start: Element, step: number, runs: TextRun[], maxCount: number): TextRun[] {
    for (let node = start; node !== this.page.body && runs.length < maxCount;) {
      const parent = getParent(node);
      if (!parent) break;
      const { childNodes } = parent;
      const block = findBlock(parent);
      for (let i = childNodes.indexOf(node) + step; i >= 0 && i < childNodes.length; i += step) {
        if (runs.length >= maxCount) break;
        this.collectNode(childNodes[i] as ChildNode, parent, block, step, runs, maxCount);
      }
      node = parent;
    }
    return runs;
  }

  private collectNode(
    node: ChildNode,
    parent: Element,
    block: Element,
    step: number,
    runs: TextRun[],
    maxCount: number,
  ): void {
    if (isText(node)) {
      const text = node.value.trim();
      if (text.length > MAX_RUN_LENGTH) runs.push(new TextRun(text.slice(0, MAX_RUN_LENGTH), parent, block));
      else if (text) runs.push(new TextRun(collapseWhitespace(text), parent, block));
      return;
    }
    if (!isElement(node) || SKIPPED_TAGS.has(node.tagName)) return;
    const { tagName, childNodes } = node;
    const { length } = childNodes;
    if (tagName === "img") this.imageTexts.push(getAttribute(node, "alt") ?? "");
    // A script fills in the text from `datetime`.
    if (tagName === "time" && length === 0) runs.push(new TextRun("", node, block));
    const innerBlock = BLOCK_TAGS.has(tagName) ? node : block;
    for (let i = 0; i < length && runs.length < maxCount; i++) {
      this.collectNode(childNodes[step > 0 ? i : length - 1 - i] as ChildNode, node, innerBlock, step, runs, maxCount);
    }
  }
}

function findBlock(element: Element): Element {
  const parent = getParent(element);
  return !parent || BLOCK_TAGS.has(element.tagName) ? element : findBlock(parent);
}

function setPositions(runs: readonly TextRun[], step: number): void {
  let position = 0;
  let proseCount = 0;
  for (const run of runs) {
    position += step;
    run.position = position;
    // The first paragraph may be the standfirst, which precedes the byline.
    run.isPastProse = proseCount > 1;
    if (run.text.length > 120) proseCount++;
  }
}

function connectRuns(runs: TextRun[]): TextRun[] {
  let previous: TextRun | undefined;
  for (const run of runs) {
    run.previous = previous;
    if (previous) previous.next = run;
    previous = run;
  }
  return runs;
}

/** The `<h1>`s that repair has left in the page. */
export function listMainHeadings({ elementIndex, body }: Page): Element[] {
  const isAttached = (node: Element): boolean => {
    const parent = getParent(node);
    return node === body || (parent?.childNodes.includes(node) === true && isAttached(parent));
  };
  return elementIndex.tags.h1.slice(0, 6).filter(isAttached);
}

/** The heading that has the title, or else the first `<h1>`, or else the first long paragraph. */
function findHeadline(page: Page, titleKey: string): Element | undefined {
  const hasTitle = (heading: Element) => toMatchKey(getText(heading)).includes(titleKey);
  const mainHeadings = listMainHeadings(page);
  return (
    mainHeadings.find(hasTitle) ??
    findElement(page.body, (element) => getHeadingLevel(element.tagName) > 1 && hasTitle(element)) ??
    mainHeadings.findLast((heading, index) => index < 2 && getText(heading).trim()) ??
    findElement(page.body, (element) => element.tagName === "p" && getText(element).length > MAX_RUN_LENGTH)
  );
}

/** The features that say where a run is. */
export function describePosition({ position, isPastProse }: TextRun): string {
  if (position === 0) return "distant";
  if (position < 0) return position >= -4 ? "justBeforeHeadline" : "beforeHeadline";
  if (isPastProse) return "pastProse";
  return position <= 4 ? "justAfterHeadline" : position <= 12 ? "afterHeadline" : "wellAfterHeadline";
}
