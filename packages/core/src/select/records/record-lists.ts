import { HINT, TAG } from "../element-names.js";
import { EquivalenceClasses } from "../model/equivalence-classes.js";
import type { PageLayout } from "../model/layout.js";
import { containsIndex, type Span } from "../model/sums.js";
import type { Group, Segment } from "../segment-tree.js";
import { combineHash } from "../text-stats.js";
import { allocateArray } from "../typed-arrays.js";
import { parseRecordItem, type RecordItem } from "./record-item.js";

/** Items from one template, which may be spread over several rows or sections. The span covers all of them. */
export interface RecordList extends Span {
  items: RecordItem[];
  /** Grows with the number of distinct items, their fields and the scores of their names. */
  weight: number;
  /** Whether most items have a price. */
  isPriced: boolean;
  /** Whether a segment's text is in most items, as "Add to cart" is. */
  isLabel(part: Segment): boolean;
}

const MIN_ITEMS = 3;
const MAX_ITEM_WORDS = 400;
const NAVIGATION_TAGS = TAG.nav | TAG.footer | TAG.dialog;
const BOILERPLATE_TAGS = TAG.aside | TAG.header;
const BOILERPLATE_HINTS = HINT.nav | HINT.footer | HINT.consent | HINT.comment | HINT.related | HINT.overlay;

/**
 * The lists of repeated records outside the page's boilerplate, by descending weight: the first is the main list. No
 * two overlap. Only lists that start before the segment `maxStart` are considered, and whose groups satisfy
 * `isCandidate`, which lets a caller reject a list before its items are parsed.
 */
export function findRecordLists(
  layout: PageLayout,
  scores: Float32Array,
  maxStart = scores.length,
  isCandidate: (groups: Group[]) => boolean = () => true,
): RecordList[] {
  const lists = [...new RepeatedGroupCollector(layout, scores, maxStart).byTemplate.values()]
    .filter((groups) => groups.length >= MIN_ITEMS && isCandidate(groups))
    .flatMap((groups) => createRecordList(layout, scores, groups) ?? [])
    .sort((a, b) => b.weight - a.weight);
  if (lists.length < 2) return lists;
  // A grid also repeats as rows and as parts of cards. Those have fewer items or fewer fields, and so a lower weight.
  const isCovered = new Uint8Array(scores.length);
  return lists.filter(({ items }) => {
    if (items.some(({ group }) => isCovered.subarray(group.start, group.end).includes(1))) return false;
    for (const { group } of items) isCovered.fill(1, group.start, group.end);
    return true;
  });
}

/** Collects the groups that have a sibling of their kind, partitioned by their kind, their parent's kind and their depth. */
class RepeatedGroupCollector {
  readonly byTemplate = new Map<number, Group[]>();
  private readonly siblingKinds: EquivalenceClasses;

  constructor(
    private readonly layout: PageLayout,
    private readonly scores: Float32Array,
    private readonly maxStart: number,
  ) {
    const { groups, root } = layout;
    const keys = allocateArray(Int32Array, groups.length);
    for (let i = 0; i < groups.length; i++) {
      const { kind, parent } = groups[i] as Group;
      keys[i] = combineHash(kind, parent?.index ?? i);
    }
    this.siblingKinds = new EquivalenceClasses(keys);
    this.visitChildren(root, 0);
  }

  private visitChildren({ children, kind }: Group, depth: number): void {
    const { segments, words, title } = this.layout;
    for (let i = 0; i < children.length; i++) {
      const group = children[i] as Group;
      if (!containsIndex(group, title)) {
        const kindCount = this.siblingKinds.getSize(group.index);
        if (kindCount < MIN_ITEMS && this.isBoilerplate(group)) continue;
        const mayBeRecord = group.children.length > 0 || (segments[group.start] as Segment).href !== "";
        if (kindCount > 1 && mayBeRecord && group.element && words.sumSpan(group) <= MAX_ITEM_WORDS) {
          const key = combineHash(combineHash(group.kind, kind), depth);
          const groups = this.byTemplate.get(key);
          if (groups) groups.push(group);
          else if (group.start < this.maxStart) this.byTemplate.set(key, [group]);
        }
      }
      if (group.children.length > 1) this.visitChildren(group, depth + 1);
    }
  }

  private isBoilerplate(group: Group): boolean {
    const { tags, hints, start, end } = group;
    const { words } = this.layout;
    if (tags & NAVIGATION_TAGS) return true;
    const hasName = tags & BOILERPLATE_TAGS || (tags & TAG.styled && hints & BOILERPLATE_HINTS);
    if (!hasName || words.sumSpan(group) >= 0.5 * words.total) return false;
    // Class names such as `has-dropdown` also occur on wrappers of the content.
    let contentCount = 0;
    for (let i = start; i < end; i++) if ((this.scores[i] as number) > 0.3) contentCount++;
    return contentCount < MIN_ITEMS;
  }
}

function createRecordList(layout: PageLayout, scores: Float32Array, groups: Group[]): RecordList | undefined {
  const { segments } = layout;
  const isLabel = createLabelTest(layout, groups);
  const candidates: RecordItem[] = [];
  for (const group of groups) {
    const item = parseRecordItem(group, segments.slice(group.start, group.end), isLabel);
    if (item) candidates.push(item);
  }
  if (candidates.length < MIN_ITEMS) return undefined;
  // Unrelated elements can share a kind, such as a `<div>` without a class, but not the markup of their names too.
  const typical = Map.groupBy(candidates, hashNameMarkup)
    .values()
    .reduce((largest, items) => (items.length > largest.length ? items : largest), []);
  const distinct = new Map(typical.map((item) => [`${item.name.hash} ${item.href}`, item]));
  if (distinct.size < MIN_ITEMS) return undefined;
  let weight = 0;
  for (const { name, richness } of distinct.values())
    weight += (1 + richness) ** 2 * (0.3 + (scores[name.group.start] as number));

  const signatures = new Set(typical.map(({ group }) => group.signature));
  const parents = new Set(typical.map(({ group }) => group.parent));
  const items = candidates.filter(
    ({ group }) => parents.has(group.parent) && (signatures.has(group.signature) || group.tags & TAG.styled),
  );
  return {
    items,
    weight,
    start: (items[0] as RecordItem).group.start,
    end: (items.at(-1) as RecordItem).group.end,
    isPriced: items.filter(({ prices }) => prices.length > 0).length > 0.5 * items.length,
    isLabel,
  };
}

const hashNameMarkup = ({ name: { group, level } }: RecordItem) =>
  combineHash(combineHash(group.tokens[0] ?? 0, group.tokens[1] ?? 0), level);

function createLabelTest({ texts }: PageLayout, groups: readonly Group[]): (part: Segment) => boolean {
  const maxCount = Math.max(2, 0.6 * groups.length);
  const counts = new Map<number, { groupCount: number; lastGroup: Group }>();
  for (const group of groups) {
    for (let i = group.start; i < group.end; i++) {
      if (texts.getSize(i) <= maxCount) continue;
      const count = counts.getOrInsert(texts.representatives[i] as number, { groupCount: 1, lastGroup: group });
      if (count.lastGroup !== group) count.groupCount++;
      count.lastGroup = group;
    }
  }
  return ({ group }) => (counts.get(texts.representatives[group.start] as number)?.groupCount ?? 0) > maxCount;
}
