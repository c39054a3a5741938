import { Parser } from "htmlparser2";
import { createLimitError } from "../../failure.js";
import { createXmlDecoder } from "../../html/decode.js";

const MAX_DEPTH = 256;
const MAX_NODES = 1_000_000;
const MAX_KEPT_BYTES = 48 << 20;
const CHUNK_BYTES = 1 << 20;

export type XmlNode = XmlElement | string;

const NO_CHILDREN: XmlNode[] = [];

/** An element whose names are matched without their namespace prefix, which differs between producers. */
export class XmlElement {
  children: XmlNode[] = NO_CHILDREN;

  constructor(
    readonly name: string,
    /** By qualified name. */
    readonly attributes: Readonly<Record<string, string>>,
  ) {}

  /** Most elements have at most one child, and the first `push` to an empty array reserves 17 slots. */
  appendChild(child: XmlNode): void {
    if (this.children === NO_CHILDREN) this.children = [child];
    else this.children.push(child);
  }

  get elements(): XmlElement[] {
    return this.children.filter((child) => typeof child !== "string");
  }

  /** The text of all descendants. */
  get text(): string {
    let text = "";
    for (const child of this.children) text += typeof child === "string" ? child : child.text;
    return text;
  }

  getAttribute(name: string): string | undefined {
    return this.attributes[name] ?? this.getPrefixedAttribute(name);
  }

  /** Distinguishes `r:id` from `id`. */
  getPrefixedAttribute(name: string): string | undefined {
    for (const key in this.attributes)
      if (key[key.length - name.length - 1] === ":" && key.endsWith(name) && !key.startsWith("xmlns:"))
        return this.attributes[key];
    return undefined;
  }

  /** `NaN` if the attribute is missing. */
  getNumber(name: string): number {
    return Number.parseFloat(this.getAttribute(name) ?? "");
  }

  /** Whether an XML Schema boolean is true. */
  hasFlag(name: string): boolean {
    const value = this.getAttribute(name);
    return value === "1" || value === "true";
  }

  findChild(name: string): XmlElement | undefined {
    for (const child of this.children) if (typeof child !== "string" && child.name === name) return child;
    return undefined;
  }

  listChildren(name: string): XmlElement[] {
    return this.children.filter((child): child is XmlElement => typeof child !== "string" && child.name === name);
  }

  /** The `val` attribute of a child, which is how Office Open XML stores most properties. */
  getChildValue(name: string): string | undefined {
    return this.findChild(name)?.getAttribute("val");
  }

  findDescendant(name: string): XmlElement | undefined {
    for (const child of this.children) {
      const found = typeof child !== "string" && (child.name === name ? child : child.findDescendant(name));
      if (found) return found;
    }
    return undefined;
  }

  /** In document order, without those inside another match. */
  listDescendants(name: string, matches: XmlElement[] = []): XmlElement[] {
    for (const child of this.children) {
      if (typeof child === "string") continue;
      if (child.name === name) matches.push(child);
      else child.listDescendants(name, matches);
    }
    return matches;
  }
}

/** What the parts of one document keep in memory. */
export interface XmlUsage {
  nodeCount: number;
  byteCount: number;
}

export interface XmlOptions {
  /**
   * Receives each element when it closes, with its open ancestors. If it returns true, the element is not kept, so a
   * sheet of any length takes the memory of one row.
   */
  consumeElement?(element: XmlElement, ancestors: readonly XmlElement[]): boolean;
}

/**
 * Returns the root element, or `undefined` if there is none or it is not closed. A DTD is ignored, so no entity is
 * expanded or fetched. What is kept is added to `usage`. Throws an `OccamError` past a limit.
 */
export function parseXml(
  bytes: Uint8Array,
  usage: XmlUsage,
  { consumeElement }: XmlOptions = {},
): XmlElement | undefined {
  let current = new XmlElement("", {});
  const ancestors: XmlElement[] = [];
  const nodeCountsAtOpen: number[] = [];
  let consumedCount = 0;
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        nodeCountsAtOpen.push(usage.nodeCount);
        if (++usage.nodeCount > MAX_NODES) throw createLimitError("xml_nodes", MAX_NODES, "XML elements");
        if (ancestors.push(current) > MAX_DEPTH)
          throw createLimitError("xml_depth", MAX_DEPTH, "levels of XML elements");
        current = new XmlElement(name.slice(name.indexOf(":") + 1), attributes);
      },
      ontext(text) {
        const { children } = current;
        const previous = children.at(-1);
        if (typeof previous === "string") children[children.length - 1] = previous + text;
        else current.appendChild(text);
      },
      onclosetag() {
        const nodeCount = nodeCountsAtOpen.pop() as number;
        const isConsumed = consumeElement?.(current, ancestors);
        const parent = ancestors.pop() as XmlElement;
        if (isConsumed) {
          usage.nodeCount = nodeCount;
          consumedCount++;
        } else parent.appendChild(current);
        current = parent;
      },
    },
    { xmlMode: true },
  );
  const decoder = createXmlDecoder(bytes.subarray(0, 1024));
  const recordKeptBytes = (byteCount: number) => {
    usage.byteCount += byteCount;
    if (usage.byteCount > MAX_KEPT_BYTES)
      throw createLimitError("xml_bytes", MAX_KEPT_BYTES, "bytes of XML outside the rows of its sheets");
  };
  if (!consumeElement) recordKeptBytes(bytes.length);
  for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES) {
    const chunk = bytes.subarray(offset, offset + CHUNK_BYTES);
    consumedCount = 0;
    parser.write(decoder.decode(chunk, { stream: true }));
    if (consumeElement && consumedCount === 0) recordKeptBytes(chunk.length);
  }
  return ancestors.length === 0 ? current.elements[0] : undefined;
}
