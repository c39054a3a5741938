import { stripInvisible } from "../../html/invisible.js";
import { createElement, type Element } from "../../html/tree.js";
import type { Archive } from "../archive/archive.js";
import type { XmlElement } from "../archive/xml.js";
import { convertTextBody } from "./drawing-text.js";
import type { Relationships } from "./relationships.js";
import { NumberFormat } from "./xlsx/cell-formats.js";

/** Converts the SmartArt diagram or the chart that an `a:graphicData` element refers to. */
export function convertGraphic(graphic: XmlElement, archive: Archive, relationships: Relationships): Element[] {
  const diagram = archive.findXml(relationships.findPath(graphic.findChild("relIds"), "dm"));
  if (diagram) return [convertDiagram(diagram)];
  const chart = archive.findXml(relationships.findPath(graphic.findChild("chart")))?.findChild("chart");
  return chart ? convertChart(chart) : [];
}

/** A diagram is edited as an outline, and is written as one. */
function convertDiagram(model: XmlElement): Element {
  const connections = model
    .listDescendants("cxn")
    .filter((connection) => (connection.getAttribute("type") ?? "parOf") === "parOf")
    .sort((a, b) => a.getNumber("srcOrd") - b.getNumber("srcOrd"));
  const connectionsByParent = Map.groupBy(connections, (connection) => connection.getAttribute("srcId"));
  const remainingPoints = new Map(model.listDescendants("pt").map((point) => [point.getAttribute("modelId"), point]));
  const convertPoint = (id: string | undefined, depth: number): Element[] => {
    const point = remainingPoints.get(id);
    if (!point || depth > 32) return [];
    remainingPoints.delete(id);
    const body = point.findChild("t");
    const text = body ? convertTextBody(body) : [];
    const children = (connectionsByParent.get(id) ?? []).flatMap((connection) =>
      convertPoint(connection.getAttribute("destId"), depth + 1),
    );
    return text.length > 0 ? [createElement("li", [...text, createElement("ul", children)])] : children;
  };
  // The root is listed first. The points that it does not reach include the labels of arrows.
  return createElement(
    "ul",
    [...remainingPoints.keys()].flatMap((id) => convertPoint(id, 0)),
  );
}

/** Writes the title, then a line for each series, from the values that are cached in the chart. */
function convertChart(chart: XmlElement): Element[] {
  const title = chart.findChild("title")?.findDescendant("rich");
  const items = chart.listDescendants("ser").map((series) => {
    const categories = readPoints(series.findChild("cat") ?? series.findChild("xVal"));
    const points = Array.from(readPoints(series.findChild("val") ?? series.findChild("yVal")), ([index, value]) =>
      categories.has(index) ? `${categories.get(index)} = ${value}` : value,
    );
    const name = series.findChild("tx")?.findDescendant("v")?.text;
    return createElement("li", [stripInvisible((name ? `${name}: ` : "") + points.join("; "))]);
  });
  return [...(title ? convertTextBody(title) : []), createElement("ul", items)];
}

function readPoints(data: XmlElement | undefined): Map<number, string> {
  const isNumeric = data?.findDescendant("numCache") ?? data?.findDescendant("numLit");
  const format = new NumberFormat(data?.findDescendant("formatCode")?.text, false);
  return new Map(
    (data?.findDescendant("lvl") ?? data)?.listDescendants("pt").map((point) => {
      const value = point.findChild("v")?.text ?? "";
      return [point.getNumber("idx"), isNumeric ? format.formatNumber(value) : value];
    }),
  );
}
