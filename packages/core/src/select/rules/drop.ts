import { CONSENT_TERMS } from "../../html/phrases.js";
import { findElement, getText } from "../../html/tree.js";
import { HINT, TAG } from "../element-names.js";
import { containsIndex } from "../model/sums.js";
import type { Segment } from "../segment-tree.js";
import { hashWords } from "../text-stats.js";
import { findGroups, type Rule } from "./rule.js";

const BOILERPLATE_HINTS = HINT.nav | HINT.footer | HINT.sidebar | HINT.consent;

/** A consent dialog can have more words than a short article, and so a higher score. */
export const dialogRule: Rule = {
  id: "dialog",
  apply(labels) {
    const { layout } = labels;
    if (layout.title < 0) return;
    for (const group of findGroups(layout, HINT.consent, TAG.dialog)) {
      const isDialog =
        group.tags & TAG.dialog ||
        (group.hints & HINT.consent && group.hints & (HINT.overlay | HINT.header | HINT.note));
      if (!isDialog || containsIndex(group, layout.title)) continue;
      // Content management systems also use names such as `cmp-banner`, so the text must mention consent.
      const isConsent = group.hints & HINT.consent && mentionsConsent(layout.segments.slice(group.start, group.end));
      if (isConsent || labels.getMeanScore(group) < 0.5) labels.setSpan(group, false);
    }
  },
};

const mentionsConsent = (segments: readonly Segment[]) =>
  segments.some(({ nodes }) => CONSENT_TERMS.test(nodes.map(getText).join("")));

/** A page with little text has a low cutoff, which its menu and footer can exceed. */
export const boilerplateRule: Rule = {
  id: "frame",
  apply(labels) {
    const { groups, title, inheritedTags, words } = labels.layout;
    if (title < 0 || labels.getKeptWords().total >= 100) return;
    for (const group of groups) {
      const isBoilerplate =
        group.tags & (TAG.nav | TAG.footer) ||
        (group.tags & TAG.styled && group.hints & BOILERPLATE_HINTS) ||
        (group.hints & HINT.header && group.end <= title);
      if (
        !isBoilerplate ||
        containsIndex(group, title) ||
        (inheritedTags[group.index] as number) & (TAG.main | TAG.article)
      )
        continue;
      // Page builders give every paragraph a `widget` class.
      const isOnlyNamed = (group.tags & (TAG.nav | TAG.footer)) === 0;
      if (words.sumSpan(group) < 60 && !(isOnlyNamed && labels.getMeanScore(group) > 0.8)) labels.setSpan(group, false);
    }
  },
};

/** The names of a part only lower its score. Below this score they decide. */
const MAX_UNCERTAIN_SCORE = 0.65;

/** Drawers and tables of contents repeat the content's words, which raises their scores. */
export const namedBoilerplateRule: Rule = {
  id: "named-boilerplate",
  apply(labels) {
    const { title, keywordHints, words, inheritedTags } = labels.layout;
    const kept = labels.getKeptWords();
    for (const group of findGroups(labels.layout, HINT.overlay | HINT.contents)) {
      const keptWords = kept.sumSpan(group);
      if (keptWords === 0 || keptWords >= 0.15 * kept.total || containsIndex(group, title)) continue;
      const hasName = group.tags & TAG.styled && group.hints & (HINT.overlay | HINT.contents);
      const isLine =
        group.children.length === 0 &&
        words.sumSpan(group) <= 12 &&
        !((inheritedTags[group.index] as number) & (TAG.table | TAG.pre));
      const hasKeyword = isLine && (keywordHints[group.index] as number) & HINT.contents;
      if (!(hasName || hasKeyword) || labels.getMeanScore(group) >= MAX_UNCERTAIN_SCORE) continue;
      // A card may show its full text in an overlay.
      const hasContent =
        group.hints & HINT.overlay && labels.scores.subarray(group.start, group.end).some((score) => score > 0.8);
      if (!hasContent) labels.setSpan(group, false);
    }
  },
};

const FILTER_TOKENS = hashWords("filter filters facet facets refinement refinements");

/** The options of a filter panel repeat the words of the listing, which raises their scores. */
export const filterPanelRule: Rule = {
  id: "filter-panel",
  apply(labels) {
    const { title, words, linkWords } = labels.layout;
    const kept = labels.getKeptWords();
    for (const group of findGroups(labels.layout, HINT.filter)) {
      const { hints, tags, tokens, start, end, element } = group;
      if (!(hints & HINT.filter && tags & TAG.styled) || end - start < 3 || kept.sumSpan(group) === 0) continue;
      if (containsIndex(group, title) || words.sumSpan(group) > 4 * (end - start) || !element) continue;
      // A wrapper with such a name may also contain the results, which have links and images, or a table.
      const contentTag = linkWords.sumSpan(group) > 0 ? /^(?:img|table|pre|code)$/ : /^(?:table|pre|code)$/;
      if (
        FILTER_TOKENS.some((token) => tokens.includes(token)) &&
        !findElement(element, ({ tagName }) => contentTag.test(tagName)) &&
        (labels.getMeanScore(group) < 0.7 || end <= (labels.records[0]?.group.start ?? 0))
      )
        labels.setSpan(group, false);
    }
  },
};

const QUESTION_MARK = 0x3f;

/** The buttons of a card, such as "Save" and "More options", get the middling score of its other text. */
export const controlRule: Rule = {
  id: "control",
  apply(labels) {
    const { layout, kept, scores, rules } = labels;
    for (let i = 0; i < kept.length; i++) {
      if (!kept[i] || (scores[i] as number) >= 0.5 || rules[i]) continue;
      const { controlChars, chars, level, last, group } = layout.segments[i] as Segment;
      if (controlChars <= 0.5 * chars || level > 0 || last === QUESTION_MARK) continue;
      // The button of a tab or an accordion is the heading of its panel.
      if (!((group.hints | (group.parent?.hints ?? 0)) & HINT.fold)) labels.setSpan(group, false);
    }
  },
};

const COLON = 0x3a;

export const orphanHeadingRule: Rule = {
  id: "heading-of-dropped-section",
  apply(labels) {
    const { segments } = labels.layout;
    /** The heading level of the next kept segment: 7 for body text, 0 at the end of the page. */
    let nextLevel = 0;
    for (let i = segments.length - 1; i >= 0; i--) {
      if (!labels.kept[i]) continue;
      const { level, group, last, words } = segments[i] as Segment;
      const isSectionDropped = i + 1 < segments.length && segments[i + 1]?.level === 0 && !labels.kept[i + 1];
      const hasLowScore = (labels.scores[i] as number) < (nextLevel === 0 ? 0.8 : 0.5);
      const isLabel = level === 0 && last === COLON && words.length <= 3 && nextLevel < 7;
      if ((isLabel || (level >= nextLevel && level > 0)) && isSectionDropped && hasLowScore)
        labels.setSpan(group, false);
      else nextLevel = level || 7;
    }
  },
};
