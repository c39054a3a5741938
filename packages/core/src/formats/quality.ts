import { type Block, estimateTokens } from "../block.js";
import type { Quality } from "../document.js";

/** About two paragraphs, at which `lengthPrior` reaches 1. */
const FULL_TOKENS = 200;
const THIN_TOKENS = 8;
const MAX_NOISE = 0.5;

const roundToThousandths = (value: number) => Math.round(value * 1000) / 1000;

/** Scores `blocks`. `noise` is the fraction of their words that the extractor expects to be boilerplate. */
export function assessQuality(blocks: readonly Block[], noise = 0): Quality {
  let tokenCount = 0;
  let characterCount = 0;
  let linkCharacterCount = 0;
  for (const { text, links } of blocks) {
    if (tokenCount < FULL_TOKENS) tokenCount += estimateTokens(text);
    characterCount += text.length;
    for (const link of links) linkCharacterCount += link.text.length;
  }
  const contentDensity = characterCount === 0 ? 0 : Math.max(0, 1 - linkCharacterCount / characterCount);
  const semanticRichness = Math.min(1, new Set(blocks.map((block) => block.type)).size / 4);
  const lengthPrior = Math.min(1, tokenCount / FULL_TOKENS);
  const score = (1 - noise) * (0.5 * contentDensity + 0.2 * semanticRichness + 0.3 * lengthPrior);
  return {
    score: roundToThousandths(score),
    noise: roundToThousandths(noise),
    contentDensity: roundToThousandths(contentDensity),
    semanticRichness: roundToThousandths(semanticRichness),
    lengthPrior: roundToThousandths(lengthPrior),
    verdict:
      tokenCount < THIN_TOKENS ? "thin" : noise > MAX_NOISE ? "noisy" : lengthPrior < 1 ? "short_quality" : "rich",
  };
}
