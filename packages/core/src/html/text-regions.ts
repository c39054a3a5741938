import type { Token } from "parse5";
import { countQuarterTokens } from "../block.js";
import { getClassListCache } from "./nodes.js";
import { CONSENT_TERMS } from "./phrases.js";
import {
  BLOCK_TAGS,
  type ChildNode,
  collapseWhitespace,
  type Element,
  findElement,
  getAttribute,
  getClassAndId,
  getHeadingLevel,
  isElement,
  isGenericTag,
  isIndentation,
  isText,
} from "./tree.js";

/** The text of one block element. Sizes are in characters, and a CJK character counts as four. */
export class TextLine {
  text = "";
  /** The size of the text outside links and controls. */
  prose = 0;
  links = 0;

  /** @param level 1 to 6 for a heading, else 0. */
  constructor(readonly level: number) {}
}

/** A page's text, split into the main region, boilerplate and overlays. */
export interface TextRegions {
  main: TextLine[];
  /** Menus, headers, footers and sidebars. */
  boilerplate: TextLine[];
  /** Dialogs and cookie notices. */
  overlays: TextLine[];
  /** The sizes of the text in `main`. */
  prose: number;
  links: number;
  /** The number of videos and images with alt text in the main region. */
  mediaCount: number;
  /** A password field is in the main region or in a dialog before it. Headers and sidebars do not count. */
  hasPasswordField: boolean;
  /** The number of other text fields in the main region. */
  fieldCount: number;
  /** The main region has an empty mount point for a script. */
  hasEmptyMount: boolean;
  /** The index in `main` of the last empty container with an id, which a script may populate. */
  emptyContainerIndex: number | undefined;
}

type Region = "main" | "boilerplate" | "overlays";
type Counter = "prose" | "links";

/** Exceeds the length of any teaser before a paywall. */
export const MAX_SCANNED_PROSE = 6000;
const MIN_CONTENT_PROSE = 2500;

const BOILERPLATE_TAGS = new Set(["nav", "header", "footer", "aside", "select"]);
const BOILERPLATE_ROLES = /^(?:navigation|banner|contentinfo|complementary|search|menu|menubar)$/;
const BOILERPLATE_NAMES =
  /(?:^|\s)(?:(?:site|main|global|top|primary)[-_]?)?(?:nav|navbar|navigation|menu|header|masthead|footer|sidebar|skip[-\w]*|copyright|breadcrumbs?)(?:\s|$)/i;
const OVERLAY_NAMES =
  /cookie[-_]?(?:banner|notice|bar|consent|law|pop|modal|message)|consent|gdpr|onetrust|didomi|cookiebot|modal(?![-_]?open)|popup/i;
const MOUNT_POINT_NAME =
  /^(?:root|app|app-root|application|mount|__next|__nuxt|___gatsby|svelte|(?:react|vue|ember|story|page)[-_]?(?:root|app))$/i;
const WIDGET_NAMES = /(?:^|[^a-z])ads?(?:[^a-z]|$)|advert|banner|comment|disqus|share|search|top|fb-root/i;
const PAYWALL_NAMES = /paywall|upgrade/i;
const NON_TEXT_INPUT_TYPES = /^(?:submit|button|checkbox|radio|search|image)$/;

const isMain = (element: Element) => element.tagName === "main" || getAttribute(element, "role") === "main";

const isPage = (element: Element) => isMain(element) || element.tagName === "article";
const isMainOrTitle = (element: Element) => isMain(element) || element.tagName === "h1";

/** Normalizes whitespace and apostrophes for phrase matching. */
export const normalizeText = (text: string) => collapseWhitespace(text).replaceAll("’", "'");

export const sumProse = (lines: readonly TextLine[]) => lines.reduce((sum, line) => sum + line.prose, 0);

/** Whether the page has too much prose to be a wall or a shell. Boilerplate counts, since pages mislabel content. */
export const hasEnoughText = ({ prose, boilerplate, overlays }: TextRegions) =>
  prose >= MIN_CONTENT_PROSE ||
  sumProse(boilerplate) >= MIN_CONTENT_PROSE ||
  sumProse(overlays.filter(({ text }) => !CONSENT_TERMS.test(text))) >= MIN_CONTENT_PROSE;

/** Stops once the main region reaches `maxProse`, since walls and shells are short. */
export function computeTextRegions(body: Element, maxProse = MAX_SCANNED_PROSE): TextRegions {
  const regions: TextRegions = {
    main: [],
    boilerplate: [],
    overlays: [],
    prose: 0,
    links: 0,
    mediaCount: 0,
    hasPasswordField: false,
    fieldCount: 0,
    hasEmptyMount: false,
    emptyContainerIndex: undefined,
  };
  new RegionScanner(regions, maxProse).scanChildren(body, "main", "prose", 0, false);
  for (const line of regions.main) line.text = normalizeText(line.text);
  for (const line of regions.overlays) line.text = normalizeText(line.text);
  return regions;
}

class RegionScanner {
  private line: TextLine | undefined;

  constructor(
    private readonly regions: TextRegions,
    private readonly maxProse: number,
  ) {}

