import { createLimitError } from "../failure.js";
import { createPageArray, truncateArray } from "../html/arrays.js";
import {
  type ChildNode,
  collapseWhitespace,
  type Element,
  getAttribute,
  getHeadingLevel,
  getText,
  isElement,
  isIndentation,
  isText,
  type TextNode,
} from "../html/tree.js";
import { type ElementNames, getTagEntry, parseElementNames, TAG } from "./element-names.js";
import { isHoverCard, MIN_HOVER_CARD_CHARS } from "./hover-card.js";
import { hasNavigationNames, measureNavigation } from "./navigation.js";
import { combineHash, TextStats } from "./text-stats.js";

const NO_TOKENS: readonly number[] = [];

/** `concat` has a fixed cost that exceeds this loop's for the few tokens of an element. */
function concatTokens(a: readonly number[], b: readonly number[]): readonly number[] {
  if (a.length === 0) return b;
  const tokens = a.slice();
  for (let i = 0; i < b.length; i++) tokens.push(b[i] as number);
  return tokens;
}

/** A run of text between two block boundaries: the unit that is scored. */
export class Segment extends TextStats {
  readonly nodes: ChildNode[] = createPageArray();
  /** The leaf group that contains only this segment. */
  group!: Group;
  /** 1 to 6 inside a heading, else 0. */
  level = 0;
  links = 0;
  /** The target of its first link. */
  href = "";
  images = 0;
  breaks = 0;
  linkChars = 0;
  controlChars = 0;
  boldChars = 0;
  codeChars = 0;
  /** The tokens of the inline elements that contain at most 60% of its text. */
  inlineTokens: readonly number[] = NO_TOKENS;
  /** Inline elements that are not part of the sentence. They still count in its statistics. */
  hoverCards: Element[] | undefined;
  /** Positive if it stands for a whole menu or footer: an estimate of the `words` that were not read. */
  navigationWordCount = 0;
  /** Cached by `isPriceSegment`. */
  hasPrice: boolean | undefined;
  private text: string | undefined;

  /** The text with collapsed whitespace. It is computed on first use, since few segments need it. */
  getText(): string {
    if (this.text === undefined) {
      let text = "";
      for (const node of this.nodes) text += node.nodeName === "br" ? " " : getText(node);
      this.text = collapseWhitespace(text);
    }
    return this.text;
  }
}

/** Consecutive segments with a common ancestor. Nested elements that contain the same segments are one group. */
export class Group {
  parent: Group | undefined;
  /** The outermost of its elements. */
  element: Element | undefined;
  tokens: readonly number[] = NO_TOKENS;
  hints = 0;
  tags = 0;
  signature = 0;
  /** The hash of the tag and first class word of `element`. Unlike `signature`, it ignores modifiers such as `on-sale`. */
  kind = 0;
  /** Its index in `SegmentTree.groups`. */
  index = 0;
  /** Cached by `isDataStructure`. */
  hasOnlyData: boolean | undefined;

  constructor(
    readonly start: number,
    readonly end: number,
    readonly children: readonly Group[],
  ) {
    for (const child of children) child.parent = this;
  }

  addNames(names: ElementNames): void {
    this.tokens = concatTokens(this.tokens, names.tokens);
    this.hints |= names.hints;
    this.tags |= names.tags;
    this.signature = combineHash(this.signature, names.signature);
  }
}

/** A run without text, such as an image or an `<hr>`. */
export class MediaNode {
  /** The nearest enclosing group. */
  group: Group | undefined;
  /** The `HINT` and `TAG` bits of the elements between it and that group. */
  hints = 0;
  tags = 0;

  constructor(
    readonly nodes: ChildNode[],
    /** The index of the segment that follows it. */
    readonly nextSegmentIndex: number,
    /** The number of its `<img>` elements. */
    readonly images: number,
  ) {}
}

export interface SegmentTree {
  segments: Segment[];
  /** Every group in post-order. The last is the root. */
  groups: Group[];
  mediaNodes: MediaNode[];
  /** Whether any segment stands for a menu or footer. */
  hasNavigation: boolean;
}

/** Scoring takes about 2 KB per segment. A table of 20,000 rows and eight columns is within the limit. */
const MAX_SEGMENTS = 200_000;
const NO_GROUPS: readonly Group[] = createPageArray();

