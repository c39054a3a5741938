import { HINT, TAG } from "../element-names.js";
import { getLinkShare } from "../model/layout.js";
import type { SegmentLabels } from "../segment-labels.js";
import type { Group, Segment } from "../segment-tree.js";
import { hasNoisyNames, type Rule } from "./rule.js";

const GENERATORS =
  /docutils|sphinx|docusaurus|mkdocs|v[iu]t?epress|docbook|starlight|rustdoc|javadoc|doxygen|antora|asciidoctor|mdbook|pandoc/i;

/** Reference documentation has repeated text, signatures and link lists that would be noise on other pages. */
export const documentationRule: Rule = {
  id: "body-of-manual",
  apply(labels) {
    const { layout } = labels;
    const isGenerated = GENERATORS.test(layout.page.metaTags.get("generator") ?? "");
    const body = (isGenerated && findContentLandmark(labels)) || (hasCode(labels) && findDenseBody(labels));
    if (!body) return;
    const kept = labels.getKeptWords();
    const keepGroup = (group: Group) => {
      if (kept.sumSpan(group) === layout.words.sumSpan(group)) return;
      const score = labels.getMeanScore(group);
      if (hasNoisyNames(group) && !(group.hints & HINT.note) && score < 0.2) return;
      const segment = layout.segments[group.start] as Segment;
      const isFragmentLink = segment.href[0] === "#" && getLinkShare(segment) > 0.9;
      if (group.children.length > 0) group.children.forEach(keepGroup);
      else if ((isGenerated || score > 0.05) && segment.controlChars === 0 && !isFragmentLink)
        labels.setSpan(group, true);
    };
    body.children.forEach(keepGroup);
  },
};

/** Documentation generators mark their content reliably. */
function findContentLandmark(labels: SegmentLabels): Group | undefined {
  const kept = labels.getKeptWords();
  return labels.layout.groups.find(
    (group) => group.tags & (TAG.main | TAG.article) && kept.sumSpan(group) >= 0.8 * kept.total,
  );
}

function hasCode({ layout, kept }: SegmentLabels): boolean {
  let lineCount = 0;
  for (let i = 0; i < kept.length; i++) {
    const { codeChars, group } = layout.segments[i] as Segment;
    if (kept[i] && (codeChars > 0 || group.tags & TAG.pre)) lineCount++;
  }
  return lineCount >= 4 && !layout.kind.isLikelyForum;
}

/** The smallest group that contains 95% of the kept words, if at least 70% of it is kept. */
function findDenseBody(labels: SegmentLabels): Group | undefined {
  const { groups, words, root } = labels.layout;
  const kept = labels.getKeptWords();
  const body = groups.find((group) => kept.sumSpan(group) >= 0.95 * kept.total) ?? root;
  return body !== root && kept.sumSpan(body) >= 0.7 * words.sumSpan(body) ? body : undefined;
}
