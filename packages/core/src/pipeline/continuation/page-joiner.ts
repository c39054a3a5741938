import { type Block, splitTableMarkdown } from "../../block.js";
import { adoptBlocks } from "./adopt-blocks.js";

/** A shorter block in the middle of a page, such as a price or "Thanks!", may well occur on two pages. */
const MIN_DISTINCTIVE_LENGTH = 80;
/** How far into a page its header may extend past a block that differs between pages. */
const HEADER_BLOCK_COUNT = 4;
const PAGE_WORD = "page|seite|p[aá]gina|страница";
const PAGE_SUFFIX = new RegExp(
  String.raw`[\s|:,·–—-]*[([]?(?:(?:${PAGE_WORD}) \d+(?: ?(?:of|von|de|sur|di|/) ?\d+)?|(?<=[([])\d+ ?(?:/|of) ?\d+|continued)[)\]]?$`,
  "iu",
);
const RANGE_STATUS =
  /^(?:showing|displaying|results?|items?) (?:\w+ )?[\d,]+ ?(?:-|–|to) ?[\d,]+ of [\d,]+(?: \w+)?\.?$/i;
const PAGER_WORDS = new RegExp(
  String.raw`\b(?:(?:${PAGE_WORD})s?|next|prev(?:ious)?|first|last|older|newer|posts|of|weiter|zurück)\b|[\d\s\p{P}\p{S}]`,
  "giu",
);

/** Equal for a block and its repetition on another page, whose heading may add "(page 2)". */
const getBlockKey = ({ type, text, markdown }: Block): string =>
  type === "heading" ? `#${text.slice(0, 500).replace(PAGE_SUFFIX, "")}` : markdown;

function countKeys(keys: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** Joins the pages of a document, without the header, title, footer and rows that they repeat. */
export class PageJoiner {
  #blocks: Block[] = [];
  /** The highest number of occurrences in one page, for each block and table row. */
  readonly #keyCounts = new Map<string, number>();
  /** The keys of the previous page's blocks, in order. */
  #previousKeys: string[] = [];
  #pageCount = 0;

  get blocks(): Block[] {
    return this.#blocks;
  }

  /** Appends the page at `url`. Returns false, and appends nothing, if it has no new content. */
  appendPage(pageBlocks: readonly Block[], url: string): boolean {
    const blocks = adoptBlocks(pageBlocks, url, this.#blocks).filter((block) => !isPager(block, url));
    const keys = blocks.map(getBlockKey);
    const counts = countKeys([...keys, ...blocks.flatMap(listRows)]);
    if (this.#pageCount > 0 && keys.every((key) => this.#keyCounts.has(key))) return false;

    const previousKeys = this.#previousKeys;
    let start = 0;
    while (start < keys.length && keys[start] === previousKeys[start]) start++;
    // A block that every item has, such as "In stock", also ends each page, but is no footer.
    const isUnique = (key = "") => counts.get(key) === 1 && this.#keyCounts.get(key) === 1;
    while (start > 0 && !isUnique(keys[start - 1])) start--;
    let footerLength = 0;
    while (footerLength < keys.length - start) {
      const key = keys.at(-1 - footerLength);
      const previous = this.#blocks.at(-1 - footerLength);
      if (!previous || key !== getBlockKey(previous) || !isUnique(key)) break;
      footerLength++;
    }
    const isRepeated = (block: Block, index: number) =>
      isUnique(keys[index]) &&
      (block.text.length >= MIN_DISTINCTIVE_LENGTH ||
        block.level === 1 ||
        block.footnote !== undefined ||
        (block.type === "list_item" && block.links.length > 0) ||
        (index < start + HEADER_BLOCK_COUNT && keys[index] === previousKeys[index]));
    const end = blocks.length - footerLength;
    const body = blocks.slice(0, end).filter((block, index) => index >= start && !isRepeated(block, index));
    const footer = this.#blocks.splice(this.#blocks.length - footerLength);
    for (const [index, block] of body.entries()) {
      const previous = this.#blocks.at(-1);
      const isContinuation = index === 0 && previous !== undefined;
      const remaining = block.table ? this.#removeRepeatedRows(block, counts) : block;
      if (remaining) this.#blocks.push(isContinuation ? markContinuation(previous, remaining) : remaining);
    }
    this.#blocks = this.#blocks.concat(footer);
    for (const [key, count] of counts) this.#keyCounts.set(key, Math.max(count, this.#keyCounts.get(key) ?? 0));
    this.#previousKeys = keys;
    this.#pageCount++;
    return true;
  }

  /** Removes the rows of earlier pages, unless equal rows are normal in the table. */
  #removeRepeatedRows(block: Block, counts: ReadonlyMap<string, number>): Block | undefined {
    const { table } = block;
    const keys = listRows(block);
    const hasEqualRows = keys.some((key) => (counts.get(key) ?? 0) > 1 || (this.#keyCounts.get(key) ?? 0) > 1);
    const isNew = (_: unknown, index: number) => !this.#keyCounts.has(keys[index] ?? "");
    if (!table || hasEqualRows || keys.length !== table.rows.length || keys.every(isNew)) return block;
    const { header, rows } = splitTableMarkdown(block.markdown);
    const cells = table.rows.filter(isNew);
    if (cells.length === 0) return undefined;
    const textLines = block.text.split("\n");
    const headerLineCount = textLines.length - keys.length;
    return {
      ...block,
      markdown: [header, ...rows.split("\n").filter(isNew)].join("\n"),
      text: textLines
        .filter((line, index) => index < headerLineCount || isNew(line, index - headerLineCount))
        .join("\n"),
      table: { ...table, rows: cells },
    };
  }
}

/** The key of each row of a table. It includes the header, since equal cells in two tables are no repetition. */
function listRows({ table, markdown }: Block): string[] {
  if (!table) return [];
  const { rows } = splitTableMarkdown(markdown);
  const prefix = table.headers.join("|");
  return rows ? rows.split("\n").map((row) => `${prefix}\n${row}`) : [];
}

/** Marks the first block of a page as the continuation of the table or list with which the previous page ends. */
function markContinuation(previous: Block, block: Block): Block {
  if (previous.table && block.table) return { ...block, continuesTable: true };
  const isSameList = previous.type === "list_item" && block.type === "list_item" && previous.tight;
  return { ...block, tight: (isSameList && /^\d/.test(previous.markdown) === /^\d/.test(block.markdown)) || undefined };
}

/** Whether `block` is part of a page's pagination, which is meaningless in the joined document. */
function isPager({ type, text, links }: Block, url: string): boolean {
  if ((type !== "paragraph" && type !== "list_item") || text === "" || text.length > 200) return false;
  if (RANGE_STATUS.test(text) || text.replace(PAGE_SUFFIX, "") === "") return true;
  if (text.replace(PAGER_WORDS, "") !== "") return false;
  // A row of numbers is a pager only if its links stay within the document: issue numbers and years lead elsewhere.
  const getStem = (href: string) => href.replace(/[?#].*|\.\w+$/gs, "").replace(/(?:\W(?:page\W?)?\d{1,3})?\/?$/, "");
  return links.length > 0
    ? links.every(({ href }) => getStem(href) === getStem(url))
    : /^\W*(?:next|prev(?:ious)?)\W*$/i.test(text);
}
