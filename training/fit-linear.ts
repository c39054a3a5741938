import { sigmoid } from "../packages/core/src/select/model/forest.js";
import {
  BUCKET_COUNT,
  getBucket,
  getLengthScale,
  type LinearWeights,
  TokenVisitor,
  visitAncestor,
  visitMarkup,
  visitText,
  WEIGHT_STEP,
} from "../packages/core/src/select/model/linear.js";
import type { Group, Segment } from "../packages/core/src/select/segment-tree.js";
import type { Example } from "./examples.js";
import { createSeededRandom } from "./random.js";

interface Sample {
  buckets: Uint16Array;
  scales: Float32Array;
  label: number;
  weight: number;
}

const EPOCHS = 2;
const LEARNING_RATE = 0.13;
const DAMPING = 0.004;
/**
 * A token that occurs on this many pages has half the learning rate, so that one site's class names get small weights.
 */
const HALF_RATE_PAGES = 25;

export function fitLinear(examples: Example[]): LinearWeights {
  const samples = examples.map(getSamples);
  return {
    markup: fitLogisticRegression(samples.map(({ markup }) => markup)),
    text: fitLogisticRegression(samples.map(({ text }) => text)),
  };
}

class TokenCollector extends TokenVisitor {
  readonly buckets: number[] = [];
  readonly scales: number[] = [];

  visitToken(token: number, slot: number): void {
    this.buckets.push(getBucket(token, slot));
  }

  endBag(count: number): void {
    for (let i = 0; i < count; i++) this.scales.push(getLengthScale(count));
  }
}

const sampleCache = new WeakMap<Example, Record<keyof LinearWeights, Sample[]>>();

function getSamples(example: Example) {
  const { layout, rows } = example;
  const collectSamples = (walk: (i: number, visitor: TokenVisitor) => void) =>
    rows.map(({ index, label, weight }) => {
      const collector = new TokenCollector();
      walk(index, collector);
      return {
        buckets: Uint16Array.from(collector.buckets),
        scales: Float32Array.from(collector.scales),
        label,
        weight,
      };
    });
  return sampleCache.getOrInsertComputed(example, () => ({
    markup: collectSamples((i, visitor) => {
      const segment = layout.segments[i] as Segment;
      for (let ancestor: Group | undefined = segment.group; ancestor; ancestor = ancestor.parent)
        visitAncestor(layout, ancestor, visitor);
      visitMarkup(segment, visitor);
    }),
    text: collectSamples((i, visitor) => visitText(layout, i, visitor)),
  }));
}

/** Logistic regression by Adagrad. */
function fitLogisticRegression(pages: Sample[][]): Int8Array {
  const pageCounts = new Uint16Array(BUCKET_COUNT);
  const lastPage = new Int32Array(BUCKET_COUNT).fill(-1);
  pages.forEach((samples, page) => {
    for (const { buckets } of samples) {
      for (const bucket of buckets) {
        if (lastPage[bucket] !== page) pageCounts[bucket] = (pageCounts[bucket] as number) + 1;
        lastPage[bucket] = page;
      }
    }
  });

  const random = createSeededRandom(7);
  const samples = pages.flat().map((sample) => ({ sample, order: random() }));
  samples.sort((a, b) => a.order - b.order);
  const weights = new Float32Array(BUCKET_COUNT);
  const squares = new Float32Array(BUCKET_COUNT).fill(DAMPING);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { sample } of samples) {
      const { buckets, scales, label, weight } = sample;
      let sum = 0;
      for (let k = 0; k < buckets.length; k++) sum += (weights[buckets[k] as number] as number) * (scales[k] as number);
      const error = (sigmoid(sum) - label) * weight * 10;
      for (let k = 0; k < buckets.length; k++) {
        const bucket = buckets[k] as number;
        const seen = pageCounts[bucket] as number;
        if (seen < 3) continue;
        const rate = (LEARNING_RATE * seen) / (seen + HALF_RATE_PAGES);
        const gradient = error * (scales[k] as number);
        const square = (squares[bucket] as number) + gradient * gradient;
        squares[bucket] = square;
        weights[bucket] = (weights[bucket] as number) - (rate * gradient) / Math.sqrt(square);
      }
    }
  }
  return Int8Array.from(weights, (weight) => Math.max(-127, Math.min(127, Math.round(weight / WEIGHT_STEP))));
}
