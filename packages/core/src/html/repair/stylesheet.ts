import { type Element, getAttribute, getParent, getText } from "../tree.js";
import { type CssRule, hashClasses, hashId, hashSimpleSelector, type NameHash, RuleIndex } from "./css-rules.js";
import { detectHidingMethod, type HidingMethod, stripCssComments } from "./declarations.js";
import { STRUCK_STYLE } from "./strikethrough.js";

/** A compound selector split into its simple selectors: `p.note` is `["p", ".note"]`. */
type Compound = string[];

interface HidingRule {
  /** The ancestor selectors, then the subject. */
  compounds: Compound[];
  hidingMethod: HidingMethod;
}

const SIMPLE_SELECTOR = /^[\w.#\s-]{1,200}$/;
/** Bounds the work per element for any stylesheet. */
const MAX_RULES_PER_NAME = 16;
const MAX_RESETTING_RULES = 500;
const MAX_CLASS_LENGTH = 2000;

/** The declarations that override each hiding method. */
const OVERRIDE_PATTERNS: Record<HidingMethod, RegExp> = {
  display: /display\s*:\s*(?!none|\s)/i,
  visibility: /visibility\s*:\s*(?:visible|inherit|initial|unset)/i,
  opacity: /opacity\s*:\s*(?:1|0?\.[1-9])|animation/i,
  "font-size": /font-size\s*:\s*(?:[1-9a-z]|0?\.[1-9])/i,
  offscreen: /(?<![\w-])(?:left|top|right|text-indent|margin-left)\s*:\s*[\da]|position\s*:\s*static/i,
  clip: /height\s*:\s*(?:[2-9a-z]|1\d)|clip(?:-path)?\s*:\s*(?:auto|none)/i,
  color: /(?<!-)color\s*:\s*(?!transparent|\s)|background-clip/i,
};

/** The rules in a page's own `<style>` elements that hide text or strike it through, at every screen size and in every state. */
export class Stylesheet {
  /** A rule strikes through the elements of some tag, whatever their class and id. */
  strikesByTag = false;
  readonly #index = new RuleIndex();
  /** Keyed by the last class or id in the selector, and filled for the names that elements have. */
  readonly #hidingRules = new Map<NameHash, HidingRule[]>();
  /** The same for one rule, which is undefined if the rule hides nothing. */
  readonly #parsedRules = new Map<CssRule, Map<NameHash, HidingRule[]> | undefined>();
  /** For each hiding method, whether a rule for a name overrides it. */
  readonly #overrides = new Map<HidingMethod, { byName: Map<NameHash, boolean>; byRule: Map<CssRule, boolean> }>();
  /** Keyed by the last simple selector. */
  readonly #strikingRules = new Map<string, Compound[][]>();
  readonly #strikingNames = new Set<NameHash>();
  /** The selectors of the rules that remove a text decoration. Parsed on the first struck element. */
  #resettingRules: Compound[][] | undefined;

  constructor(styles: readonly Element[]) {
    for (const style of styles) {
      const alwaysApplies = /^\s*(?:all|screen)?\s*$/i.test(getAttribute(style, "media") ?? "");
      this.#index.addStylesheet(stripCssComments(getText(style)), alwaysApplies);
    }
    for (const { alwaysApplies, declarations, selectors } of this.#index.lineThroughRules)
      if (alwaysApplies && STRUCK_STYLE.test(declarations)) this.#addStrikingRules(selectors);
  }

  /** False if no rule hides or strikes through an element for one of `classes`. */
  mayMatchClasses(classes: string): boolean {
    if (this.#index.rules.length === 0) return false;
    for (const name of hashClasses(classes)) if (this.#mayMatchName(name)) return true;
    return false;
  }

  mayMatchId(id: string): boolean {
    return this.#index.rules.length > 0 && this.#mayMatchName(hashId(id));
  }

  #mayMatchName(name: NameHash): boolean {
    return this.#index.hasName(name) && (this.#strikingNames.has(name) || this.#getHidingRules(name).length > 0);
  }

  findHidingMethod(element: Element, classes: string | undefined, id: string | undefined): HidingMethod | undefined {
    if (this.#index.rules.length === 0) return undefined;
    const names = hashNames(classes, id);
    for (const name of names) {
      if (!this.#index.hasName(name)) continue;
      for (const { compounds, hidingMethod } of this.#getHidingRules(name)) {
        if (matchesSelector(element, compounds) && !this.#isOverridden(hidingMethod, element, names))
          return hidingMethod;
      }
    }
    return undefined;
  }

  isStruckThrough(element: Element): boolean {
    if (this.#strikingRules.size === 0) return false;
    const classes = getAttribute(element, "class");
    const id = getAttribute(element, "id");
    const hasRule =
      this.#strikingRules.has(element.tagName) || hashNames(classes, id).some((name) => this.#strikingNames.has(name));
    if (!hasRule || /text-decoration/.test(getAttribute(element, "style") ?? "")) return false;
    const names = [element.tagName, ...toSelectorNames(classes, id)];
    const rules = names.flatMap((name) => this.#strikingRules.get(name) ?? []);
    const specificities = rules
      .filter((compounds) => matchesSelector(element, compounds))
      .map((compounds) => compounds.flat().length);
    if (specificities.length === 0) return false;
    this.#resettingRules ??= this.#index.rules
      .filter(({ declarations }) => /text-decoration(?:-line)?\s*:\s*(?:none|unset|initial)/.test(declarations))
      .flatMap(({ selectors }) => parseSelectors(selectors))
      .slice(0, MAX_RESETTING_RULES);
    return !this.#resettingRules.some(
      (compounds) =>
        compounds.flat().length > Math.max(...specificities) &&
        names.includes(compounds.at(-1)?.at(-1) ?? "") &&
        matchesSelector(element, compounds),
    );
  }

  #addStrikingRules(selectors: string): void {
    // A child is also a descendant.
    for (const compounds of parseSelectors(selectors.replaceAll(">", " "))) {
      const name = compounds.at(-1)?.at(-1) ?? "";
      // Style resets restate the default of these tags.
      if (/^(?:s|del|strike)$/.test(name)) continue;
      if (/^[.#]/.test(name)) this.#strikingNames.add(hashSimpleSelector(name));
      else this.strikesByTag = true;
      const rules = this.#strikingRules.getOrInsert(name, []);
      if (rules.length < MAX_RULES_PER_NAME) rules.push(compounds);
    }
  }

  #getHidingRules(name: NameHash): HidingRule[] {
    let hidingRules = this.#hidingRules.get(name);
    if (hidingRules) return hidingRules;
    hidingRules = [];
    for (const rule of this.#index.listRules(name))
      for (const hidingRule of this.#parseRule(rule)?.get(name) ?? [])
        if (hidingRules.length < MAX_RULES_PER_NAME) hidingRules.push(hidingRule);
    this.#hidingRules.set(name, hidingRules);
    return hidingRules;
  }

  #parseRule(rule: CssRule): Map<NameHash, HidingRule[]> | undefined {
    return rule.alwaysApplies ? this.#parsedRules.getOrInsertComputed(rule, parseHidingRules) : undefined;
  }

  /** Whether another rule could show the element: on a wider screen, on hover, or after a script adds a class. */
  #isOverridden(hidingMethod: HidingMethod, element: Element, names: NameHash[]): boolean {
    const overridePattern = OVERRIDE_PATTERNS[hidingMethod];
    if (overridePattern.test(getAttribute(element, "style") ?? "")) return true;
    const { byName, byRule } = this.#overrides.getOrInsertComputed(hidingMethod, () => ({
      byName: new Map(),
      byRule: new Map(),
    }));
    const isOverride = (rule: CssRule) => overridePattern.test(rule.declarations) && !this.#parseRule(rule);
    const hasOverride = (name: NameHash) =>
      this.#index.listRules(name).some((rule) => byRule.getOrInsertComputed(rule, isOverride));
    return names.some((name) => byName.getOrInsertComputed(name, hasOverride));
  }
}

/** Groups the selectors of `rule` by their last simple selector. Returns undefined if `rule` hides nothing. */
function parseHidingRules(rule: CssRule): Map<NameHash, HidingRule[]> | undefined {
  const hidingMethod = detectHidingMethod(rule.declarations);
  return (
    hidingMethod &&
    Map.groupBy(
      parseSelectors(rule.selectors).map((compounds) => ({ compounds, hidingMethod })),
      ({ compounds }) => hashSimpleSelector(compounds.at(-1)?.at(-1) ?? ""),
    )
  );
}

/** The selectors in a list that consist of tags, classes, ids and descendant combinators. */
function parseSelectors(selectors: string): Compound[][] {
  // Splitting at a comma inside `:is(…)` would produce broader selectors.
  return selectors
    .replace(/\([^()]*\)/g, "()")
    .split(",")
    .map((selector) => selector.trim())
    .filter((selector) => SIMPLE_SELECTOR.test(selector))
    .map((selector) => selector.split(/\s+/).map((compound) => compound.split(/(?=[.#])/)));
}

function hashNames(classes = "", id?: string): NameHash[] {
  const names = hashClasses(classes.slice(0, MAX_CLASS_LENGTH));
  if (id) names.push(hashId(id));
  return names;
}

function toSelectorNames(classes: string | undefined, id: string | undefined): string[] {
  const names = classes
    ? classes
        .slice(0, MAX_CLASS_LENGTH)
        .split(/\s+/)
        .map((name) => `.${name}`)
    : [];
  if (id) names.push(`#${id}`);
  return names;
}

function matchesSelector(element: Element, compounds: Compound[]): boolean {
  let remaining = compounds.length;
  for (let node: Element | undefined = element; node && remaining > 0; node = getParent(node)) {
    if (matchesCompound(node, compounds[remaining - 1] as Compound)) remaining--;
    else if (node === element) return false;
  }
  return remaining === 0;
}

const matchesCompound = (element: Element, compound: Compound) =>
  compound.every((part) => {
    if (part[0] === "#") return part.length > 1 && getAttribute(element, "id") === part.slice(1);
    if (part[0] !== ".") return part === element.tagName;
    const classes = getAttribute(element, "class");
    // `.no-js` and `.nojs` apply only until the page's scripts run.
    return (
      classes?.includes(part.slice(1)) && toSelectorNames(classes, undefined).includes(part) && !/^\.no-?js$/.test(part)
    );
  });
