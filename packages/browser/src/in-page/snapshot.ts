import type { DomElement, DomNode, DomWindow, PageHelpers, Style } from "./dom.js";

declare const window: DomWindow;

export interface Snapshot {
  url: string;
  /** Absent if longer than `maxLength`. */
  html?: string;
}

export interface SnapshotOptions {
  maxLength: number;
  /** The text of `fill` actions. It is removed from fields, and a secret is removed from the whole page. */
  typedTexts: { text: string; isSecret: boolean }[];
  /** Delimits each tag and text node for `parseSnapshotTokens`. */
  asTokens?: boolean;
  omitsPagers?: boolean;
}

/** State that a node inherits from its ancestors. */
interface NodeContext {
  style?: Style;
  /** Inside an element marked as hidden, which the converter keeps or removes as a unit. */
  isHidden?: boolean;
  /** Inside a formula, whose hidden part contains its TeX or MathML source. */
  verbatim?: boolean;
  isEditable?: boolean;
}

/** Serializes the rendered page as one HTML document, with shadow trees, frames and hiding styles inlined. */
export function takeSnapshot(helpers: PageHelpers, options: SnapshotOptions): Snapshot {
  const { getRenderedChildren, getHidingStyle, isTextInvisible } = helpers;
  const { maxLength, typedTexts, asTokens, omitsPagers } = options;
  const SKIPPED_TAGS = /^(style|noscript|template|noembed|noframes)$/;
  const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
  const RENAMED = new Map(Object.entries({ frameset: "div", xmp: "pre", plaintext: "pre", slot: "" }));
  const UNSTYLED = /^(html|head|body|title|meta|link|base|source|track|area|option|optgroup|rp|frameset)$/;
  const FORMULA = /(^| )(math|mjx-container|katex|katex-display|MathJax\w*|mwe-math-element)( |$)/;
  const INLINE = /^(span|a|b|i|em|strong|small|label|time)$|-/;
  /** Long enough to include the markers that identify a bot challenge. */
  const MAX_SCRIPT_LENGTH = 2000;
  const { document } = window;

  const omittedElements = new Set(omitsPagers ? helpers.findPagers(helpers).flatMap(({ parts }) => parts) : []);
  const toToken = (kind: string, markup: string) => (asTokens ? `\0${kind}${markup.replaceAll("\0", "")}` : markup);

  // A secret of under 4 characters would also match unrelated text.
  const secrets = typedTexts
    .filter(({ text, isSecret }) => isSecret && text.length >= 4)
    .flatMap(({ text }) => [
      text,
      encodeURIComponent(text.toWellFormed()),
      new URLSearchParams([["", text]]).toString().slice(1),
    ]);
  const typedLines = typedTexts.flatMap(({ text }) => text.split("\n").flatMap((line) => line.trim() || []));
  const redactText = (text: string, isEditable?: boolean) =>
    (isEditable ? typedLines : secrets).reduce((result, typed) => result.replaceAll(typed, "***"), text);

  const escapeText = (text: string, special: RegExp) =>
    text.replace(special, (character) => `&#${character.charCodeAt(0)};`);

  const serializeAttributes = (element: DomElement, hidingStyle: string | undefined, isVisible: boolean) => {
    // The attributes hold the initial state of a control, and the properties its current state.
    let html = `${element.selected === true ? " selected" : ""}${element.checked === true ? " checked" : ""}`;
    const hasState = element.localName === "option" || element.localName === "input";
    for (const name of element.getAttributeNames()) {
      if (hasState && (name === "selected" || name === "checked")) continue;
      let value = redactText(element.getAttribute(name) ?? "", name === "value" && element.localName === "input");
      if (/[\s"'<>/=]|^srcdoc$/.test(name) || (name === "style" && hidingStyle) || (name === "hidden" && isVisible))
        continue;
      if (value.length > 2000 && value.startsWith("data:")) value = value.slice(0, 2000);
      if (element.ownerDocument !== document && /^(href|src|poster)$/.test(name) && !value.startsWith("#")) {
        value = URL.canParse(value, element.ownerDocument.baseURI)
          ? new URL(value, element.ownerDocument.baseURI).href
          : value;
      }
      html += ` ${name}="${escapeText(value, /[&"]/g)}"`;
    }
    return hidingStyle ? `${html} style="${hidingStyle}"` : html;
  };

  const serializeScript = (element: DomElement) => {
    const isData = /ld\+json|^math\//i.test(element.getAttribute("type") ?? "");
    const text = redactText(element.textContent ?? "").slice(0, isData ? undefined : MAX_SCRIPT_LENGTH);
    return `<script${serializeAttributes(element, undefined, false)}>${text.replace(/<(?=\/script|!--)/gi, "\\u003c")}</script>`;
  };

  const isFrameLoaded = ({ contentDocument: frame }: DomElement) =>
    !!frame?.body && (frame.URL !== "about:blank" || frame.body.textContent !== "" || !!frame.body.querySelector("*"));

  const stack: (string | [DomNode, NodeContext])[] = document.documentElement ? [[document.documentElement, {}]] : [];

  /** Returns the start tag, and pushes the end tag and the children onto `stack`. */
  const openElement = (element: DomElement, parentContext: NodeContext): string => {
    const { localName } = element;
    if (SKIPPED_TAGS.test(localName) || omittedElements.has(element)) return "";
    if (localName === "script") return toToken('"', serializeScript(element));
    const verbatim = parentContext.verbatim || FORMULA.test(`${localName} ${element.getAttribute("class")}`);
    // A diagram has labels; any other SVG is only path data.
    if (!verbatim && localName === "svg" && !element.querySelector("text, foreignObject")) return "";
    const style = verbatim || UNSTYLED.test(localName) ? undefined : window.getComputedStyle(element);
    const hidingStyle = style && getHidingStyle(element, style, parentContext.style);
    const isEditable = typedLines.length > 0 && (localName === "textarea" || element.isContentEditable);
    const isHidden = parentContext.isHidden || hidingStyle !== undefined;
    const context: NodeContext = { style, verbatim, isHidden, isEditable };

    const isFrame = localName === "iframe" || localName === "frame";
    let tag = RENAMED.get(localName) ?? (/^[a-z][\w.:-]*$/i.test(localName) ? localName : "span");
    if (isFrame) tag = isFrameLoaded(element) ? "div" : "iframe";
    if (element === document.body) tag = "body";
    if (hidingStyle) tag ||= "span";
    // An inline element that is styled as a block needs a separator, or adjacent words would be joined.
    const isBlockLevel = style && !/^(inline|contents|none)/.test(style.display) && style.cssFloat === "none";
    const separator = isBlockLevel && INLINE.test(tag) && !style.whiteSpace.startsWith("pre") ? " " : "";
    if (VOID.test(tag)) stack.push(toToken(")", ""));
    else {
      if (tag) stack.push(toToken(")", `</${tag}>${separator}`));
      for (const child of [...getRenderedChildren(element)].reverse()) stack.push([child, context]);
    }
    // The HTML parser drops the first newline of a `pre`.
    const leadingNewline = tag === "pre" ? "\n" : "";
    const attributes = serializeAttributes(element, hidingStyle, style !== undefined && !hidingStyle);
    return tag && toToken("(", `${separator}<${tag}${attributes}>${leadingNewline}`);
  };

  const serializeText = (node: DomNode, { style, isHidden, isEditable }: NodeContext) => {
    const text = redactText(node.nodeValue ?? "", isEditable);
    if (!style || !/\S/.test(text)) return escapeText(text, /[&<]/g);
    const isInvisible = !isHidden && (style.visibility !== "visible" || isTextInvisible(style));
    return isInvisible ? " " : escapeText(text, /[&<]/g);
  };

  let html = asTokens ? '"' : "<!doctype html>";
  for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
    if (typeof next === "string") html += next;
    else if (next[0].nodeType === 1) html += openElement(next[0] as DomElement, next[1]);
    else if (next[0].nodeType === 3 || next[0].nodeType === 4) html += toToken('"', serializeText(...next));
    if (html.length > maxLength) return { url: document.URL };
  }
  return { url: document.URL, html };
}
