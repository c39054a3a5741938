import { readProperties } from "../../archive/properties.js";
import type { ArchiveConverter } from "../../format.js";
import { convertGeneratedHtml } from "../../generated-html.js";
import { OdfTextReader } from "./read-text.js";

/** Converts an OpenDocument text as it reads with all tracked changes accepted. */
export const convertOdt: ArchiveConverter = (archive, options) => {
  const root = archive.readXml("content.xml");
  const namedStyles = archive.findXml("styles.xml");
  const reader = new OdfTextReader(archive, namedStyles);
  reader.styles.addStyles(root.findChild("automatic-styles"));
  // The page is white, unless it has a fill or a shape may be behind the text.
  const hasBackground =
    [root, namedStyles].some((part) =>
      ["frame", "custom-shape", "rect", "section"].some((name) => part?.findDescendant(name)),
    ) ||
    namedStyles
      ?.listDescendants("page-layout-properties")
      .some(
        (layout) =>
          !/^(?:#ffffff|transparent)$/i.test(layout.getAttribute("background-color") ?? "transparent") ||
          /bitmap|gradient/.test(layout.getAttribute("fill") ?? ""),
      );
  const elements = reader.convertElements(
    root.listChildren("body"),
    hasBackground ? {} : { backgroundColor: "FFFFFF" },
  );
  const blocks = convertGeneratedHtml(elements, options);
  return { blocks, ...readProperties(archive.findXml("meta.xml"), blocks) };
};
