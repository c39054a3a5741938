import { getAttribute, getClassAndId } from "../../html/tree.js";
import { HINT, TAG } from "../element-names.js";
import { getLinkShare, type PageLayout } from "../model/layout.js";
import { PrefixSums } from "../model/sums.js";
import type { SegmentLabels } from "../segment-labels.js";
import type { Group, Segment } from "../segment-tree.js";
import { findGroups, type Rule } from "./rule.js";

/** Fewer kept words are a headline and a summary, not an article. */
const MIN_ARTICLE_WORDS = 50;

/** Pages with infinite scrolling include the next articles in full, in the markup of the requested one. */
export const nextArticleRule: Rule = {
  id: "next-article",
  apply(labels) {
    const { groups, segments, title, page, kind } = labels.layout;
    const heading = segments[title];
    const own = heading && findOwnArticle(labels, heading);
    if (!own || kind.isLikelyForum) return;
    const isArticle = kind.isDeclaredArticle || page.metaTags.get("og:type") === "article";
    const kept = labels.getKeptWords();
    if (kept.sumRange(own.end, segments.length) === 0) return;
    for (const group of groups.slice(own.index)) {
      const isSameKind = group.kind === own.kind;
      if (group.start < own.end || !(isSameKind || group.tags & TAG.article) || kept.sumSpan(group) === 0) continue;
      const headline = segments.slice(group.start, Math.min(group.end, group.start + 6)).find(({ level }) => level > 0);
      if (!headline || headline.hash === heading.hash) continue;
      // A script puts `data-url` in the address bar when the article scrolls into view.
      const url =
        getLinkShare(headline) > 0.8 ? headline.href : group.element && getAttribute(group.element, "data-url");
      const isLinked = url !== undefined && !url.includes("#");
      const isTopLevel = isSameKind && headline.level === heading.level;
      // Other pages use `<article>` for their sections and cards, so they need more evidence.
      const isOther = isArticle
        ? isLinked || (isTopLevel && heading.level === 1)
        : isSameKind &&
          own.tags & TAG.article &&
          heading.level === 1 &&
          heading.href === "" &&
          (isLinked || (isTopLevel && group.signature === own.signature));
      if (isOther) labels.setSpan(group, false);
    }
  },
};

/** The innermost element that is marked as an article and contains both `heading` and its text. */
function findOwnArticle(labels: SegmentLabels, heading: Segment): Group | undefined {
  const { prose } = labels.layout;
  let group: Group | undefined = heading.group;
  while (
    group &&
    !(
      (group.tags & TAG.article || group.hints & HINT.article) &&
      prose.sumRange(heading.group.end, group.end) >= MIN_ARTICLE_WORDS
    )
  )
    group = group.parent;
  return group;
}

/** Author boxes, teasers and disclaimers follow the article's body in their own containers, with middling scores. */
export const afterArticleRule: Rule = {
  id: "after-article",
  apply(labels) {
    const { layout, scores } = labels;
    const body = layout.kind.isDeclaredArticle && !layout.kind.isLikelyForum && findArticleBody(labels);
    if (!body) return;
    const kept = labels.getKeptWords();
    const dropGroup = (group: Group) => {
      if (kept.sumSpan(group) === 0 || isAppendix(layout, group)) return;
      if (group.children.length > 0) group.children.forEach(dropGroup);
      else if ((scores[group.start] as number) < 0.75) labels.setSpan(group, false);
    };
    for (let ancestor = body; ancestor.parent; ancestor = ancestor.parent) {
      // A paragraph, or an element without a class or in the body's template, continues the text.
      for (const group of ancestor.parent.children)
        if (
          group.start >= body.end &&
          (group.tags & (TAG.styled | TAG.paragraph)) === TAG.styled &&
          group.signature !== ancestor.signature
        )
          dropGroup(group);
    }
  },
};

