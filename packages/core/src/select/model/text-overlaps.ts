import type { Page } from "../../html/page.js";
import { HashMap } from "../hash-map.js";
import type { Segment } from "../segment-tree.js";
import { combineHash, hashWords } from "../text-stats.js";
import { allocateArray } from "../typed-arrays.js";
import type { PageLayout } from "./layout.js";

/** For each segment, how much of its first `PREFIX_WORDS` words occurs elsewhere on the page. */
export interface TextOverlaps {
  /** The share of its trigrams that occur in earlier segments. High for a near duplicate. */
  repeatedShares: Float32Array;
  /** The share of its words that are in the title or the description. */
  topicShares: Float32Array;
  /** The share of its bigrams that occur in the description. */
  descriptionShares: Float32Array;
}

const PREFIX_WORDS = 14;
const MAX_METADATA_LENGTH = 400;
/** Shorter words are mostly function words. */
const SHORT_WORD = /(?<!\S)\S{1,3}(?!\S)/g;

export function computeTextOverlaps({ page, segments }: PageLayout): TextOverlaps {
  const { topic, description } = hashMetadata(page);
  let trigramCount = 0;
  for (let i = 0; i < segments.length; i++)
    trigramCount += Math.min((segments[i] as Segment).words.length, PREFIX_WORDS);
  const trigrams = new HashMap(trigramCount);
  const repeatedShares = allocateArray(Float32Array, segments.length);
  const topicShares = allocateArray(Float32Array, segments.length);
  const descriptionShares = allocateArray(Float32Array, segments.length);
  for (let i = 0; i < segments.length; i++) {
    const { words } = segments[i] as Segment;
    const end = Math.min(words.length, PREFIX_WORDS);
    const sizeBefore = trigrams.size;
    let topicCount = 0;
    let descriptionCount = 0;
    for (let k = 0, bigram = 0; k < end; k++) {
      const word = words[k] as number;
      topicCount += topic.get(word);
      if (k > 1) trigrams.set(combineHash(bigram, word), 1);
      if (k === 0) continue;
      bigram = combineHash(words[k - 1] as number, word);
      descriptionCount += description.get(bigram);
    }
    if (end > 0) topicShares[i] = topicCount / end;
    if (end > 1) descriptionShares[i] = descriptionCount / (end - 1);
    if (end > 2) repeatedShares[i] = 1 - (trigrams.size - sizeBefore) / (end - 2);
  }
  return { repeatedShares, topicShares, descriptionShares };
}

function hashMetadata({ metaTags, documentTitle }: Page) {
  const summary = (metaTags.get("description") || metaTags.get("og:description") || "").slice(0, MAX_METADATA_LENGTH);
  const words = hashWords(summary);
  const description = new HashMap(words.length);
  for (let i = 1; i < words.length; i++) description.set(combineHash(words[i - 1] as number, words[i] as number), 1);
  const topicText = `${documentTitle.slice(0, MAX_METADATA_LENGTH)} ${summary}`.replace(SHORT_WORD, "");
  return { description, topic: HashMap.createSet(hashWords(topicText)) };
}
