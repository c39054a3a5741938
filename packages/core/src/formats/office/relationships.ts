import { type Archive, resolveEntryPath } from "../archive/archive.js";
import type { XmlElement } from "../archive/xml.js";

interface Relationship {
  /** The last segment of the type's URI, which the strict and transitional schemas share. */
  type: string;
  target: string;
  isExternal: boolean;
}

const DEFAULT_MAIN_PARTS = ["word/document.xml", "xl/workbook.xml", "ppt/presentation.xml"];

/** What one part of an Office Open XML package refers to: other parts, and URLs, which are never fetched. */
export class Relationships {
  readonly #byId = new Map<string | undefined, Relationship>();

  constructor(
    archive: Archive,
    private readonly partPath: string,
  ) {
    for (const element of archive.findXml(partPath.replace(/(?<![^/])[^/]*$/, "_rels/$&.rels"))?.elements ?? [])
      this.#byId.set(element.getAttribute("Id") ?? "", {
        type: element.getAttribute("Type")?.split("/").at(-1) ?? "",
        target: element.getAttribute("Target") ?? "",
        isExternal: element.getAttribute("TargetMode") === "External",
      });
  }

  /** The path of the first related part of `type`. */
  findPathByType(type: string): string | undefined {
    return this.#resolvePath(this.#byId.values().find((relationship) => relationship.type === type));
  }

  /** The path of the part that the `r:id` attribute of `element`, or another one, names. */
  findPath(element: XmlElement | undefined, attribute = "id"): string | undefined {
    return this.#resolvePath(this.#byId.get(element?.getPrefixedAttribute(attribute)));
  }

  /** The external URL that the `r:id` attribute of `element` names. */
  findUrl(element: XmlElement | undefined): string | undefined {
    const relationship = this.#byId.get(element?.getPrefixedAttribute("id"));
    return relationship?.isExternal ? relationship.target : undefined;
  }

  #resolvePath(relationship: Relationship | undefined): string | undefined {
    return relationship && !relationship.isExternal ? resolveEntryPath(relationship.target, this.partPath) : undefined;
  }
}

export function findMainPart(archive: Archive): string | undefined {
  return (
    new Relationships(archive, "").findPathByType("officeDocument") ??
    DEFAULT_MAIN_PARTS.find((path) => archive.hasEntry(path))
  );
}

/** The children of `element`, with each `mc:AlternateContent` replaced by its preferred variant. */
export function listResolvedChildren(element: XmlElement): XmlElement[] {
  const { elements } = element;
  if (!elements.some(({ name }) => name === "AlternateContent")) return elements;
  return elements.flatMap((child) => {
    const variant = child.name === "AlternateContent" ? child.elements[0] : undefined;
    return variant ? listResolvedChildren(variant) : child;
  });
}
