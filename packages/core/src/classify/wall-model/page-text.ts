import { splitTitle } from "../../html/metadata/title.js";
import type { Page } from "../../html/page.js";
import { isSmallPrint } from "../../html/phrases.js";
import type { TextLine } from "../../html/text-regions.js";
import { type ConceptMask, combineConcepts, findTerms, type Term } from "./concepts.js";

export interface MatchedText {
  text: string;
  terms: Term[];
  concepts: ConceptMask;
}

/** The part of a page's text that may be the message of a wall, with the lexicon's terms in it. */
export interface PageText {
  title: string;
  headlines: MatchedText[];
  lines: (MatchedText & { line: TextLine })[];
}

/** A page with more links than this is part of a site, so its header and footer are not its message. */
const MAX_STANDALONE_LINKS = 12;
const MAX_LINE_COUNT = 300;
const MAX_MESSAGE_LINES = 20;
const MAX_LINE_LENGTH = 3000;
const MAX_HEADLINE_LENGTH = 150;

function matchText(text: string): MatchedText {
  const terms = findTerms(text.slice(0, MAX_LINE_LENGTH));
  return { text, terms, concepts: combineConcepts(terms) };
}

export function matchPageText({ textRegions, anchors, documentTitle }: Page): PageText {
  const { main, boilerplate, overlays, prose } = textRegions;
  const lines = [
    ...main,
    ...(anchors.length <= MAX_STANDALONE_LINKS ? boilerplate.filter((line) => line.prose > line.links) : []),
    // A dialog is the message only if nothing is behind it.
    ...(prose < 20 ? overlays : []),
  ]
    .slice(0, MAX_LINE_COUNT)
    .filter((line) => !isSmallPrint(line));
  const heading = lines.find(({ level }) => level === 1) ?? lines.find(({ level }) => level > 0);
  // A notice often has a logo as its first heading, or only bold text.
  const firstLine = lines.find((line) => line.prose > line.links && line !== heading);
  const isFirstLineHeadline = firstLine && (firstLine.level > 0 || !heading);
  return {
    title: documentTitle.slice(0, MAX_HEADLINE_LENGTH),
    headlines: [...splitTitle(documentTitle), heading?.text, isFirstLineHeadline && firstLine.text]
      .filter((headline) => typeof headline === "string")
      .slice(-8)
      .map((headline) => matchText(headline.slice(0, MAX_HEADLINE_LENGTH))),
    lines: lines.map((line) => ({ ...matchText(line.text), line })),
  };
}

/** The text that the n-gram model scores: the title and the lines that are not only links or controls. */
export const getMessageText = ({ title, lines }: PageText) =>
  [
    title,
    ...lines
      .filter(({ line }) => line.prose > 0)
      .slice(0, MAX_MESSAGE_LINES)
      .map(({ text }) => text),
  ].join(" ");
