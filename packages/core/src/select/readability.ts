import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import { defaultTreeAdapter, serializeOuter } from "parse5";
import { createLimitError } from "../failure.js";
import { type ChildNode, createElement, type Element, getParent, getText, isElement, isText } from "../html/tree.js";
import type { Extractor } from "./extractor.js";

const INDEX_ATTRIBUTE = "data-occam-node";

/** Readability prunes inside these by class name, which would remove comments from highlighted code. */
const ATOMIC_TAGS = new Set(["pre", "code", "math", "h1", "h2", "h3", "h4", "h5", "h6"]);

/** Readability rereads each element once per ancestor, and cannot be interrupted. */
const MAX_STEPS = 600_000;

function estimateSteps({ childNodes }: Element, depth: number): number {
  return childNodes.reduce((sum, child) => sum + (isElement(child) ? estimateSteps(child, depth + 1) : 0), depth + 10);
}

/** Selects the same content as Firefox's Reader View. */
export const readability: Extractor = (page) => {
  if (estimateSteps(page.body, 0) > MAX_STEPS)
    throw createLimitError("readability_steps", MAX_STEPS, "steps for Readability");
  const elements: Element[] = [];
  const wrappers = new Map<ChildNode, Element>();
  const isBareText = (node: ChildNode) =>
    isText(node) && node.value.trim() !== "" && /^(?:div|body)$/.test(getParent(node)?.tagName ?? "");
  const wrapText = (text: ChildNode) => {
    wrappers.set(text, createElement("span", [getText(text)]));
    return wrappers.get(text) ?? text;
  };
  const treeAdapter: typeof defaultTreeAdapter = {
    ...defaultTreeAdapter,
    // Readability discards `<body>`, including its `INDEX_ATTRIBUTE`.
    getTagName: (element) => (element === page.body ? "div" : element.tagName),
    // It also replaces a text-only `<div>` with a new paragraph, so such text needs its own indexed wrapper.
    getChildNodes: (parent) => parent.childNodes.map((node) => (isBareText(node) ? wrapText(node) : node)),
    getAttrList: (element) => [{ name: INDEX_ATTRIBUTE, value: String(elements.push(element) - 1) }, ...element.attrs],
  };
  const { document } = parseHTML(
    `<html><head></head><body>${serializeOuter(page.body, { treeAdapter })}</body></html>`,
  );
  document.title = page.documentTitle;
  const article = new Readability(document, { serializer: (node) => node }).parse();

  const kept = new Set<Element | undefined>();
  for (const node of article?.content?.querySelectorAll(`[${INDEX_ATTRIBUTE}]`) ?? []) {
    kept.add(elements[Number(node.getAttribute(INDEX_ATTRIBUTE))]);
  }
  // Reader View shows the title, but Readability removes it from the content.
  if (kept.size > 0 && ![...kept].some((element) => element?.tagName === "h1")) {
    kept.add(elements.find((element) => element.tagName === "h1"));
  }

  const nodes: ChildNode[] = [];
  const collectKeptNodes = (element: Element) => {
    if (kept.has(element) && (ATOMIC_TAGS.has(element.tagName) || element.childNodes.length === 0)) nodes.push(element);
    else
      for (const child of element.childNodes) {
        if (isElement(child)) collectKeptNodes(child);
        else if (kept.has(wrappers.get(child) ?? element)) nodes.push(child);
      }
  };
  collectKeptNodes(page.body);
  // Readability has no per-page estimate: these are its means on the labelled pages.
  return { nodes, confidence: 0.8, noise: 0.15 };
};
