import type { Token } from "parse5";
import type { ElementIndex } from "../element-index.js";
import { memoize } from "../memoize.js";
import {
  type ChildNode,
  type Element,
  findElement,
  getAttribute,
  getClassAndId,
  getParent,
  getText,
  isElement,
  isIndentation,
  isText,
} from "../tree.js";
import { detectHidingMethod, type HidingMethod, matchesBackgroundColor } from "./declarations.js";
import { findRevealedNames, hasRevealedName } from "./script-reveals.js";
import { Stylesheet } from "./stylesheet.js";

/** `revealed` means initially hidden, but shown by a click or a script. */
export type Visibility = "shown" | "revealed" | "hidden";

const DISCLOSURE_NAMES =
  /(?:^|[^a-z])(?:tabs?(?:[^a-z]|$|pan|cont|item)|more|faq|answers?|slides?|swiper|slick)|accordi[oa]n|collaps|expand|toggle|spoiler|carousel|disclosure|transcript|(?:read|show|see|view)more|full.?(?:text|desc|content|review|bio)|long.?desc|truncat/i;
const DISCLOSURE_ATTRIBUTE =
  /^(?:x-show|x-cloak|x-collapse|v-show|v-cloak|ng-cloak|data-(?:state|tab|accordion|collaps|toggle|slide).*)$/;
const ANIMATION_NAMES = /fade|reveal|anim|appear|invisible|aos|wow|scroll|slide|motion|lazy|transition|loading/i;
const OVERLAY_NAMES = /modal|popup|dialog|cookie|consent|lightbox/i;
const CONDITIONAL_NAMES =
  /paywall|premium|subscri|member|(?<!b)lock|gate[d\s_-]|error|success|thank|warning|alert|menu|nav|search|login|\bform\b|banner/i;
const READ_MORE_LABEL =
  /^\W*(?:(?:read|show|see|view|load) (?:more|all|full)|continue reading|expand|more\W*$|mehr|weiterlesen|(?:lire|voir|afficher) (?:la suite|plus)|(?:leer|ver) m[aá]s|(?:leia|ver) mais)/i;
const PLAIN_TAGS = /^(?:p|span|b|i|u|em|strong|small|br|div)$/;

const NON_TEXT_TAGS = new Set(["script", "style", "noscript", "svg"]);

const MIN_REVEALED_LENGTH = 200;
const MIN_PAGE_SHARE = 0.4;
const MIN_PAGE_ELEMENTS = 40;
/**
 * A hidden container with this many elements is a section that fades in or, with headings or tables, a collapsed one.
 */
const MIN_SECTION_ELEMENTS = 12;

/** Distinguishes permanently hidden text, a vector for prompt injection, from content that can be revealed. */
export class VisibilityClassifier {
  readonly stylesheet: Stylesheet;
  private readonly tags: ElementIndex["tags"];
  private readonly panels: ReadonlySet<Element>;
  private readonly targetIds: ReadonlySet<string>;
  private readonly detectInStyle = memoize(detectInlineHidingMethod);
  /** Cached per parent, since one parent may have any number of hidden children. */
  private readonly disclosures = new Map<Element | undefined, boolean>();
  private revealedNames: Set<string> | undefined;
  private pageSize: number | undefined;

  constructor(
    private readonly body: Element,
    { tags, targetIds, tabParts }: ElementIndex,
  ) {
    this.stylesheet = new Stylesheet(tags.style);
    this.tags = tags;
    this.panels = new Set(tabParts.filter(({ isTab }) => !isTab).map(({ element }) => element));
    this.targetIds = targetIds;
  }

  classifyElement(element: Element, previous: Element | undefined, next: Element | undefined): Visibility {
    const hidingMethod = this.findHidingMethod(element);
    return hidingMethod ? this.classifyHiddenElement(element, hidingMethod, previous, next) : "shown";
  }

  findHidingMethod(element: Element): HidingMethod | undefined {
    let classes: string | undefined;
    let id: string | undefined;
    const { attrs } = element;
    for (let i = 0; i < attrs.length; i++) {
      const { name, value } = attrs[i] as Token.Attribute;
      if (name === "class") classes = value;
      else if (name === "id") id = value;
      else if (name === "hidden") return "display";
      else if (name === "style") {
        const hidingMethod = this.detectInStyle(value);
        if (hidingMethod) return hidingMethod;
      }
    }
    return classes || id ? this.stylesheet.findHidingMethod(element, classes, id) : undefined;
  }

