import type { Page } from "../../html/page.js";
import { hasEnoughText, MAX_SCANNED_PROSE } from "../../html/text-regions.js";
import { combineConcepts, findTerms } from "./concepts.js";
import { PRIMARY_CONCEPTS } from "./kinds.js";

/** A notice in several languages or a server's default page is long, but has few links. */
export const MAX_LONG_WALL_LINKS = 40;
/** In characters. More link text than this in the main region is an index or a listing. */
const MAX_LINK_TEXT = 4000;
/** In characters. A login page may have any amount of menus, but not more prose than this beside them. */
const MAX_LOGIN_PROSE = 1500;
/** In characters. A page of a site with more prose than this is a wall only if its opening has a term of one. */
const MAX_UNSCREENED_PROSE = 600;
const OPENING_LINE_COUNT = 4;

/** A quick test that most content pages fail, so that they never reach the model. */
export function isCandidate({ textRegions, anchors, documentTitle }: Page): boolean {
  const { prose, links, main, hasPasswordField } = textRegions;
  if (hasPasswordField && prose < MAX_LOGIN_PROSE) return true;
  if (links > MAX_LINK_TEXT || prose >= MAX_SCANNED_PROSE) return false;
  if (anchors.length <= MAX_LONG_WALL_LINKS) return true;
  if (hasEnoughText(textRegions)) return false;
  if (prose <= MAX_UNSCREENED_PROSE) return true;
  const opening = main.filter((line) => line.prose > line.links).slice(0, OPENING_LINE_COUNT);
  const texts = [documentTitle, ...opening.map(({ text }) => text.slice(0, 200))];
  return (combineConcepts(texts.flatMap(findTerms)) & PRIMARY_CONCEPTS) !== 0;
}
