import { findElement, getAttribute, getParent } from "../../html/tree.js";
import { HINT, TAG } from "../element-names.js";
import type { PageLayout } from "../model/layout.js";
import type { Group, Segment } from "../segment-tree.js";
import { TextExtent } from "../text-extent.js";
import { hashWords } from "../text-stats.js";
import { findGroups, type Rule } from "./rule.js";

const CREDIT_LABEL =
  /^\W*(©|(photo(graph)?|image|picture|illustration|foto|bild|credit)s?( credits?)?(:| by | courtesy ))/i;
const AGENCY = /getty images|shutterstock|unsplash|\bistock|\/(ap|afp|dpa|epa)\b/i;

/** Whether the segment only names a photographer or an agency. A caption that ends with a credit is longer. */
function isCredit(segment: Segment): boolean {
  const { length } = segment.words;
  return length <= 10 && (CREDIT_LABEL.test(segment.getText()) || (length <= 6 && AGENCY.test(segment.getText())));
}

const isInFigure = ({ inheritedTags }: PageLayout, { index, hints, parent }: Group) =>
  ((inheritedTags[index] as number) & TAG.figure) !== 0 ||
  ((hints | (parent?.hints ?? 0)) & (HINT.caption | HINT.credit)) !== 0;

export const imageCreditRule: Rule = {
  id: "picture-credit",
  apply(labels) {
    const { layout, kept, scores } = labels;
    for (let i = 0; i < kept.length; i++) {
      const segment = layout.segments[i] as Segment;
      if (!kept[i]) continue;
      const { group } = segment;
      const hasKeyword = (scores[i] as number) < 0.8 && (layout.keywordHints[group.index] as number) & HINT.credit;
      if ((hasKeyword || isInFigure(layout, group)) && isCredit(segment)) labels.setSpan(group, false);
    }
  },
};

const MAX_CAPTION_WORDS = 150;
/** Applies where the markup is weak evidence: to a class name, and to a bare credit. */
const MIN_UNCERTAIN_SCORE = 0.015;
/** The image above the text is often a stock photograph, whose caption says nothing about the subject. */
const MIN_LEAD_SCORE = 0.1;
const CAPTION_TOKENS = hashWords("caption figcaption bildunterschrift cutline");

const hasCaptionTag = ({ tags, children }: Group) =>
  (tags & TAG.figcaption) !== 0 || ((tags & TAG.figure) !== 0 && children.length === 0);

/** Design systems also have a text style named `caption`, so an image must precede it. */
const hasCaptionClass = ({ hints, tokens, start }: Group, { segments }: PageLayout, followsImage: Set<number>) =>
  (hints & HINT.caption) !== 0 &&
  CAPTION_TOKENS.some((token) => tokens.includes(token)) &&
  (followsImage.has(start) || (segments[start] as Segment).images > 0);

/** Whether the caption's `<figure>` is a child of the `<article>`, and so not part of a header's template. */
function isArticleFigure(caption: Group): boolean {
  const figure = caption.tags & TAG.figure ? caption : caption.parent;
  return figure?.element?.tagName === "figure" && getParent(figure.element)?.tagName === "article";
}

/** The training labels omit most captions, although they state facts that the text does not. */
export const captionRule: Rule = {
  id: "caption-in-content",
  apply(labels) {
    const { layout, scores } = labels;
    const { segments, words, mediaNodes } = layout;
    const groups = findGroups(layout, HINT.caption, TAG.figure | TAG.figcaption);
    if (groups.length === 0) return;
    const followsImage = new Set(mediaNodes.filter(({ images }) => images > 0).map((node) => node.nextSegmentIndex));
    let extent: TextExtent | undefined;
    for (const group of groups) {
      const isTagged = hasCaptionTag(group);
      if (!(isTagged || hasCaptionClass(group, layout, followsImage)) || words.sumSpan(group) > MAX_CAPTION_WORDS)
        continue;
      extent ??= new TextExtent(labels);
      if (!extent.containsGroup(group)) continue;
      const isWhole = isTagged && group.children.length === 0 && !(group.hints & HINT.credit);
      for (let i = group.start; i < group.end; i++) {
        const part = segments[i] as Segment;
        const isCertain = isTagged && (i > extent.first || isArticleFigure(group)) && !isCredit(part);
        if (!isCertain && (scores[i] as number) < (i < extent.first ? MIN_LEAD_SCORE : MIN_UNCERTAIN_SCORE)) continue;
        if (part.linkChars > 0.9 * part.chars && part.links > 1) continue;
        // A counter or an "Enlarge" button is beside the caption's text.
        if (!isWhole && (part.words.length < 3 || isCredit(part))) continue;
        // A lightbox or a layout for small screens repeats the caption.
        const isRepeat =
          part.words.length > 6 &&
          segments
            .slice(Math.max(0, i - 3), i)
            .some(({ hash, group }) => hash === part.hash && labels.kept[group.start]);
        if (!isRepeat && part.controlChars <= 0.5 * part.chars && !(part.level > 0 && part.linkChars > 0))
          labels.setSpan(part.group, true);
      }
    }
  },
};

const [SOCIAL_TOKEN] = hashWords("social") as [number];
const POST_PATH = /\/(?:status(?:es)?|posts?|p|reel|video|@[\w.@]+)\/[\w-]{3,}/;
const HANDLE = /(?:^|[\s(])@\w{2}/;

/** A quoted social post is mostly one link, and has the class names of a share bar. */
export const quotedPostRule: Rule = {
  id: "quoted-post",
  apply(labels) {
    const { segments, words } = labels.layout;
    for (const group of findGroups(labels.layout, HINT.embed | HINT.share, TAG.quote)) {
      const { element, tokens, hints, tags, start, end } = group;
      const followsKeptText = start > 0 && labels.kept[start - 1];
      if (!element || !(tags & TAG.styled) || !followsKeptText || words.sumSpan(group) > MAX_CAPTION_WORDS) continue;
      if (!(tags & TAG.quote || hints & HINT.embed || tokens.includes(SOCIAL_TOKEN))) continue;
      const parts = segments.slice(start, end);
      const isPost =
        parts.some((part) => part.symbols > 0 && HANDLE.test(part.getText())) &&
        findElement(element, (link) => POST_PATH.test(getAttribute(link, "href") ?? ""));
      // Lines that are largely digits count likes and reposts.
      for (const part of isPost ? parts : [])
        if (part.controlChars === 0 && part.digits < 0.15 * part.chars) labels.setSpan(part.group, true);
    }
  },
};