/** On a page with less text outside its navigation, such as a site's index, the links may be the content. */
const MIN_REMAINING_WORDS = 150;
/** Bounds how often `measureNavigation` visits a node, which is once for each ancestor that it rejects. */
const MAX_NAVIGATION_DEPTH = 4;

export interface SegmentOptions {
  /** Splits menus and footers like other text, for a caller that reads it. Otherwise each is one segment. */
  splitsNavigation?: boolean;
}

/** Splits `body` into segments and groups in one traversal. */
export function buildSegmentTree(body: Element, { splitsNavigation }: SegmentOptions = {}): SegmentTree {
  const tree = new Segmenter(body, splitsNavigation ? 0 : MAX_NAVIGATION_DEPTH);
  return tree.hasNavigation && tree.wordCount < MIN_REMAINING_WORDS ? new Segmenter(body, 0) : tree;
}

/** Replaces each menu or footer with its own segments, for callers that match selectors. `index` is in `segments`. */
export const expandNavigation = (segments: readonly Segment[]): { segment: Segment; index: number }[] =>
  segments.flatMap((outer, index) =>
    (outer.navigationWordCount > 0 ? new Segmenter(outer.nodes[0] as Element, 0).segments : [outer]).map((segment) => ({
      segment,
      index,
    })),
  );

class Segmenter implements SegmentTree {
  readonly segments = createPageArray<Segment>();
  readonly groups = createPageArray<Group>();
  readonly mediaNodes = createPageArray<MediaNode>();
  hasNavigation = false;
  wordCount = 0;
  /** Groups that have no parent yet. */
  private readonly pendingGroups = createPageArray<Group>();
  /** Media nodes that have no group yet. */
  private readonly pendingMedia = createPageArray<MediaNode>();
  private run = new Segment();
  private readonly inlines = createPageArray<{ names: ElementNames; chars: number }>();
  /** Whether the run has an element, and not only text nodes. */
  private hasElement = false;
  private boundaryCount = 0;
  private level = 0;
  private href: string | undefined;
  private controls = 0;
  private inCode = false;
  /** The run's length at its last `<br>`. */
  private lastBreakOffset = -1;

  /** @param navigationDepth How many more nested elements may be tested with `measureNavigation`. */
  constructor(
    root: Element,
    private navigationDepth: number,
  ) {
    this.visitElement(root);
    this.endSegment();
  }

  private visitElement(element: Element): void {
    const { tagName: tag, childNodes } = element;
    const entry = getTagEntry(tag);
    const isBlock = entry.isBlock && !this.inCode;
    if (isBlock) this.endSegment();
    const { boundaryCount, level, href, controls, inCode, navigationDepth, run } = this;
    const firstGroup = this.pendingGroups.length;
    const firstMedia = this.pendingMedia.length;
    const firstNode = run.nodes.length;
    const firstChar = run.chars;
    // The names of an inline element apply only to its text, so they are parsed once it has some, unless it has a role.
    const hasEarlyNames = isBlock
      ? childNodes.length > 0 || tag === "hr"
      : getAttribute(element, "role") !== undefined && childNodes.length > 0;
    let names = hasEarlyNames ? parseElementNames(element, entry) : entry.plain;

    if (names.tags & TAG.heading) this.level = getHeadingLevel(tag) || 2;
    if (names.tags & TAG.control) this.controls++;
    if (tag === "pre") this.inCode = true;
    else if (tag === "img") run.images++;
    else if (tag === "a") {
      this.href = getAttribute(element, "href") ?? href;
      run.links++;
    }
    if (names.tags & (TAG.main | TAG.article)) this.navigationDepth = 0;
    const mayBeNavigation = this.navigationDepth > 0 && isBlock && tag !== "body" && hasNavigationNames(names);
    if (mayBeNavigation) this.navigationDepth--;
    const navigationWordCount = mayBeNavigation ? measureNavigation(element, names) : 0;
    if (navigationWordCount > 0) this.addNavigation(element, navigationWordCount);
    else {
      for (let i = 0; i < childNodes.length; i++) {
        const child = childNodes[i] as ChildNode;
        if (isElement(child)) this.visitElement(child);
        else if (isText(child)) this.addText(child);
      }
    }

    const isSplit = this.boundaryCount !== boundaryCount;
    if (!hasEarlyNames && (isSplit || run.chars > firstChar)) names = parseElementNames(element, entry);
    if (isBlock && tag === "hr") this.addElement(element);
    if (isBlock || isSplit) {
      this.endSegment();
      const group = this.closeGroup(element, names, firstGroup);
      if (this.pendingMedia.length > firstMedia) this.assignMedia(firstMedia, names, group);
    } else {
      truncateArray(run.nodes, firstNode);
      this.addElement(element);
      const chars = run.chars - firstChar;
      this.addInline(tag, names, chars);
      if (chars >= MIN_HOVER_CARD_CHARS && firstChar > 0 && !inCode && isHoverCard(element)) {
        run.hoverCards ??= [];
        run.hoverCards.push(element);
      }
    }
    this.level = level;
    this.href = href;
    this.controls = controls;
    this.inCode = inCode;
    this.navigationDepth = navigationDepth;
  }

