import { html, type Token } from "parse5";
import { getClassListCache } from "./nodes.js";
import { isShadowRoot } from "./repair/shadow-dom.js";
import {
  type ChildNode,
  type Document,
  type Element,
  getAttribute,
  getChildrenOrContent,
  getNodeCache,
  type IdIndex,
  isElement,
  isGenericTag,
  type ParentNode,
} from "./tree.js";

const INDEXED_TAGS = [
  "a",
  "base",
  "body",
  "button",
  "embed",
  "frame",
  "h1",
  "iframe",
  "link",
  "main",
  "meta",
  "noscript",
  "object",
  "script",
  "style",
  "table",
  "template",
  "title",
] as const;
type AttributeKind = "toggle" | "target" | "payload" | "busy";
const ATTRIBUTE_KINDS = new Map<string, AttributeKind>([
  ...["role", "data-toggle", "data-bs-toggle"].map((name) => [name, "toggle"] as const),
  // The value has the id of an element that a click reveals.
  ..."aria-controls data-target data-bs-target data-tab data-toggle-target popovertarget onclick"
    .split(" ")
    .map((name) => [name, "target"] as const),
  ...["data-page", "data-preloaded", "data-props", "data-react-props"].map((name) => [name, "payload"] as const),
  ["aria-busy", "busy"],
]);
const PANEL_CLASS = /(?:^|\s)(?:tabbed-block|sd-tab-content)(?:\s|$)/;
const TAB_ROW = /(?:^|[\s_-])tabs?(?:[-_]*(?:buttons|nav|list|bar|header|links|titles|labels|menu))?(?:\s|$)/;

/** The elements and attributes that later steps look up, collected in one traversal before repair removes any. */
export interface ElementIndex extends IdIndex {
  tags: Record<(typeof INDEXED_TAGS)[number], Element[]>;
  /** The ids that a link, button or event handler references. */
  targetIds: Set<string>;
  /** JSON in attributes, which a script would render. */
  payloads: string[];
  /** Tabs and their panels, in document order. */
  tabParts: { element: Element; isTab: boolean }[];
  /** Elements whose class suggests a row of tabs. */
  tabRows: Element[];
  /** Elements with `role="button"`. */
  customButtons: Element[];
  /** Elements with `aria-busy="true"`. */
  busyElements: Element[];
}

export function indexElements(document: Document): ElementIndex {
  const indexer = new ElementIndexer();
  indexer.indexChildren(document, false, false);
  getNodeCache(document).ids = indexer;
  return indexer;
}

class ElementIndexer implements ElementIndex {
  private readonly elementsByTag = new Map<string, Element[]>(INDEXED_TAGS.map((name) => [name, []]));
  readonly tags = Object.fromEntries(this.elementsByTag) as ElementIndex["tags"];
  readonly byId = new Map<string, Element>();
  readonly ambiguousIds = new Set<string>();
  readonly targetIds = new Set<string>();
  readonly payloads: string[] = [];
  readonly tabParts: ElementIndex["tabParts"] = [];
  readonly tabRows: Element[] = [];
  readonly customButtons: Element[] = [];
  readonly busyElements: Element[] = [];

  indexChildren(parent: ParentNode, inShadow: boolean, inTabLabels: boolean): void {
    const children = getChildrenOrContent(parent);
    for (let i = 0; i < children.length; i++) {
      const node = children[i] as ChildNode;
      if (!isElement(node)) continue;
      if (node.namespaceURI !== html.NS.HTML) {
        this.markIdsAmbiguous(node);
        continue;
      }
      const { tagName } = node;
      // Styles in a shadow tree do not apply to the outer document.
      if (!isGenericTag(tagName) && (!inShadow || tagName !== "style")) this.elementsByTag.get(tagName)?.push(node);
      const containsTabs = this.indexAttributes(node, inTabLabels);
      if (tagName !== "template") this.indexChildren(node, inShadow, containsTabs);
      else if (isShadowRoot(node)) {
        this.indexChildren(node, true, false);
        if (!inShadow) this.markIdsAmbiguous(node);
      }
    }
  }

  /**
   * A CSS path must not start from an id that occurs in foreign content or a shadow tree, even if it also occurs
   * outside.
   */
  private markIdsAmbiguous(element: Element): void {
    const id = getAttribute(element, "id");
    if (id) this.ambiguousIds.add(id);
    const children = getChildrenOrContent(element);
    for (let i = 0; i < children.length; i++) {
      const child = children[i] as ChildNode;
      if (isElement(child)) this.markIdsAmbiguous(child);
    }
  }

  /** Indexes the attributes of `element`. Returns true if its children are tabs, as in MkDocs markup. */
  private indexAttributes(element: Element, inTabLabels: boolean): boolean {
    const { tagName, attrs } = element;
    const isCustom = tagName.length > 4 && tagName.includes("-tab");
    let isTab = inTabLabels || (isCustom && tagName.endsWith("-tab"));
    let isPanel = isCustom && tagName.endsWith("-tab-panel");
    let containsTabs = false;
    for (let i = 0; i < attrs.length; i++) {
      const attribute = attrs[i] as Token.Attribute;
      const { name, value } = attribute;
      if (name === "class") {
        const cache = getClassListCache(attribute);
        cache.mayNameTab ??= value.includes("tab");
        if (!cache.mayNameTab) continue;
        isTab ||= value.includes("sd-tab-label");
        isPanel ||= PANEL_CLASS.test(value);
        containsTabs = value.includes("tabbed-labels");
        if (TAB_ROW.test(value)) this.tabRows.push(element);
      } else if (name === "id") {
        if (this.byId.getOrInsert(value, element) !== element) this.ambiguousIds.add(value);
      } else if (name === "href") {
        if (value.startsWith("#")) this.targetIds.add(value.slice(1));
      } else {
        const kind = ATTRIBUTE_KINDS.get(name);
        if (kind === undefined) continue;
        isTab ||= kind === "toggle" && (value === "tab" || value === "pill");
        isPanel ||= kind === "toggle" && value === "tabpanel";
        this.indexValue(element, kind, value);
      }
    }
    if (isTab || isPanel) this.tabParts.push({ element, isTab });
    return containsTabs;
  }

  private indexValue(element: Element, kind: AttributeKind, value: string): void {
    if (kind === "target") for (const id of value.match(/[^\s#"'(),;]+/g) ?? []) this.targetIds.add(id);
    else if (kind === "toggle" && value === "button" && element.tagName !== "a") this.customButtons.push(element);
    else if (kind === "busy" && value === "true") this.busyElements.push(element);
    else if (kind === "payload" && value.startsWith("{")) this.payloads.push(value);
  }
}
