import { HINT, TAG } from "../element-names.js";
import { getLinkShare } from "../model/layout.js";
import type { SegmentLabels } from "../segment-labels.js";
import type { Group, Segment } from "../segment-tree.js";
import { type ContentFlow, findGaps } from "./content-flow.js";
import { isDataStructure } from "./data-structures.js";
import { isNamedNoise, type Rule } from "./rule.js";

/** Creates a rule that restores dropped groups that are inside kept text and satisfy the predicate from `prepare`. */
function createInContentRule(
  id: string,
  prepare: (labels: SegmentLabels) => (group: Group, flow: ContentFlow) => boolean,
): Rule {
  return {
    id,
    apply(labels) {
      const shouldKeep = prepare(labels);
      for (const { group, flow } of findGaps(labels.layout, labels.getKeptWords()))
        if (!labels.rules[group.start] && shouldKeep(group, flow)) labels.setSpan(group, true);
    },
  };
}

/** The training labels contain little code and few tables, so the model scores them too low. */
export const structureRule = createInContentRule("structure-in-content", (labels) => {
  const { segments, words, linkWords } = labels.layout;
  return (group, { isUnstyled }) => {
    const isLinks = linkWords.sumSpan(group) > 0.7 * words.sumSpan(group);
    const score = labels.getMeanScore(group);
    if (group.tags & TAG.pre || isTitledCode(group, segments)) return true;
    if (group.tags & TAG.table) return isDataStructure(group) && (isUnstyled || (!isLinks && score > 0.03));
    if (isLinks || words.sumSpan(group) > 150) return false;
    // Captions on news sites are styled, and are seldom part of the article.
    if (group.tags & TAG.figcaption) return score > 0.25;
    return group.tags & TAG.details || group.hints & HINT.note
      ? score > 0.02
      : (group.hints & HINT.fold) !== 0 && score > 0.2;
  };
});

/** Whether the group is a file name followed by a code block. */
function isTitledCode({ start, end }: Group, segments: readonly Segment[]): boolean {
  if (end - start !== 2) return false;
  const [name, code] = segments.slice(start, end) as [Segment, Segment];
  return (code.group.tags & TAG.pre) !== 0 && name.words.length > 1 && name.words.length < 8 && name.controlChars === 0;
}

/** An element without a class among an article's paragraphs comes from the author, not the template. */
export const unstyledTextRule = createInContentRule("bare-text-in-content", ({ layout, scores }) => {
  return (group, { isUnstyled, body }) => {
    const { href } = layout.segments[group.start] as Segment;
    const linkWordCount = layout.linkWords.sumSpan(body);
    if (!isUnstyled || group.children.length > 0) return false;
    // Editors also paste links to other stories between the paragraphs.
    if ((scores[group.start] as number) < (href === "" ? 0.05 : 0.2)) return false;
    return href === "" || (href[0] !== "#" && linkWordCount < 150);
  };
});

/** A date, a price or a label is too short to score reliably, and is often important. */
export const shortTextRule = createInContentRule("short-text-in-content", (labels) => {
  const { segments, words } = labels.layout;
  const kept = labels.getKeptWords();
  return (group, { body }) => {
    const segment = segments[group.start] as Segment;
    if (group.children.length > 0 || getLinkShare(segment) > 0.5 || segment.controlChars > 0) return false;
    return (labels.scores[group.start] as number) > 0.3 && words.sumSpan(body) - kept.sumSpan(body) < 40;
  };
});

const MIN_PARAGRAPH_WORDS = 20;

/** Beside a long thread, the page's own paragraphs are a small share of its words and far from its densest text. */
export const ownParagraphRule: Rule = {
  id: "paragraph-beside-title",
  apply(labels) {
    const { layout, kept, rules } = labels;
    const container = layout.title < 0 ? undefined : layout.segments[layout.title]?.group.parent;
    if (!container || !(container.tags & (TAG.main | TAG.article))) return;
    for (const group of container.children) {
      if (group.tags !== TAG.paragraph || group.start < layout.title || kept[group.start] || rules[group.start])
        continue;
      if (layout.prose.sumSpan(group) >= MIN_PARAGRAPH_WORDS && !isNamedNoise(layout, group))
        labels.setSpan(group, true);
    }
  },
};

/** A fragment or a plain document has no boilerplate to remove. */
export const noBoilerplateRule: Rule = {
  id: "nothing-to-drop",
  apply(labels) {
    const { layout } = labels;
    const isMinimal = !layout.page.documentTitle || (layout.linkWords.total < 12 && !layout.hasNavigation);
    if (isMinimal && !layout.groups.some((group) => group.tags & TAG.header || isNamedNoise(layout, group)))
      labels.setSpan(layout.root, true);
  },
};

export const sectionHeadingRule: Rule = {
  id: "heading-of-kept-section",
  apply(labels) {
    const { segments } = labels.layout;
    for (let i = segments.length - 2; i >= 0; i--) {
      const { level, group } = segments[i] as Segment;
      if (level > 0 && !labels.kept[i] && labels.kept[i + 1] && (group.parent?.end ?? 0) > i + 1)
        labels.setSpan(group, true);
    }
  },
};

export const titleRule: Rule = {
  id: "title",
  apply(labels) {
    const { title } = labels.layout;
    if (title >= 0) labels.setRange(title, title + 1, true);
  },
};
