// Compares Occam's output with the page's HTML, which is parsed here by plain parse5.
import { parse } from "parse5";

export const MEASURES = ["anchor", "term", "header path", "section", "table header", "title", "NAME"];
/** The length of the text by which a chunk or a definition is located. */
const KEY_LENGTH = 40;
const CALLOUT = /^(?:note|tip|warning|caution|important|sidebar|admonition)\b/;

const toKey = (text) => text.toLowerCase().replace(/[^\p{L}]/gu, "");
const markdownToKey = (markdown) =>
  toKey(markdown.replace(/!\[[^\]]*\]|\]\(<?https?:\S*\)|<\/?(?:su[bp]|br|strong|em|code)>|^[ >]*```.*/gm, ""));
const getAttribute = (node, name) => node.attrs.find((attr) => attr.name === name)?.value;

/** The page's letters, and each element with its range in them. */
function indexPage(html) {
  const page = { text: "", elements: [] };
  const visitNode = (node, parent) => {
    if (node.nodeName === "#text") page.text += toKey(node.value);
    if (!node.childNodes || /^(?:script|style|svg)$/.test(node.nodeName)) return;
    if (node.attrs && /display:\s*none/.test(getAttribute(node, "style")) && node.nodeName === "h") return;
    const element = { node, parent, tag: node.nodeName, start: page.text.length, children: [] };
    if (node.attrs) {
      element.anchor = getAttribute(node, "id") ?? (element.tag === "a" ? getAttribute(node, "name") : undefined);
      element.className = getAttribute(node, "class") ?? "";
    }
    parent?.children.push(element);
    page.elements.push(element);
    for (const child of node.childNodes) visitNode(child, element);
    element.end = page.text.length;
  };
  visitNode(parse(html));
  for (const element of page.elements) element.text = page.text.slice(element.start, element.end);
  return page;
}

const findAncestor = (element, predicate) =>
  element && (predicate(element) ? element : findAncestor(element.parent, predicate));
const isCallout = ({ className }) => CALLOUT.test(className);
const isHeading = ({ tag, text }) => /^h[1-6]$/.test(tag) && text !== "";

/** Each `<dt>` with the `<dd>` that defines it. */
const listEntries = ({ elements }) =>
  elements
    .filter(({ tag }) => tag === "dl")
    .flatMap(({ children }) =>
      children.flatMap((term, i) => {
        const definition = term.tag === "dt" && children.slice(i).find(({ tag }) => tag === "dd");
        return definition?.text && term.text ? [{ term, definition }] : [];
      }),
    );

/** The ranges of the headings and terms that have an anchor at their start or inside them. */
function listAnchoredRanges(page, entries) {
  const anchors = page.elements.filter(
    ({ anchor, className }) => anchor && className !== "indexterm" && !/^(?:index-\d+|header|content)$/.test(anchor),
  );
  // An empty form control in the site's header starts at the same letter as the first heading.
  const anchorStarts = new Set(
    anchors.filter(({ tag, text }) => text || /^(?:a|span|p)$/.test(tag)).map(({ start }) => start),
  );
  const headings = page.elements.filter((element) => isHeading(element) && !findAncestor(element, isCallout));
  const sections = headings.map(({ tag, start }, i) => ({
    start,
    end: headings.slice(i + 1).find((next) => next.tag <= tag)?.start ?? Infinity,
  }));
  const definitions = entries.map(({ term, definition }) => ({ start: term.start, end: definition.end }));
  return [...sections, ...definitions].filter(({ start }) => anchorStarts.has(start));
}

/** The checks of one page, each `{ measure, passed, detail }`. `convert(options)` calls Occam. */
export function scoreManualPage(html, convert) {
  const checks = [];
  const addCheck = (measure, passed, detail) => checks.push({ measure, passed: Boolean(passed), detail });
  const result = convert({ semanticChunking: true });
  if (!result.ok) return checks;
  const page = indexPage(html);
  const entries = listEntries(page);
  const ranges = listAnchoredRanges(page, entries);
  const findUnique = (key) => {
    const offset = key.length < KEY_LENGTH ? -1 : page.text.indexOf(key);
    return offset >= 0 && !page.text.includes(key, offset + 1) ? offset : undefined;
  };
  const chunks = result.chunks.map((chunk) => ({ ...chunk, key: markdownToKey(chunk.text) }));
  const documentKey = chunks.map(({ key }) => key).join("");
  const calloutHeadings = page.elements.filter((element) => isHeading(element) && isCallout(element.parent));

  for (const { anchor, headers, text, key } of chunks) {
    const target = anchor && page.elements.find((element) => element.anchor === anchor);
    const headingKey = markdownToKey(/^(?:#+ .*\n*)*/.exec(text)[0]);
    const start = findUnique(key.slice(0, headingKey.length + 2 * KEY_LENGTH));
    if (anchor && !target) addCheck("anchor", false, { anchor, reason: "not in the page" });
    if (start === undefined) continue;
    // The anchor must lie between the start of the innermost anchored section or definition and the chunk's text.
    const offset = start + Math.max(0, headingKey.length - 1);
    const nearest = Math.max(
      -1,
      ...ranges.filter((each) => each.start <= offset && offset < each.end).map((each) => each.start),
    );
    const isNearest = target ? target.start >= nearest && target.start <= offset + 1 : nearest < 0;
    if (!anchor || target) addCheck("anchor", isNearest, { anchor, text: text.slice(0, 60) });
    const isCaptured = calloutHeadings.some(
      (heading) =>
        heading.text === toKey(headers.at(-1) ?? "") &&
        heading.start <= offset &&
        offset < heading.parent.end &&
        start + key.length > heading.parent.end + KEY_LENGTH,
    );
    if (calloutHeadings.length > 0) addCheck("header path", !isCaptured, { headers });
  }

  for (const { term, definition } of entries) {
    const key = (term.text + page.text.slice(term.end, definition.end)).slice(
      0,
      definition.start - term.start + KEY_LENGTH,
    );
    if (findUnique(key) === undefined || !documentKey.includes(key)) continue;
    addCheck(
      "term",
      chunks.some((chunk) => chunk.key.includes(key)),
      { term: term.text.slice(0, 60) },
    );
  }

  const anchored =
    entries.find(({ term, definition }) => term.anchor && definition.end < term.parent.end) ??
    entries.find(({ term }) => term.anchor);
  if (anchored) {
    const { term, definition } = anchored;
    const key = markdownToKey(convert({ section: term.anchor }).markdown?.replace(/^\[\^.*/gms, "") ?? "");
    const isWhole = key.includes(term.text) && key.includes(definition.text.slice(-KEY_LENGTH));
    addCheck("section", isWhole && key.length < definition.end - term.start + KEY_LENGTH, { section: term.anchor });
  }

  const headerKeys = chunks.flatMap(({ text }) => text.match(/^\|.*(?=\n\|[ :]*-)/gm) ?? []).map(markdownToKey);
  for (const table of page.elements.filter(({ tag }) => tag === "table")) {
    const row = table.children.find(({ tag }) => tag === "tbody")?.children[0];
    const isData =
      row?.text && row.children.every(({ tag, children }) => tag === "td" && !/^(?:b|strong)$/.test(children[0]?.tag));
    if (isData)
      addCheck("table header", headerKeys.filter((key) => key === row.text).length < 2, { row: row.text.slice(0, 60) });
  }

  const titles = page.elements.filter(
    ({ tag, className }) => tag === "title" || tag === "h1" || className === "fancy_title",
  );
  const expectedTitles = [
    titles[0],
    ...(titles.some(({ className }) => className === "fancy_title")
      ? titles.filter(({ tag }) => tag !== "h1")
      : titles.slice(1, 2)),
  ];
  if (titles[0]?.text)
    addCheck(
      "title",
      expectedTitles.some(
        ({ text }) => text === toKey(result.title) || (result.title && titles[0].text.startsWith(toKey(result.title))),
      ),
      { title: result.title },
    );
  const nameHeading = page.elements.find((element) => element.tag === "h2" && element.text === "name");
  const nameLine = nameHeading?.parent.children[nameHeading.parent.children.indexOf(nameHeading) + 1];
  if (nameLine) addCheck("NAME", markdownToKey(result.markdown).includes(`name${nameLine.text}`), {});
  return checks;
}
