import { getText } from "../packages/core/src/html/tree.js";
import { getSegmentSize, type PageLayout } from "../packages/core/src/select/model/layout.js";
import { containsIndex } from "../packages/core/src/select/model/sums.js";
import type { Group } from "../packages/core/src/select/segment-tree.js";

/** For each segment: the share that is content, and its training weight. A weight of 0 means unknown. */
export interface Labels {
  values: Float32Array;
  weights: Float32Array;
}

const splitWords = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
const splitSegmentWords = ({ segments }: PageLayout) =>
  segments.map(({ nodes }) => splitWords(nodes.map(getText).join("")));

const NGRAM_SIZE = 4;

/** Labels from a page's reference text. Each reference word is matched once, so of two copies only one is content. */
export function labelFromText(layout: PageLayout, text: string): Labels {
  const reference = splitWords(text);
  const bySegment = splitSegmentWords(layout);
  const pageWords = bySegment.flat();
  const owner = bySegment.flatMap((words, i) => words.map(() => i));
  /** For each reference word, the segment that it was found in. */
  const foundIn = new Int32Array(reference.length).fill(-1);
  const taken = new Uint8Array(pageWords.length);

  for (const { pageOffset, referenceOffset, length } of findCommonRuns(pageWords, reference)) {
    const isUnmatched = (k: number) => !taken[pageOffset + k] && foundIn[referenceOffset + k] === -1;
    let unmatchedCount = 0;
    for (let k = 0; k < length; k++) if (isUnmatched(k)) unmatchedCount++;
    for (let k = 0; unmatchedCount >= NGRAM_SIZE && k < length; k++) {
      if (!isUnmatched(k)) continue;
      taken[pageOffset + k] = 1;
      foundIn[referenceOffset + k] = owner[pageOffset + k] as number;
    }
  }
  const values = new Float32Array(bySegment.length);
  for (const i of foundIn) if (i >= 0) values[i] = (values[i] as number) + 1 / (bySegment[i]?.length as number);
  labelShortSegments(values, bySegment, reference, foundIn);
  preferFirstCopies(values, bySegment);

  const found = foundIn.filter((i) => i >= 0).length;
  // A reference text that is mostly absent from the page came from a different source.
  const reliability = reference.length === 0 ? 0 : Math.min(1, (found / reference.length / 0.7) ** 2);
  const scale = reliability / (found + 0.1 * layout.words.total + 30);
  const weights = Float32Array.from(
    layout.segments,
    (segment) => (Math.min(getSegmentSize(segment), 1000) + 2) * scale,
  );
  bySegment.forEach((words, i) => {
    if (words.length === 0) values[i] = Math.min(values[i - 1] ?? 0, values[i + 1] ?? 0);
  });
  return { values: values.map((value) => Math.min(1, value * 1.1)), weights };
}

/** Which duplicate the reference matches is arbitrary, and the extractor keeps the first. */
function preferFirstCopies(values: Float32Array, bySegment: string[][]): void {
  const copies = new Map<string, number[]>();
  bySegment.forEach((words, i) => {
    if (words.length > NGRAM_SIZE) copies.getOrInsert(words.join(" "), []).push(i);
  });
  for (const indices of copies.values()) {
    const labels = indices.map((i) => values[i] as number).sort((a, b) => b - a);
    for (const [k, i] of indices.entries()) values[i] = labels[k] as number;
  }
}

/** The word sequences common to both texts, longest first. */
function findCommonRuns(pageWords: string[], reference: string[]) {
  const getNgram = (words: string[], i: number) => words.slice(i, i + NGRAM_SIZE).join(" ");
  const positions = new Map<string, number[]>();
  for (let i = 0; i + NGRAM_SIZE <= reference.length; i++) {
    const gram = getNgram(reference, i);
    positions.set(gram, [...(positions.get(gram) ?? []).slice(0, 60), i]);
  }
  const runs = [];
  for (let pageOffset = 0; pageOffset + NGRAM_SIZE <= pageWords.length; pageOffset++) {
    for (const referenceOffset of positions.get(getNgram(pageWords, pageOffset)) ?? []) {
      if (pageOffset > 0 && pageWords[pageOffset - 1] === reference[referenceOffset - 1]) continue;
      let length = NGRAM_SIZE;
      while (
        pageOffset + length < pageWords.length &&
        pageWords[pageOffset + length] === reference[referenceOffset + length]
      )
        length++;
      runs.push({ pageOffset, referenceOffset, length });
    }
  }
  return runs.sort((a, b) => b.length - a.length);
}

