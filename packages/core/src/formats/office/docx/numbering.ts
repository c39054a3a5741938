import type { XmlElement } from "../../archive/xml.js";
import type { ListMarker } from "../html/flow.js";
import { clampListDepth, formatListNumber, ListCounters, type NumberStyle } from "../html/list-counters.js";
import type { WordStyles } from "./styles.js";

const NUMBER_STYLES = new Map<string | undefined, NumberStyle>([
  ["decimalZero", "01"],
  ["lowerLetter", "a"],
  ["upperLetter", "A"],
  ["lowerRoman", "i"],
  ["upperRoman", "I"],
]);
const MAX_LABEL_LENGTH = 100;

interface WordList {
  levels: (XmlElement | undefined)[];
  /** Shared by the lists of one abstract definition, which continue each other's numbers. */
  counters: ListCounters;
  /** By depth, the start that this list forces at its first item. */
  pendingStarts: Map<number, number>;
}

const getDepth = (element: XmlElement) => clampListDepth(element.getNumber("ilvl"));
const getStart = (level: XmlElement | undefined) => Math.trunc(Number(level?.getChildValue("start") ?? 1)) || 0;

/** Computes the labels of numbered paragraphs, which a document does not store. */
export class WordNumbering {
  readonly #instances: Map<string | undefined, XmlElement>;
  readonly #definitions: Map<string | undefined, XmlElement>;
  readonly #counters = new Map<XmlElement | undefined, ListCounters>();
  readonly #lists = new Map<string, WordList>();

  constructor(
    root: XmlElement | undefined,
    private readonly styles: WordStyles,
  ) {
    const indexChildren = (name: string) =>
      new Map(root?.listChildren(name).map((element) => [element.getAttribute(`${name}Id`), element]));
    this.#instances = indexChildren("num");
    this.#definitions = indexChildren("abstractNum");
  }

  /** Counts a paragraph of the list `id`. Without a `listDepth`, it has the level that is linked to `styleId`. */
  countParagraph(id: string, listDepth: number | undefined, styleId: string | undefined): ListMarker | undefined {
    if (id === "0") return undefined;
    const { levels, counters, pendingStarts } = this.#lists.getOrInsertComputed(id, () => this.#readList(id));
    const depth = clampListDepth(listDepth ?? levels.findIndex((level) => level?.getChildValue("pStyle") === styleId));
    const level = levels[depth];
    const start = pendingStarts.get(depth);
    if (pendingStarts.delete(depth)) counters.restartLevel(depth);
    // An item under a level that has no item yet also uses up that level's first number.
    for (let parent = 0; parent < depth; parent++)
      if (counters.getNumber(parent) === undefined) counters.countItem(parent, getStart(levels[parent]));
    counters.countItem(depth, start ?? getStart(level));
    if (!level || level.getChildValue("numFmt") === "bullet") return { depth };
    const template = level.getChildValue("lvlText") ?? `%${depth + 1}.`;
    const label = template.slice(0, MAX_LABEL_LENGTH).replace(/%([1-9])/g, (_, position) => {
      const format = levels[position - 1]?.findDescendant("numFmt")?.getAttribute("val");
      const style = level.findChild("isLgl") ? "1" : NUMBER_STYLES.get(format);
      return format === "none" ? "" : formatListNumber(counters.getNumber(position - 1) ?? 1, style);
    });
    return label.trim() ? { depth, label: label.trim() } : undefined;
  }

  #readList(id: string): WordList {
    const findDefinition = (numberingId: string | undefined) =>
      this.#definitions.get(this.#instances.get(numberingId)?.getChildValue("abstractNumId"));
    const own = findDefinition(id);
    const definition = findDefinition(this.styles.getStyle(own?.getChildValue("numStyleLink")).numberingId) ?? own;
    const levels: WordList["levels"] = [];
    const pendingStarts = new Map<number, number>();
    for (const level of definition?.listChildren("lvl") ?? []) levels[getDepth(level)] = level;
    for (const override of this.#instances.get(id)?.listChildren("lvlOverride") ?? []) {
      const depth = getDepth(override);
      levels[depth] = override.findChild("lvl") ?? levels[depth];
      const start = Number(override.getChildValue("startOverride"));
      if (Number.isInteger(start)) pendingStarts.set(depth, start);
    }
    return { levels, pendingStarts, counters: this.#counters.getOrInsert(definition, new ListCounters()) };
  }
}
