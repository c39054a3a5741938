import { globSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { serializeOuter } from "parse5";
import { findTerms, foldText } from "../../packages/core/src/classify/wall-model/concepts.js";
import type { WallKind } from "../../packages/core/src/classify/wall-model/kinds.js";
import { matchPageText } from "../../packages/core/src/classify/wall-model/page-text.js";
import { loadHtml } from "../../packages/core/src/formats/html/load-html.js";
import { splitTitle } from "../../packages/core/src/html/metadata/title.js";
import type { Page } from "../../packages/core/src/html/page.js";
import {
  createElement,
  type Element,
  getChildElements,
  getText,
  isElement,
  setChildren,
} from "../../packages/core/src/html/tree.js";
import { getGroupFold } from "../folds.js";
import { createSeededRandom } from "../random.js";
import { type Label, OLD_LAYOUTS, pickItem, type Random, renderBody, renderSample, type Sample } from "./samples.js";
import { MOJIBAKE_LETTERS, scrambleWords } from "./scramble.js";

/** A page of the corpus. Walls have `kind` and `vendor`. */
export interface CorpusPage {
  set: string;
  id: string;
  url: string;
  bytes: Uint8Array;
  kind?: string;
  vendor?: string;
  text?: string;
  /** Passages of the main text. */
  with?: string[];
}

export interface WallExample {
  /** The row of the report. */
  set: string;
  name: string;
  fold: number;
  /** The kinds that count as correct; empty for content. */
  kinds: readonly WallKind[];
  /** Words were replaced, so the kind of wall may no longer be apparent. */
  isScrambled?: boolean;
  weight: number;
  page: Page;
}

const LAYOUT_COUNT = 6;
export const KINDS_BY_LABEL: Record<string, WallKind[]> = {
  "network-block": ["block_notice"],
  login: ["login_form", "login_prompt"],
  "two-factor": ["code_prompt", "login_prompt", "login_form"],
  challenge: ["challenge_wording"],
  "server-default": ["server_default", "under_construction"],
  parked: ["parked_domain", "under_construction"],
};
/** Debian's sqlite3-doc, git-doc, postgresql-doc-15 and python3.11-doc have many short pages on errors and access. */
const MANUALS = "/usr/share/doc/{sqlite3,git-doc,postgresql-doc-15,python3.11}/**/*.html";
const MAX_MANUAL_BYTES = 20_000;
const FRAGMENTS_PER_PAGE = 3;
/** In characters. */
const MAX_TEMPLATE_PROSE = 500;
const PERTURBATION_COUNT = 4;
/** An article may have the title and heading of a wall. */
const WALL_HEADLINES = [
  "404 Not Found",
  "Access denied",
  "Sign in",
  "Blocked",
  "Coming soon",
  "Error",
  "Captcha",
  "Cookies",
  "Two-factor authentication",
  "It works",
  "Placeholder",
  "Test page",
];
const DESCRIPTION_TAG = '<meta name="description" content="Quay">';
const LOGIN_BOX = ["[user] Username", "[password] Password", "(Log in)"];

/** The pages of one vendor, site or sample share a fold. */
export const getGroup = ({ vendor, url }: CorpusPage) => vendor ?? new URL(url).hostname;

const createExample = (
  set: string,
  name: string,
  group: string,
  body: string | Uint8Array,
  url?: string,
): WallExample => ({
  set,
  name,
  fold: getGroupFold(group),
  kinds: [],
  weight: 1,
  page: loadHtml({ body, url }).page,
});

/** Yields lazily, so that the caller can release each page. */
export function* generateExamples(corpus: readonly CorpusPage[], samples: readonly Sample[]): Generator<WallExample> {
  const random = createSeededRandom(5);
  yield* generateRealWalls(
    corpus.filter(({ vendor }) => vendor),
    random,
  );
  // An empty label marks a script shell.
  for (const page of corpus) if (!page.vendor && page.text !== "") yield* generateFromContent(page, samples, random);
  for (const path of globSync(MANUALS).sort()) {
    const bytes = readFileSync(path);
    if (bytes.length <= MAX_MANUAL_BYTES)
      yield { ...createExample("manual pages", path, dirname(path), bytes), weight: 3 };
  }
  for (const { line, label, parts } of samples) {
    const set = label === "content" ? "invented content" : "invented walls";
    const kinds = listKinds(label);
    for (let i = 0; i < LAYOUT_COUNT; i++)
      yield {
        ...createExample(set, line, line, renderSample(parts, label, random)),
        kinds,
        weight: (label === "content" ? 6 : 3) / LAYOUT_COUNT,
      };
    const isMojibake = random() < (label === "block_notice" ? 0.25 : 0.02);
    const html = scrambleWords(
      renderSample(parts, label, random),
      random,
      isMojibake ? { letters: MOJIBAKE_LETTERS } : {},
    );
    yield {
      ...createExample(`${set}, every word unknown`, line, line, html),
      kinds,
      isScrambled: true,
      weight: label === "content" ? 1.5 : 0.3,
    };
  }
}

function* generateRealWalls(walls: readonly CorpusPage[], random: Random): Generator<WallExample> {
  const examples = walls.map((wall) => {
    const example = createExample("real walls", `${wall.kind} ${wall.id}`, getGroup(wall), wall.bytes, wall.url);
    const { headlines, lines } = matchPageText(example.page);
    const terms = new Set([...headlines, ...lines].flatMap((text) => text.terms));
    return { wall, terms, example: { ...example, kinds: KINDS_BY_LABEL[wall.kind ?? ""] ?? [], weight: 5 } };
  });
  for (const { wall, terms, example } of examples) {
    yield example;
    const createVariant = (set: string, isUnknown?: (word: string) => boolean) => ({
      ...createExample(set, example.name, getGroup(wall), scrambleWords(example.page.html, random, { isUnknown })),
      kinds: example.kinds,
      isScrambled: true,
    });
    // The lexicon was written with these walls in view, so a term that no other fold has may be there for this page.
    const ownWords = [...terms]
      .filter((term) => !examples.some((other) => other.example.fold !== example.fold && other.terms.has(term)))
      .flatMap(({ text }) => text.trim().split(" "));
    yield createVariant("real walls, lexicon held out", (word) =>
      ownWords.some((own) =>
        own.length > 3 || /[^a-z]/.test(own) ? foldText(word).includes(own) : foldText(word) === own,
      ),
    );
    for (let i = 0; i < PERTURBATION_COUNT; i++)
      yield { ...createVariant("real walls, a third of the words unknown", () => random() < 1 / 3), weight: 0.5 };
    yield { ...createVariant("real walls, every word unknown"), weight: 3 };
  }
}

function* generateFromContent(source: CorpusPage, samples: readonly Sample[], random: Random): Generator<WallExample> {
  const name = `${source.set}/${source.id}`;
  const group = getGroup(source);
  // Callers of `htmlToMarkdown` may omit the URL, and absolute links into the site then look external.
  const url = random() < 0.5 ? source.url : undefined;
  const example = createExample("real content", name, group, source.bytes, url);
  yield { ...example, weight: 10 };

  const fragments = pickFragments(example.page.body, source.text);
  for (const html of fragments) yield createExample("fragments of real content", name, group, html);
  if (fragments.length === 0) return;
  // The corpus has few short pages, so each real title and its paragraphs also make one.
  const title = example.page.documentTitle.replaceAll("<", "&lt;");
  const wallHeadline = pickItem(WALL_HEADLINES, random);
  const hasWallHeadline = stripTags(fragments.join("")).length > 600 && random() < 0.15;
  const parts = hasWallHeadline
    ? [wallHeadline, `# ${wallHeadline}`, ...fragments]
    : [title, `# ${splitTitle(title)[0]}`, ...fragments.slice(0, 1 + random() * 3)];
  if (random() < 0.02) parts.push(...LOGIN_BOX);
  if (random() < 0.1) {
    const opening = stripTags(fragments.at(-1) ?? "").slice(0, 40 + random() * 150);
    const html = renderSample([wallHeadline, `# ${wallHeadline}`, opening], "content", random);
    yield { ...createExample("real sentence under a wall's headline", name, group, html), weight: 0.3 };
  }
  yield createExample("real content, shortened", name, group, renderSample(parts, "content", random));
  const paragraphs =
    source.text
      ?.split("\n")
      .filter(Boolean)
      .slice(0, 2 + random() * 10) ?? [];
  if (paragraphs.length > 0 && random() < 0.5) {
    const html = pickItem(OLD_LAYOUTS, random).replace("%", () =>
      paragraphs.map((text) => `<p>${text.replaceAll("<", "&lt;")}</p>`).join(""),
    );
    yield {
      ...createExample("real content in an old layout", name, group, `<title>${title}</title>${html}`),
      weight: 0.2,
    };
  }

  const template = extractTemplate(example.page.body);
  if (!template) return;
  // Most walls that have a site's menus are logins.
  const label = pickItem(
    ["content", "content", "login_prompt", "login_prompt", "login_prompt", "block_notice"] as const,
    random,
  );
  const needsPassword = label === "login_prompt" && random() < 0.7;
  const sample = pickItem(
    samples.filter((each) => each.label === label && (!needsPassword || each.line.includes("[password]"))),
    random,
  );
  const html = `<title>${sample.parts[0]}</title>${random() < 0.6 ? DESCRIPTION_TAG : ""}${template(renderBody(sample.parts.slice(1), label, random))}`;
  const set = `invented ${needsPassword ? "password forms" : label === "content" ? "content" : "walls"} in a real site's template`;
  yield {
    ...createExample(set, `${name} ${sample.line}`, sample.line, html, url),
    kinds: listKinds(label),
    weight: needsPassword ? 2 : label === "block_notice" ? 0.5 : 1,
  };
}

const listKinds = (label: Label): WallKind[] =>
  label === "content" ? [] : label === "login_prompt" ? [label, "login_form"] : [label];
const stripTags = (html: string) => html.replace(/<[^>]*>/g, "");

/** Returns a function that renders `body` with other markup in place of its main text, if little other text remains. */
function extractTemplate(body: Element): ((markup: string) => string) | undefined {
  const measureParagraphs = (element: Element): number =>
    element.tagName === "p"
      ? getText(element).length
      : getChildElements(element).reduce((sum, child) => sum + measureParagraphs(child), 0);
  const minLength = measureParagraphs(body) - MAX_TEMPLATE_PROSE;
  if (minLength < MAX_TEMPLATE_PROSE) return undefined;
  const findContainer = (element: Element): Element => {
    const child = /^(?:main|article)$/.test(element.tagName)
      ? undefined
      : getChildElements(element).find((each) => measureParagraphs(each) >= minLength);
    return child ? findContainer(child) : element;
  };
  const container = findContainer(body);
  if (container === body) return undefined;
  setChildren(container, [createElement("slot-marker")]);
  const html = serializeOuter(body);
  return (markup) => html.replace("<slot-marker></slot-marker>", () => markup);
}

/** The paragraphs of a page's content that are densest in wall terms, and so the hardest to tell from a wall. */
function pickFragments(body: Element, mainText: string | undefined): string[] {
  const listParagraphs = (element: Element): Element[] =>
    element.tagName === "p" ? [element] : element.childNodes.filter(isElement).flatMap(listParagraphs);
  const paragraphs = listParagraphs(body)
    .map((element) => ({ element, text: getText(element).trim() }))
    .filter(({ text }) => text.length > 30);
  // Without a label, the first and last thirds are left out, since they have the notices of the site.
  const content = mainText
    ? paragraphs.filter(({ text }) => mainText.includes(text.slice(0, 30)))
    : paragraphs.slice(Math.ceil(paragraphs.length / 3), Math.floor((2 * paragraphs.length) / 3));
  return content
    .map(({ element, text }) => ({ element, density: findTerms(text).length / (text.length + 100) }))
    .sort((a, b) => b.density - a.density)
    .slice(0, FRAGMENTS_PER_PAGE)
    .map(({ element }) => serializeOuter(element));
}