  scanChildren(parent: Element, region: Region, counter: Counter, level: number, inContent: boolean): void {
    const { regions } = this;
    const { childNodes } = parent;
    for (let i = 0; i < childNodes.length && regions.prose < this.maxProse; i++) {
      const node = childNodes[i] as ChildNode;
      if (isElement(node)) this.scanElement(node, region, counter, level, inContent);
      else if (!isText(node)) continue;
      else if (!isIndentation(node)) this.addText(node.value, region, counter, level);
      else if (this.line) this.line.text += node.value;
    }
  }

  private scanElement(element: Element, outer: Region, counter: Counter, level: number, inContent: boolean): void {
    const { regions } = this;
    const { tagName } = element;
    const region = outer === "overlays" ? outer : (classifyRegion(element, inContent, outer) ?? outer);
    const breaksLine = region !== outer || BLOCK_TAGS.has(tagName) || tagName === "button";
    if (breaksLine) this.line = undefined;
    else if (this.line && tagName === "br") this.line.text += " ";
    const before = regions.prose + regions.links + regions.mediaCount;
    const isControl = tagName === "a" || tagName === "button" || tagName === "label";
    const isContent = inContent || tagName === "article" || isMain(element);
    this.scanChildren(element, region, isControl ? "links" : counter, getHeadingLevel(tagName) || level, isContent);
    if (region === "overlays" && regions.prose === 0 && getAttribute(element, "type") === "password")
      regions.hasPasswordField = true;
    if (region === "main") countElement(element, regions, regions.prose + regions.links + regions.mediaCount - before);
    if (breaksLine) this.line = undefined;
  }

  private addText(value: string, region: Region, counter: Counter, level: number): void {
    const size = countQuarterTokens(value.trim());
    if (!this.line && size === 0) return;
    if (!this.line) {
      this.line = new TextLine(level);
      this.regions[region].push(this.line);
    }
    this.line.text += value;
    addSize(this.line, counter, size);
    if (region === "main") addSize(this.regions, counter, size);
  }
}

function addSize(sizes: Record<Counter, number>, counter: Counter, size: number): void {
  if (counter === "prose") sizes.prose += size;
  else sizes.links += size;
}

function countElement(element: Element, regions: TextRegions, size: number): void {
  const { tagName } = element;
  if (tagName === "input" || tagName === "textarea") {
    const type = getAttribute(element, "type")?.toLowerCase() ?? "";
    if (type === "password") regions.hasPasswordField = true;
    else if (!NON_TEXT_INPUT_TYPES.test(type)) regions.fieldCount++;
  } else if (
    tagName === "video" ||
    (tagName === "img" && !/^$|logo|loading|spinner/i.test(getAttribute(element, "alt") ?? ""))
  ) {
    regions.mediaCount++;
  } else if (size === 0 && (isMain(element) || MOUNT_POINT_NAME.test(getAttribute(element, "id") ?? tagName))) {
    regions.hasEmptyMount = true;
  } else if (size === 0 && isNamedContainer(element)) {
    regions.emptyContainerIndex = regions.main.length;
  }
}

function isNamedContainer(element: Element): boolean {
  if (element.childNodes.length > 1 || (element.tagName !== "div" && element.tagName !== "section")) return false;
  const name = getAttribute(element, "id") ?? getAttribute(element, "data-sitekey");
  return name !== undefined && !WIDGET_NAMES.test(name);
}

function classifyNames(names: string): Region {
  return OVERLAY_NAMES.test(names) ? "overlays" : BOILERPLATE_NAMES.test(names) ? "boilerplate" : "main";
}

function classifyRegion(element: Element, inContent: boolean, outer: Region): Region | undefined {
  const { tagName, attrs } = element;
  let byClass: Region = "main";
  let byId: Region = "main";
  let role: string | undefined;
  for (let i = 0; i < attrs.length; i++) {
    const attribute = attrs[i] as Token.Attribute;
    const { name, value } = attribute;
    if (name === "class") {
      const cache = getClassListCache(attribute);
      cache.region ??= classifyNames(value);
      byClass = cache.region;
    } else if (name === "id") byId = classifyNames(value);
    else if (name === "role") role = value;
  }
  // An unclosed or misnamed wrapper may contain the whole page.
  if (tagName === "dialog" || role?.endsWith("dialog") || byClass === "overlays" || byId === "overlays") {
    return isPage(element) || findElement(element, isPage) ? undefined : "overlays";
  }
  if (
    outer === "boilerplate" ||
    tagName === "main" ||
    role === "main" ||
    !(
      (!isGenericTag(tagName) && BOILERPLATE_TAGS.has(tagName)) ||
      (role && BOILERPLATE_ROLES.test(role)) ||
      byClass === "boilerplate" ||
      byId === "boilerplate"
    )
  )
    return undefined;
  if (tagName === "aside" && PAYWALL_NAMES.test(getClassAndId(element))) return undefined;
  // An article has its own header, and an index page may consist of navigation only.
  if (inContent && (tagName === "header" || tagName === "nav")) return undefined;
  // A page about copyright or menus may have a section of that name that contains its title.
  return findElement(element, inContent ? isMainOrTitle : isMain) ? undefined : "boilerplate";
}
