import { HINT, TAG } from "./element-names.js";
import { containsIndex, type PrefixSums } from "./model/sums.js";
import type { SegmentLabels } from "./segment-labels.js";
import type { Group, Segment } from "./segment-tree.js";

const MIN_PARAGRAPH_WORDS = 12;
/** A title that is further above the first paragraph is not in the same header. */
const MAX_HEADER_SEGMENTS = 40;
/** Unlike `widget` or `lightbox`, these names do not occur on the wrappers of an article's own figures. */
const FOREIGN_HINTS = HINT.comment | HINT.related | HINT.advert | HINT.consent | HINT.signup | HINT.footer;
const FOREIGN_TAGS = TAG.nav | TAG.footer | TAG.dialog | TAG.form;

/** Whether an element's names mark it as something other than the text and its figures. */
export const hasForeignNames = ({ hints, tags }: Pick<Group, "hints" | "tags">): boolean =>
  (tags & FOREIGN_TAGS) !== 0 || ((tags & TAG.styled) !== 0 && (hints & FOREIGN_HINTS) !== 0);

/** The range from the title to the last kept paragraph, in which a figure belongs to the content. */
export class TextExtent {
  /** The index of the first kept paragraph, or -1. */
  readonly first: number;
  private readonly start: number;
  private readonly end: number;
  private readonly kept: PrefixSums;

  constructor(private readonly labels: SegmentLabels) {
    const { segments, title } = labels.layout;
    const isParagraph = (segment: Segment, i: number) =>
      labels.kept[i] && i !== title && segment.level === 0 && segment.words.length >= MIN_PARAGRAPH_WORDS;
    this.first = segments.findIndex(isParagraph);
    this.start =
      (title >= 0 && title < this.first && this.first - title < MAX_HEADER_SEGMENTS ? title : this.first) - 1;
    this.end = this.first < 0 ? -2 : segments.findLastIndex(isParagraph) + 3;
    this.kept = labels.getKeptWords();
  }

  /** Whether `group`, or a media node in it before the segment `index`, is in the text and not in a teaser or a menu. */
  containsGroup(group: Group, index = group.start): boolean {
    if (index < this.start || index >= this.end) return false;
    const { words, linkWords, title } = this.labels.layout;
    for (let ancestor: Group | undefined = group; ancestor; ancestor = ancestor.parent) {
      if (containsIndex(ancestor, title) && index <= this.first) return true;
      const keptWords = this.kept.sumSpan(ancestor);
      if (keptWords >= 15 && (ancestor !== group || ancestor.children.length > 0))
        return keptWords > 0.3 * words.sumSpan(ancestor);
      const isFigure = ancestor.tags & (TAG.figure | TAG.figcaption);
      if (hasForeignNames(ancestor) && !isFigure) return false;
      if (
        linkWords.sumSpan(ancestor) > (isFigure ? 0.9 : 0.5) * words.sumSpan(ancestor) &&
        !(ancestor.tags & TAG.figcaption) &&
        words.sumSpan(ancestor) > 4
      )
        return false;
    }
    return false;
  }
}
