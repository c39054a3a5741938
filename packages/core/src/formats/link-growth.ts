import { createLimitError } from "../failure.js";

/** The limit in characters: a constant, plus a factor of the document's length. */
const BASE_URL_CHARACTERS = { base: 2_000_000, perCharacter: 5 };

/** The base URL is repeated in every relative link, so a long one with many links would multiply the output size. */
export function assertLinkGrowth(repeatedLength: number, document: string): void {
  const maxLength = BASE_URL_CHARACTERS.base + BASE_URL_CHARACTERS.perCharacter * document.length;
  if (repeatedLength > maxLength)
    throw createLimitError("link_growth", maxLength, "characters of base URLs in its links");
}