  private endSegment(): void {
    const { run, segments } = this;
    this.boundaryCount++;
    if (run.nodes.length === 0) return;
    if (run.chars > 0) {
      run.level = run.navigationWordCount > 0 ? 0 : this.level;
      this.wordCount += run.words.length;
      run.group = this.addGroup(new Group(segments.length, segments.length + 1, NO_GROUPS));
      for (const { names, chars } of this.inlines) {
        if (chars > run.chars * 0.6) run.group.addNames(names);
        else if (run.inlineTokens.length < 16) run.inlineTokens = concatTokens(run.inlineTokens, names.tokens);
      }
      if (segments.push(run) > MAX_SEGMENTS)
        throw createLimitError("segments", MAX_SEGMENTS, "separate pieces of text");
    } else if (this.hasElement) {
      const mediaNode = new MediaNode(run.nodes, segments.length, run.images);
      this.mediaNodes.push(mediaNode);
      this.pendingMedia.push(mediaNode);
    } else {
      truncateArray(run.nodes, 0);
      return;
    }
    this.run = new Segment();
    this.hasElement = false;
    truncateArray(this.inlines, 0);
    this.lastBreakOffset = -1;
  }

  private addElement(element: Element): void {
    this.run.nodes.push(element);
    this.hasElement = true;
  }

  private addNavigation(element: Element, wordCount: number): void {
    const { run } = this;
    this.addElement(element);
    run.chars = run.linkChars = 1;
    run.navigationWordCount = wordCount;
    this.hasNavigation = true;
  }

  private addText(node: TextNode): void {
    const { run } = this;
    const before = run.chars;
    run.nodes.push(node);
    if (isIndentation(node)) return;
    run.add(node.value);
    const chars = run.chars - before;
    if (chars === 0) return;
    if (this.controls > 0) run.controlChars += chars;
    if (this.href !== undefined) {
      run.linkChars += chars;
      run.href ||= this.href;
    }
  }

  private addInline(tag: string, names: ElementNames, chars: number): void {
    const { run } = this;
    if (this.inCode) return;
    if (tag === "br") {
      run.breaks++;
      // Older pages end a paragraph with two consecutive `<br>` elements.
      if (this.lastBreakOffset === run.chars && run.chars > 0) this.endSegment();
      else this.lastBreakOffset = run.chars;
    } else if (chars > 0) {
      this.inlines.push({ names, chars });
      if (tag === "b" || tag === "strong") run.boldChars += chars;
      else if (tag === "code") run.codeChars += chars;
    }
  }

  private closeGroup(element: Element, names: ElementNames, firstGroup: number): Group | undefined {
    const first = this.pendingGroups[firstGroup];
    if (!first) return undefined;
    const isOnlyChild = this.pendingGroups.length === firstGroup + 1;
    const group = isOnlyChild
      ? first
      : this.addGroup(new Group(first.start, this.segments.length, this.pendingGroups.splice(firstGroup)));
    group.element = element;
    group.kind = combineHash(names.tokens[0] as number, names.tags & TAG.styled ? (names.tokens[1] ?? 0) : 0);
    group.addNames(names);
    return group;
  }

  private assignMedia(first: number, names: ElementNames, group: Group | undefined): void {
    for (const mediaNode of group ? this.pendingMedia.splice(first) : this.pendingMedia.slice(first)) {
      mediaNode.group = group;
      if (group) continue;
      mediaNode.hints |= names.hints;
      mediaNode.tags |= names.tags;
    }
  }

  private addGroup(group: Group): Group {
    group.index = this.groups.push(group) - 1;
    this.pendingGroups.push(group);
    return group;
  }
}
