import type { Element, ElementContent, ElementData, Text } from "hast";
import { createPageArray } from "../html/arrays.js";
import type { Element as Source } from "../html/tree.js";

// Classes and not literals, to avoid V8's pretenuring (see `createPageArray`).

const NO_PROPERTIES = Object.freeze({});
const NO_ATTRIBUTES: Source["attrs"] = [];

class SourceData {
  id = "";
  className = "";
  style = "";

  constructor(
    readonly source: Source | undefined,
    readonly footnote: string | undefined,
    readonly attrs: Source["attrs"] | undefined,
  ) {
    for (const { name, value } of attrs ?? NO_ATTRIBUTES) {
      if (name === "class") this.className = value;
      else if (name === "id") this.id = value;
      else if (name === "style") this.style = value;
    }
  }
}

export class HastElement implements Element {
  readonly type = "element";
  readonly properties = NO_PROPERTIES;
  children: ElementContent[] = createPageArray();
  readonly data: ElementData;

  constructor(
    readonly tagName: string,
    source?: Source,
    footnote?: string,
    attrs: Source["attrs"] | undefined = source?.attrs,
  ) {
    this.data = new SourceData(source, footnote, attrs) as ElementData;
  }
}

export class HastText implements Text {
  readonly type = "text";

  constructor(readonly value: string) {}
}

/** An element with `children`, and with the source and attributes of `template` if one is given. */
export function createHastElement(tagName: string, children: ElementContent[], template?: Element): Element {
  const { source, footnote, attrs } = template?.data ?? {};
  const element = new HastElement(tagName, source, footnote, attrs);
  element.children = children;
  return element;
}