/** Assigns short unmatched reference sequences to the nearest segment with exactly that text. */
function labelShortSegments(values: Float32Array, bySegment: string[][], reference: string[], foundIn: Int32Array) {
  const short = new Map<string, number[]>();
  bySegment.forEach((words, i) => {
    if (words.length < NGRAM_SIZE) short.getOrInsert(words.join(" "), []).push(i);
  });
  let near = foundIn.find((i) => i >= 0) ?? 0;
  for (let referenceOffset = 0; referenceOffset < reference.length; referenceOffset++) {
    for (let length = NGRAM_SIZE - 1; length > 0; length--) {
      if (foundIn.subarray(referenceOffset, referenceOffset + length).some((i) => i >= 0)) continue;
      const candidates = short.get(reference.slice(referenceOffset, referenceOffset + length).join(" ")) ?? [];
      const getDistance = (i: number) => (i > near ? i - near : 2 * (near - i));
      const [best] = candidates
        .filter((i) => (values[i] as number) < 0.5)
        .sort((a, b) => getDistance(a) - getDistance(b));
      if (best === undefined || getDistance(best) > 40 * length) continue;
      values[best] = 1;
      foundIn.fill(best, referenceOffset, referenceOffset + length);
    }
    if ((foundIn[referenceOffset] as number) >= 0) near = foundIn[referenceOffset] as number;
  }
}

/** Labels from the snippets in `keep` and `drop`, propagated to segments of the same template or container. */
export function labelFromSnippets(layout: PageLayout, keep: string[], drop: string[]): Labels {
  const { segments } = layout;
  const templates = layout.templates.representatives;
  const texts = splitSegmentWords(layout).map((words) => words.join(" "));
  const findSegments = (snippet: string) => {
    const needle = splitWords(snippet).join(" ");
    return texts.flatMap((text, i) => (needle && text.includes(needle) ? [i] : []));
  };
  const values = new Float32Array(segments.length);
  const weights = new Float32Array(segments.length);
  const setLabels = (indices: number[], value: number, total: number) => {
    const getSize = (i: number) => Math.min(segments[i]?.words.length ?? 0, 150) + 2;
    const sum = indices.reduce((all, i) => all + getSize(i), 0);
    for (const i of indices) [values[i], weights[i]] = [value, (total * getSize(i)) / sum];
  };

  const kept = keep.map(findSegments).flatMap((found) => (found.length === 1 ? found : []));
  if (kept.length === 0) return { values, weights };
  const [first, last] = [Math.min(...kept), Math.max(...kept)];
  const keptTemplates = new Set(kept.map((i) => templates[i]));
  const createRange = (start: number, end: number) => Array.from({ length: end - start }, (_, k) => start + k);
  setLabels(
    createRange(first, last).filter((i) => keptTemplates.has(templates[i])),
    1,
    0.35,
  );

  const around = drop.flatMap(findSegments).flatMap((i) => {
    let group = segments[i]?.group as Group;
    const isOutsideContent = (ancestor: Group) =>
      (ancestor.start > last || ancestor.end <= first) && !containsIndex(ancestor, layout.title);
    while (group.parent && isOutsideContent(group.parent)) group = group.parent;
    return createRange(group.start, group.end);
  });
  setLabels([...new Set(around)], 0, 0.3);
  for (const snippet of drop) setLabels(findSegments(snippet), 0, 0.08);
  for (const i of kept) setLabels([i], 1, 0.08);
  return { values, weights };
}
