import { createPageArray } from "../html/arrays.js";
import type { PageLayout } from "./model/layout.js";
import { computeRatio, computeWeightedSums, PrefixSums, type Span } from "./model/sums.js";
import type { RecordItem } from "./records/record-item.js";

/** Which segments are kept, and the rule that last overrode each score. */
export class SegmentLabels {
  readonly kept = createPageArray<boolean>();
  readonly rules: (string | undefined)[];
  /** The items of the page's main lists that are written as one line each. */
  readonly records: RecordItem[] = [];
  /** The index of the price of the page's own product, or -1. Beside it, a list of products is not the subject. */
  offerIndex = -1;
  /** The id of the rule that is being applied. */
  ruleId = "";
  private readonly content: PrefixSums;
  /** Cached until a label changes: most rules read these sums, and few change a label. */
  private keptSums: PrefixSums | undefined;

  constructor(
    readonly layout: PageLayout,
    readonly scores: Float32Array,
    readonly cutoff: number,
  ) {
    for (let i = 0; i < scores.length; i++) this.kept.push((scores[i] as number) >= cutoff);
    this.rules = new Array(scores.length).fill(undefined);
    this.content = computeWeightedSums(scores, layout.sizes);
  }

  /** Overrides the labels of a span on behalf of `ruleId`. */
  setSpan(span: Span, keep: boolean): void {
    this.setRange(span.start, span.end, keep);
  }

  setRange(start: number, end: number, keep: boolean): void {
    for (let i = start; i < end; i++) {
      if (this.kept[i] === keep) continue;
      this.kept[i] = keep;
      this.rules[i] = this.ruleId;
      this.keptSums = undefined;
    }
  }

  getMeanScore(span: Span): number {
    return computeRatio(this.content.sumSpan(span), this.layout.words.sumSpan(span));
  }

  /** Prefix sums of the currently kept words. */
  getKeptWords(): PrefixSums {
    if (this.keptSums) return this.keptSums;
    const { sizes } = this.layout;
    this.keptSums = new PrefixSums(sizes.length);
    for (let i = 0; i < sizes.length; i++) this.keptSums.appendValue(this.kept[i] ? (sizes[i] as number) : 0);
    return this.keptSums;
  }

  /** The expected precision and recall of the kept words, according to the scores. */
  estimateAccuracy(): { precision: number; recall: number } {
    const { sizes } = this.layout;
    let hits = 0;
    for (let i = 0; i < sizes.length; i++) if (this.kept[i]) hits += (this.scores[i] as number) * (sizes[i] as number);
    return { precision: computeRatio(hits, this.getKeptWords().total), recall: computeRatio(hits, this.content.total) };
  }
}