  private classifyHiddenElement(
    element: Element,
    hidingMethod: HidingMethod,
    previous?: Element,
    next?: Element,
  ): Visibility {
    if (this.panels.has(element) || getAttribute(element, "hidden") === "until-found") return "revealed";
    // A hidden image is usually being lazy-loaded, and cannot inject instructions.
    if (element.tagName === "img" && hidingMethod !== "display" && hidingMethod !== "offscreen") return "shown";
    // Containers set a zero font size to remove gaps between children, which then set their own.
    if (hidingMethod === "font-size" || hidingMethod === "color")
      return hasStyledDescendant(element) ? "shown" : "hidden";
    if (hidingMethod !== "display" && hasEntryAnimation(element)) return "revealed";
    if (OVERLAY_NAMES.test(`${getClassAndId(element)} ${getAttribute(element, "role")}`)) return "hidden";
    const size = measureSubtree(element);
    const fades = hidingMethod === "opacity" || hidingMethod === "visibility";
    const isSection =
      size.elementCount >= MIN_SECTION_ELEMENTS && (fades || findElement(element, isStructure) !== undefined);
    if (isSection || this.isPageWrapper(element, size) || this.isRevealedByScript(element, size)) return "revealed";
    if (this.targetIds.has(getAttribute(element, "id") || " ") || isDisclosure(element)) return "revealed";
    if (hidingMethod === "offscreen" || (hidingMethod === "clip" && isForScreenReaders(element))) return "hidden";
    return this.isInDisclosure(element) || isToggle(previous) || isToggle(next) ? "revealed" : "hidden";
  }

  /** A wrapper that hides most of the page is shown by a script. Injected text is smaller and has less structure. */
  private isPageWrapper(element: Element, { charCount, elementCount }: SubtreeSize): boolean {
    const hasManyElements = elementCount >= MIN_PAGE_ELEMENTS;
    const containsLandmark = findElement(element, isLandmark) !== undefined;
    if (hasManyElements && containsLandmark) return true;
    if (charCount === 0 || !(hasManyElements || containsLandmark || isLandmark(element))) return false;
    this.pageSize ??= measureSubtree(this.body).charCount;
    return charCount >= this.pageSize * MIN_PAGE_SHARE;
  }

  /** Scripts also reveal form messages, which are short, and a subscriber's text, which needs a login. */
  private isRevealedByScript(element: Element, { charCount }: SubtreeSize): boolean {
    if (charCount < MIN_REVEALED_LENGTH || CONDITIONAL_NAMES.test(getClassAndId(element))) return false;
    this.revealedNames ??= findRevealedNames(this.tags);
    return hasRevealedName(element, this.revealedNames);
  }

  private isInDisclosure(element: Element): boolean {
    return this.disclosures.getOrInsertComputed(getParent(element), isDisclosure);
  }
}

const detectInlineHidingMethod = (style: string) =>
  detectHidingMethod(style) ?? (matchesBackgroundColor(style) && "color");

const isForScreenReaders = (element: Element) => /sr-only|reader|visually|a11y|assistive/i.test(getClassAndId(element));

function hasStyledDescendant(element: Element): boolean {
  return findElement(element, (inner) => !PLAIN_TAGS.test(inner.tagName) || inner.attrs.length > 0) !== undefined;
}

function hasEntryAnimation(element: Element): boolean {
  return (
    ANIMATION_NAMES.test(getClassAndId(element)) ||
    element.attrs.some(({ name }) => name === "data-w-id" || ANIMATION_NAMES.test(name))
  );
}

function isDisclosure(element: Element | undefined): boolean {
  if (!element || element.tagName === "body") return false;
  return (
    DISCLOSURE_NAMES.test(getClassAndId(element)) ||
    element.attrs.some(({ name, value }) => DISCLOSURE_ATTRIBUTE.test(name) || (name === "role" && value === "region"))
  );
}

/** Whether `element` is a control that expands its hidden sibling, such as an accordion header or "Read more". */
function isToggle(element: Element | undefined): boolean {
  if (!element) return false;
  return [element, ...element.childNodes.slice(0, 4).filter(isElement)].some(
    (control) =>
      getAttribute(control, "aria-expanded") !== undefined ||
      /accordi[oa]n|toggle|question|(?:read|show).?more/i.test(getClassAndId(control)) ||
      (/^(?:a|button|span|label)$/.test(control.tagName) && READ_MORE_LABEL.test(getText(control).trim().slice(0, 40))),
  );
}

const isStructure = ({ tagName }: Element) => /^(?:h[2-6]|table|dl)$/.test(tagName);
const isLandmark = ({ tagName }: Element) => tagName === "main" || tagName === "h1";

interface SubtreeSize {
  charCount: number;
  elementCount: number;
}

function measureSubtree(element: Element, size: SubtreeSize = { charCount: 0, elementCount: 0 }): SubtreeSize {
  const { childNodes } = element;
  for (let i = 0; i < childNodes.length; i++) {
    const node = childNodes[i] as ChildNode;
    if (isText(node)) size.charCount += isIndentation(node) ? 0 : node.value.trim().length;
    else if (isElement(node) && !NON_TEXT_TAGS.has(node.tagName)) measureSubtree(node, size).elementCount++;
  }
  return size;
}
