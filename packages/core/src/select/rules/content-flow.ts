import { createPageArray } from "../../html/arrays.js";
import { HINT, TAG } from "../element-names.js";
import type { PageLayout } from "../model/layout.js";
import type { PrefixSums } from "../model/sums.js";
import type { Group } from "../segment-tree.js";
import { isNamedNoise } from "./rule.js";

/** The kept text that encloses a group. */
export interface ContentFlow {
  /** The group's nearest ancestor that is mostly kept. */
  body: Group;
  /** No element between the group and `body` has a class. */
  isUnstyled: boolean;
  /** The flow that encloses `body`. */
  outer: ContentFlow | undefined;
}

/** A group that is wholly or partly dropped, inside kept text. */
export interface Gap {
  group: Group;
  flow: ContentFlow;
}

/** The gaps in post-order. A group has no flow if it, or an ancestor below the flow's `body`, is named as noise. */
export function findGaps(layout: PageLayout, kept: PrefixSums): Gap[] {
  const gaps = createPageArray<Gap>();
  collectGaps(layout, kept, layout.root, undefined, gaps);
  return gaps;
}

function collectGaps(layout: PageLayout, kept: PrefixSums, parent: Group, outer: ContentFlow | undefined, gaps: Gap[]) {
  const { words } = layout;
  for (let i = 0; i < parent.children.length; i++) {
    const group = parent.children[i] as Group;
    const keptWords = kept.sumSpan(group);
    const size = words.sumSpan(group);
    if (keptWords === size) continue;
    let flow: ContentFlow | undefined;
    if (!isNamedNoise(layout, group)) {
      const isUnstyled = (group.tags & TAG.styled) === 0;
      const rest = kept.sumSpan(parent) - keptWords;
      if (rest >= 15 && rest >= 0.6 * (words.sumSpan(parent) - size)) flow = { body: parent, isUnstyled, outer };
      else flow = outer?.isUnstyled && !isUnstyled ? { body: outer.body, isUnstyled, outer: outer.outer } : outer;
    }
    if (flow || keptWords > 0) collectGaps(layout, kept, group, flow, gaps);
    if (flow && isInsideFlow(kept, flow, group)) gaps.push({ group, flow });
  }
}

/** Whether `group` is inside the kept text of its flow, or at the end of a flow that is marked as content. */
function isInsideFlow(kept: PrefixSums, { body, outer }: ContentFlow, group: Group): boolean {
  if (outer && isInsideFlow(kept, outer, group)) return true;
  const isMarked = (body.tags & (TAG.main | TAG.article)) !== 0 || (body.hints & (HINT.content | HINT.article)) !== 0;
  return kept.sumRange(body.start, group.start) > 0 && (isMarked || kept.sumRange(group.end, body.end) > 0);
}