/** A kicker, a breadcrumb or a banner above the headline. */
export const beforeArticleRule: Rule = {
  id: "before-article",
  apply(labels) {
    const { segments, title, kind } = labels.layout;
    const kept = labels.getKeptWords();
    if (segments[title]?.level !== 1 || kept.sumRange(0, title) >= 0.15 * kept.total || !kind.isDeclaredArticle) return;
    for (let i = 0; i < title; i++) if ((labels.scores[i] as number) < 0.8) labels.setRange(i, i + 1, false);
  },
};

/** Footnotes, references, questions and answers, code, tables and figures belong to the article. */
const isAppendix = ({ keywordHints }: PageLayout, { hints, tags, index }: Group) =>
  ((hints | (keywordHints[index] as number)) & (HINT.note | HINT.fold) && !(hints & HINT.byline)) ||
  tags & (TAG.pre | TAG.table | TAG.details | TAG.figure);

/** The smallest group that contains 90% of the prose with a high score. */
function findArticleBody({ layout: { groups, prose }, scores, kept }: SegmentLabels): Group | undefined {
  const sums = new PrefixSums(kept.length);
  for (let i = 0; i < kept.length; i++)
    sums.appendValue(kept[i] && (scores[i] as number) > 0.8 ? prose.sumRange(i, i + 1) : 0);
  if (sums.total < MIN_ARTICLE_WORDS) return undefined;
  return groups.find((group) => group.children.length > 0 && sums.sumSpan(group) >= 0.9 * sums.total);
}

const BIOGRAPHY_CLASS =
  /author[-_]*(?:bio|box|card|info|desc|profile|about|details)|about[-_]*(?:the[-_]*)?author|sabox|\babh_|autor(?:en)?-?(?:box|info)/i;

export const biographyRule: Rule = {
  id: "author-biography",
  apply(labels) {
    const kept = labels.getKeptWords();
    for (const group of findGroups(labels.layout, HINT.byline)) {
      const isAtEnd = kept.sumSpan(group) > 0 && kept.sumRange(0, group.start) >= 0.6 * kept.total;
      if (isAtEnd && group.tags & TAG.styled && group.element && BIOGRAPHY_CLASS.test(getClassAndId(group.element)))
        labels.setSpan(group, false);
    }
  },
};

/** A longer thread below a short text is what the page is for, as on a link aggregator. */
const MAX_THREAD_SEGMENTS = 250;

/** Comments are boilerplate below an article, but content in a forum thread. */
export const commentsRule: Rule = {
  id: "comments-under-article",
  apply(labels) {
    const { title, kind, keywordHints, prose, segments, inheritedTags } = labels.layout;
    const threads = findGroups(labels.layout, HINT.comment).filter(
      ({ hints, start, end }) => hints & HINT.comment && !(hints & HINT.thread) && end - start > 3 && start > title,
    );
    if (threads.length === 0 || kind.isLikelyForum) return;
    const kept = labels.getKeptWords();
    const isArticle = kind.isDeclaredArticle;
    const isTitleInArticle = (inheritedTags[segments[title]?.group.index ?? 0] as number) & TAG.article;
    for (const group of threads) {
      // Most blog engines use this id.
      const isBlog = isArticle || (group.element && getAttribute(group.element, "id") === "comments");
      const hasLowScore = group.tags & TAG.styled && group.end - group.start > 5 && labels.getMeanScore(group) < 0.9;
      const isBelowLongText = isBlog && hasLowScore && kept.sumRange(0, group.start) >= 100;
      // Comments that outweigh a short post get its score, so only their markup identifies them.
      const isBelowShortText =
        (isArticle ||
          (isBlog &&
            (keywordHints[(segments[group.start] as Segment).group.index] as number) & HINT.comment &&
            isTitleInArticle)) &&
        title >= 0 &&
        prose.sumRange(title + 1, group.start) >= 15 &&
        countComments(group) >= 2 &&
        group.end - group.start <= MAX_THREAD_SEGMENTS;
      if (isBelowLongText || isBelowShortText) labels.setSpan(group, false);
    }
  },
};

const countComments = ({ children }: Group): number =>
  children.reduce(
    (sum, child) =>
      sum + Math.max(child.hints & HINT.comment && child.children.length > 0 ? 1 : 0, countComments(child)),
    0,
  );
