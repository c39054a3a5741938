import { type Element, getAttribute, getParent, isElement } from "../../html/tree.js";
import { expandSpans } from "../../markdown/handlers/table-grid.js";
import { getPlainText } from "../fact.js";
import type { FieldQuery } from "../matching/query.js";
import { createCandidate, type PageContext } from "./page-context.js";
import { type Candidate, type Scope, splitCandidate } from "./scope.js";

type Line = (Element | undefined)[];

/** The headers of a table, and the best of them for each field. */
class TableHeaders {
  readonly #matches = new Map<FieldQuery, { index: number; score: number }[]>();

  constructor(
    readonly context: PageContext,
    readonly labels: string[],
    private readonly isTransposed: boolean,
  ) {}

  matchQuery(query: FieldQuery): { index: number; score: number }[] {
    return this.#matches.getOrInsertComputed(query, () => {
      const scores = this.labels.map((label) => query.scoreLabel(this.context.getPhrase(label)));
      const best = scores.reduce((a, b) => Math.max(a, b), 0);
      if (best >= 0.6) return scores.flatMap((score, index) => (score === best ? { index, score } : []));
      // The first cell names a record, and its link leads to it.
      const isName =
        query.concept === "title" || query.concept === "url" || (this.isTransposed && query.concept === "price");
      const index = !this.isTransposed && /^(?:#|no\.?|rank|id|pos\w*)$/i.test(this.labels[0] ?? "") ? 1 : 0;
      return isName ? [{ index, score: 0.5 }] : [];
    });
  }
}

/** A row of a table, or a column of one that compares items side by side. */
class TableScope implements Scope {
  constructor(
    private readonly headers: TableHeaders,
    private readonly cells: Line,
  ) {}

  findValues(query: FieldQuery): Candidate[] {
    const { context, labels } = this.headers;
    return this.headers.matchQuery(query).flatMap(({ index, score }) => {
      const cell = this.cells[index];
      const text = cell ? getPlainText(cell) : "";
      if (!cell || (score === 0.5 && query.concept === "price" && !/\p{Sc}/u.test(text))) return [];
      if (score === 0.5 && query.concept === "title" && !/\p{L}/u.test(text)) return [];
      return { ...createCandidate(cell, text, "table", score), unit: context.getPhrase(labels[index] ?? "").unit };
    });
  }

  getText(): string {
    return this.cells.map((cell) => cell && getPlainText(cell)).join("\n");
  }

  findLists(query: FieldQuery): Candidate[][] {
    return this.findValues(query).map(splitCandidate);
  }
}

const listChildren = (parent: Element, tags: RegExp) =>
  parent.childNodes.filter(isElement).filter(({ tagName }) => tags.test(tagName));

function isVisible(element: Element): boolean {
  const parent = getParent(element);
  return element.tagName === "body" || (parent?.childNodes.includes(element) === true && isVisible(parent));
}

/** The records of each table, by row and by column. Tables with equal headers and `isNamedTable` are parts of one. */
export function listTableRecords(
  context: PageContext,
  isNamedTable: (table: Element) => boolean,
): { table: Element; scopes: Scope[]; isTransposed: boolean }[] {
  const sets = new Map<string, ReturnType<typeof listTableRecords>[number]>();
  const counter = { cellCount: 0 };
  for (const table of context.page.elementIndex.tags.table.filter(isVisible)) {
    const groups = listChildren(table, /^t(?:head|body)$/).map((group) =>
      listChildren(group, /^tr$/).map((row) => listChildren(row, /^t[dh]$/)),
    );
    // A row with one cell is a caption or a section title.
    const grid = expandSpans(groups, getAttribute, counter).filter(
      (line) => line.length === 1 || line.some((cell) => cell !== line[0]),
    );
    const [firstLine] = grid;
    if (!firstLine || grid.length < 2) continue;
    const headerCount = Math.max(
      1,
      grid.findIndex((line) => line.slice(1).some((cell) => cell?.tagName === "td")),
    );
    const getLabel = (cells: Line) =>
      [...new Set(cells)].map((cell) => (cell ? getPlainText(cell).slice(0, 100) : "")).join(" ");
    const addRecords = (labels: string[], lines: Line[], isTransposed: boolean) => {
      const headers = new TableHeaders(context, labels, isTransposed);
      const { scopes } = sets.getOrInsert(`${isNamedTable(table)} ${isTransposed} ${labels.join("|")}`, {
        table,
        scopes: [],
        isTransposed,
      });
      for (const line of lines) scopes.push(new TableScope(headers, line));
    };
    const isDataRow = (line: Line) =>
      line.some((cell) => cell?.tagName === "td") && !/^(?:sub|grand )?total\b:?$/i.test(getLabel(line.slice(0, 1)));
    addRecords(
      firstLine.map((_, x) => getLabel(grid.slice(0, headerCount).map((line) => line[x]))),
      grid.slice(headerCount).filter(isDataRow),
      false,
    );
    if (grid.length <= 200 && firstLine.length > 2)
      addRecords(
        grid.map((line) => getLabel(line.slice(0, 1))),
        firstLine.slice(1).map((_, x) => grid.map((line) => line[x + 1])),
        true,
      );
  }
  return [...sets.values()];
}
