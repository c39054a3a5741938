import { createBrokenError } from "../../archive/errors.js";
import type { XmlElement } from "../../archive/xml.js";
import type { ArchiveConverter } from "../../format.js";
import { convertTextBody } from "../drawing-text.js";
import { findMainPart, Relationships } from "../relationships.js";
import { convertSlides, isOffSlide, type Slide } from "../slides.js";
import { findPlaceholder, getPlaceholderType, type SlideTemplate } from "./placeholders.js";
import { readShapes } from "./read-shapes.js";

/** Converts each visible slide: its title, its shapes in reading order, and its speaker notes. */
export const convertPptx: ArchiveConverter = (archive, options) => {
  const path = findMainPart(archive) ?? "";
  const presentation = archive.readXml(path);
  const presentationRelationships = new Relationships(archive, path);
  const slideIds = presentation.findChild("sldIdLst")?.elements ?? [];
  const [width = Infinity, height = Infinity] = ["cx", "cy"].map((name) =>
    presentation.findChild("sldSz")?.getNumber(name),
  );
  const masters = new Map<string | undefined, XmlElement | undefined>();
  const templates = new Map<string | undefined, SlideTemplate>();
  const readTemplate = (layoutPath: string | undefined): SlideTemplate => {
    const masterPath = layoutPath && new Relationships(archive, layoutPath).findPathByType("slideMaster");
    return {
      layout: archive.findXml(layoutPath),
      master: masters.getOrInsertComputed(masterPath, () => archive.findXml(masterPath)),
    };
  };

  const readSlide = (index: number): Slide | undefined => {
    const slidePath = presentationRelationships.findPath(slideIds[index]);
    if (!slidePath) throw createBrokenError(`its slide ${index + 1} is missing`);
    const slide = archive.readXml(slidePath);
    if (slide.getAttribute("show") !== undefined && !slide.hasFlag("show")) return undefined;
    const relationships = new Relationships(archive, slidePath);
    const getTemplate = () => templates.getOrInsertComputed(relationships.findPathByType("slideLayout"), readTemplate);
    const shapes = readShapes(slide.findDescendant("spTree") ?? slide, { archive, relationships, getTemplate });
    // A motion path can bring a shape in from outside the slide.
    const hasMotionPath = slide.findChild("timing")?.findDescendant("animMotion") !== undefined;
    return {
      shapes: shapes.filter(({ box, isTitle }) => isTitle || hasMotionPath || !isOffSlide(box, width, height)),
      notes: readNotes(relationships.findPathByType("notesSlide")),
    };
  };

  const readNotes = (notesPath: string | undefined) => {
    const shapes = archive.findXml(notesPath)?.listDescendants("sp") ?? [];
    return shapes.flatMap((shape) => {
      const placeholder = findPlaceholder(shape);
      const body = shape.findChild("txBody");
      if (!body || (placeholder && getPlaceholderType(placeholder) !== "body")) return [];
      const hasLinks = body.findDescendant("hlinkClick") !== undefined;
      return convertTextBody(body, hasLinks ? { relationships: new Relationships(archive, notesPath ?? "") } : {});
    });
  };

  return convertSlides(slideIds.length, readSlide, archive.findXml("docProps/core.xml"), options);
};
