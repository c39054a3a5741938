import type { SegmentLabels } from "../segment-labels.js";
import type { Group } from "../segment-tree.js";
import type { Rule } from "./rule.js";

/** Fewer similar siblings may be the sections of a page, which differ in purpose. */
const MIN_ITEMS = 8;
/** A thread with a smaller share of kept text is dropped, unless it is most of what the page has. */
const MIN_KEPT_SHARE = 0.5;

/** Scores drift along a long thread, so the cutoff alone would keep an arbitrary part of its posts. */
export const threadRule: Rule = {
  id: "whole-thread",
  apply(labels) {
    const { layout } = labels;
    const kept = labels.getKeptWords();
    for (const list of findPartlyKeptLists(labels)) {
      const fields = listFields(labels, list);
      const body = fields.reduce((largest, field) => (field.words > largest.words ? field : largest), EMPTY_FIELD);
      const isThread = body.words >= 0.3 * layout.words.sumSpan(list);
      if (!isThread || body.keptWords === 0 || body.keptWords === body.words) continue;
      const keep = body.keptWords >= MIN_KEPT_SHARE * body.words || kept.sumSpan(list) > 0.5 * kept.total;
      for (const field of fields) {
        // In a kept thread, a field that is mostly dropped, such as the "Reply" link, stays as it is.
        if (keep && field !== body && field.keptWords < 0.5 * field.words) continue;
        for (const i of field.indices) if (!labels.rules[i]) labels.setRange(i, i + 1, keep);
      }
    }
  },
};

function findPartlyKeptLists(labels: SegmentLabels): Group[] {
  const { groups, cards, words } = labels.layout;
  const kept = labels.getKeptWords();
  const lists: Group[] = [];
  for (let i = 0; i < groups.length; i++) {
    const list = groups[i] as Group;
    if (list.children.length < MIN_ITEMS) continue;
    const keptWords = kept.sumSpan(list);
    if (keptWords > 0 && keptWords < words.sumSpan(list) && list.children.some(({ index }) => cards[index] === list))
      lists.push(list);
  }
  return lists;
}

/** The segments of one template in a list's items, such as each post's author or text. */
interface Field {
  indices: number[];
  words: number;
  keptWords: number;
  itemCount: number;
  lastItem: Group | undefined;
}

const EMPTY_FIELD: Field = { indices: [], words: 0, keptWords: 0, itemCount: 0, lastItem: undefined };

/** The fields that at least `MIN_ITEMS` similar items of `list` have. */
function listFields({ layout, kept }: SegmentLabels, list: Group): Field[] {
  const { templates, sizes, cards } = layout;
  const fields = new Map<number, Field>();
  for (const item of list.children) {
    for (let i = item.start; cards[item.index] === list && i < item.end; i++) {
      const template = templates.representatives[i] as number;
      const field = fields.get(template) ?? fields.getOrInsert(template, { ...EMPTY_FIELD, indices: [] });
      field.indices.push(i);
      field.words += sizes[i] as number;
      if (kept[i]) field.keptWords += sizes[i] as number;
      if (field.lastItem !== item) field.itemCount++;
      field.lastItem = item;
    }
  }
  return [...fields.values()].filter(({ itemCount }) => itemCount >= MIN_ITEMS);
}
