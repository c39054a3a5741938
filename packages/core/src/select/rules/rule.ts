import { createPageArray } from "../../html/arrays.js";
import { HINT, TAG } from "../element-names.js";
import type { PageLayout } from "../model/layout.js";
import type { SegmentLabels } from "../segment-labels.js";
import type { Group } from "../segment-tree.js";

export interface Rule {
  /** Shown by `occam inspect` beside each segment that the rule overrode. */
  id: string;
  apply(labels: SegmentLabels): void;
}

/**
 * The groups that have one of `tags`, or one of `hints` in their names or keywords. Most rules concern few groups, and
 * sharing this loop spares V8 from optimizing each rule.
 */
export function findGroups({ groups, keywordHints }: PageLayout, hints: number, tags = 0): Group[] {
  const matches = createPageArray<Group>();
  for (let i = 0; i < groups.length; i++) {
    const group = groups[i] as Group;
    if ((group.hints | (keywordHints[i] as number)) & hints || group.tags & tags) matches.push(group);
  }
  return matches;
}

const NOISE_HINTS =
  HINT.nav |
  HINT.footer |
  HINT.sidebar |
  HINT.comment |
  HINT.related |
  HINT.share |
  HINT.advert |
  HINT.consent |
  HINT.overlay |
  HINT.unseen |
  HINT.byline |
  HINT.tags |
  HINT.signup |
  HINT.filter |
  HINT.contents |
  HINT.signature;
const NOISE_TAGS = TAG.nav | TAG.footer | TAG.aside | TAG.form | TAG.dialog;

const NOISE_KEYWORDS =
  HINT.related | HINT.share | HINT.advert | HINT.signup | HINT.contents | HINT.tags | HINT.byline | HINT.footer;

/**
 * Whether a group's names or keywords mark it as boilerplate. Exempts callouts, which are often an `<aside>`, and the
 * `<footer>` of a quotation.
 */
export function isNamedNoise({ keywordHints }: PageLayout, group: Group): boolean {
  const { hints, tags, index, parent } = group;
  if (hints & HINT.note && !(hints & HINT.consent)) return false;
  if (tags & TAG.pre || (parent?.tags ?? 0) & TAG.quote) return false;
  return hasNoisyNames(group) || ((keywordHints[index] as number) & NOISE_KEYWORDS) !== 0;
}

/** Hints count only on an element with a class. An id alone is usually a heading's slug, which describes the topic. */
export const hasNoisyNames = ({ hints, tags }: Pick<Group, "hints" | "tags">): boolean =>
  (tags & NOISE_TAGS) !== 0 || ((tags & TAG.styled) !== 0 && (hints & NOISE_HINTS) !== 0);
