import type { ElementIndex } from "../element-index.js";
import { getParent, getText, isInCode, type TextNode } from "../tree.js";

/** A WordPress shortcode: its closing slash, name and attributes. Editors often curl the quotation marks. */
const SHORTCODE =
  /\[(\/?)([a-z][a-z\d_-]{1,40})((?:\s+[\w-]{1,60}=(?:["“”″][^"“”″[\]]{0,2000}["“”″]|['‘’′][^'‘’′[\]]{0,2000}['‘’′]|[\w#%.-]{1,100})){0,80})\s*\/?\]/g;
const HUGO_SHORTCODE = /\{\{[<%] ?\/?[a-z][^{}]{0,500}[>%]\}\}/g;
/** Page builders nest their shortcodes over many paragraphs. */
const BUILDER_NAME = /^(?:vc|et_pb|fusion|av|cs|mk|ux|su|nectar|mkdf?|qode|wpb|td|tdc|x)_/;
/** Without attributes, such a name is a shortcode if it is a paragraph by itself. */
const STANDALONE_NAME = /[a-z]_[a-z]|^(?:toc|gallery|adsense|newsletter|sitemap|playlist|wpforms)$/;
const TOPIC = /short-?code|bbcode/i;

export const mayContainShortcode = (text: string): boolean =>
  text.length > 4 && (text.includes("[") || text.includes("{{"));

/** Removes the shortcodes that a missing plugin left in the text, and keeps the content between them. */
export class ShortcodeStripper {
  readonly #pairedNames = new Map<string, boolean>();
  #isTopic: boolean | undefined;

  constructor(
    private readonly html: string,
    private readonly tags: ElementIndex["tags"],
  ) {}

  stripShortcodes(node: TextNode): void {
    if (node.value.search(HUGO_SHORTCODE) >= 0 && !this.#isQuoted(node))
      node.value = node.value.replace(HUGO_SHORTCODE, " ");
    let isQuoted: boolean | undefined;
    node.value = node.value.replace(SHORTCODE, (match, slash: string, name: string, attributes: string) => {
      const parent = getParent(node);
      const isAlone = parent?.tagName === "p" && parent.childNodes.length === 1 && node.value.trim() === match;
      if (
        !(isAlone && STANDALONE_NAME.test(name)) &&
        !BUILDER_NAME.test(name) &&
        !/=["“”″'‘’′\d]/.test(attributes) &&
        !this.#isPaired(name)
      )
        return match;
      isQuoted ??= this.#isQuoted(node);
      if (isQuoted) return match;
      if (name === "latex" || name === "math" || name === "katex") return slash ? "\\)" : "\\(";
      return " ";
    });
  }

  #isPaired(name: string): boolean {
    if (name.length < 3) return false;
    // Each name costs a search of the whole page.
    if (this.#pairedNames.size > 50) return this.#pairedNames.get(name) ?? false;
    return this.#pairedNames.getOrInsertComputed(
      name,
      () => this.html.includes(`[/${name}]`) && (this.html.includes(`[${name}]`) || this.html.includes(`[${name} `)),
    );
  }

  /** Whether `node` is code, or is in a page or a paragraph about shortcodes. */
  #isQuoted(node: TextNode): boolean {
    this.#isTopic ??= [...this.tags.title, ...this.tags.h1].some((heading) => TOPIC.test(getText(heading)));
    return this.#isTopic || TOPIC.test(node.value.replace(SHORTCODE, "")) || isInCode(node);
  }
}
