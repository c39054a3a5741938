import { combineConcepts, findTerms } from "../../packages/core/src/classify/wall-model/concepts.js";
import { PRIMARY_CONCEPTS, WALL_KINDS, type WallKind } from "../../packages/core/src/classify/wall-model/kinds.js";
import {
  BUCKET_COUNT,
  getNgramScale,
  hashNgrams,
  NGRAM_CLASSES,
  type NgramClass,
  type NgramWeights,
  WEIGHT_UNIT,
} from "../../packages/core/src/classify/wall-model/ngram-model.js";
import { getMessageText, matchPageText } from "../../packages/core/src/classify/wall-model/page-text.js";
import { loadHtml } from "../../packages/core/src/formats/html/load-html.js";
import { getGroupFold } from "../folds.js";
import { createSeededRandom } from "../random.js";
import { loadCatalogs } from "./catalogs.js";
import { type CorpusPage, getGroup, KINDS_BY_LABEL } from "./examples.js";
import type { Label, Sample } from "./samples.js";

export interface NgramRow {
  buckets: number[];
  /** An index of `NGRAM_CLASSES`, or -1 for content. */
  classIndex: number;
  /** Undefined for a row that every fold trains on. */
  fold: number | undefined;
  weight: number;
}

const EPOCH_COUNT = 8;
const LEARNING_RATE = 1.5;
/** The log-odds of each class for a text with no known n-gram. Fixed, it keeps common n-grams from learning the prior. */
const BIAS = -4;
const PASSAGES_PER_PAGE = 4;
/** How many messages of each catalog are considered as content, on average. */
const CONTENT_SAMPLING_SIZE = 450;
const MESSAGE_WEIGHT = 0.1;
/** It keeps the steps of a rare n-gram small, in place of a penalty. */
const INITIAL_SQUARED_GRADIENT = 0.3;
const MIN_PASSAGE_LENGTH = 30;
const MAX_WALL_MESSAGE_LENGTH = 200;
/** The translations of an English message that matches a pattern are weak examples of a kind's wording. */
const MESSAGE_PATTERNS: [WallKind, RegExp][] = [
  [
    "block_notice",
    /\b(?:blocked|denied|forbidden|banned|prohibited|restricted|unsafe)\b|not (?:allowed|permitted|have permission) to (?:access|view)/i,
  ],
  ["login_prompt", /\b(?:log|sign) ?in\b|(?:enter|lost|forgot).{0,12} password|authenticat|verification/i],
];

/** The texts of the samples and of real walls, and as content, passages of real pages and translated messages. */
export function listNgramRows(corpus: readonly CorpusPage[], samples: readonly Sample[]): NgramRow[] {
  const random = createSeededRandom(3);
  const rows: NgramRow[] = [];
  const addRow = (text: string, label: Label, weight: number, group?: string) =>
    rows.push({
      buckets: hashNgrams(text),
      classIndex: label === "content" ? -1 : NGRAM_CLASSES.indexOf(WALL_KINDS[label].ngramClasses[0] as NgramClass),
      fold: group === undefined ? undefined : getGroupFold(group),
      weight,
    });

  for (const { line, label, parts } of samples) {
    const texts = parts.map((part) => part.replace(/<[^>]*>|^\[\w+\]/g, " "));
    addRow(texts.join(" "), label, 1, line);
    for (const text of texts) if (text.length > MIN_PASSAGE_LENGTH) addRow(text, label, 1 / texts.length, line);
  }
  for (const page of corpus) {
    const [kind] = page.vendor ? (KINDS_BY_LABEL[page.kind ?? ""] ?? []) : [];
    if (kind) addRow(getMessageText(matchPageText(loadHtml({ body: page.bytes }).page)), kind, 1, getGroup(page));
    const passages = (page.text?.split("\n") ?? page.with ?? []).filter(({ length }) => length > MIN_PASSAGE_LENGTH);
    for (const passage of passages)
      if (random() < PASSAGES_PER_PAGE / passages.length) addRow(passage, "content", 0.3, getGroup(page));
  }
  // Without ordinary text in a language, its commonest words would count towards a wall.
  const labels = new Map<string, Label | undefined>();
  for (const messages of loadCatalogs()) {
    for (const { english, translation } of messages) {
      const label = labels.getOrInsertComputed(english, labelMessage);
      if (label === "content" ? random() < CONTENT_SAMPLING_SIZE / messages.length : label)
        addRow(translation, label as Label, MESSAGE_WEIGHT);
    }
  }
  return rows
    .map((row) => ({ row, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ row }) => row);
}

function labelMessage(english: string): Label | undefined {
  const kind = MESSAGE_PATTERNS.find(([, pattern]) => pattern.test(english))?.[0];
  if (kind) return english.length <= MAX_WALL_MESSAGE_LENGTH ? kind : undefined;
  // In many languages, a block of a document has the same stem as "blocked".
  const isNeutral = !/block|allowed/i.test(english) && !(combineConcepts(findTerms(english)) & PRIMARY_CONCEPTS);
  return isNeutral && english.length > MIN_PASSAGE_LENGTH ? "content" : undefined;
}

/** Fits multinomial logistic regression by AdaGrad, with content as the reference class. */
export function fitNgramModel(rows: readonly NgramRow[]): NgramWeights {
  const classCount = NGRAM_CLASSES.length;
  const weights = new Float32Array(BUCKET_COUNT * classCount);
  const squaredGradients = new Float32Array(weights.length).fill(INITIAL_SQUARED_GRADIENT);
  const odds = new Float64Array(classCount);
  for (let epoch = 0; epoch < EPOCH_COUNT; epoch++) {
    for (const { buckets, classIndex, weight } of rows) {
      const scale = getNgramScale(buckets.length);
      let totalOdds = 1;
      for (let k = 0; k < classCount; k++) {
        let sum = 0;
        for (const bucket of buckets) sum += weights[bucket * classCount + k] as number;
        odds[k] = Math.exp(sum * scale + BIAS);
        totalOdds += odds[k] as number;
      }
      for (let k = 0; k < classCount; k++) {
        const gradient = weight * scale * ((odds[k] as number) / totalOdds - Number(k === classIndex));
        for (const bucket of buckets) {
          const index = bucket * classCount + k;
          const total = (squaredGradients[index] as number) + gradient * gradient;
          squaredGradients[index] = total;
          weights[index] = (weights[index] as number) - (LEARNING_RATE * gradient) / Math.sqrt(total);
        }
      }
    }
  }

  return Int8Array.from(weights, (value) => Math.max(-127, Math.min(127, Math.round(value / WEIGHT_UNIT))));
}
