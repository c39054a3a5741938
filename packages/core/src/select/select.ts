import type { Page } from "../html/page.js";
import { selectByModel } from "./auto.js";
import type { Extractor, Selection } from "./extractor.js";
import { getDefaultModel } from "./model/default-model.js";
import { applySelectorOverrides, type SelectorOverrides } from "./selector-overrides.js";

export interface SelectOptions extends SelectorOverrides {
  /** @defaultValue "auto" */
  extractor?: "auto" | "full" | Extractor;
}

const EXTRACTORS = {
  auto: (page) => selectByModel(page, getDefaultModel()),
  // `full` has no per-page estimate: these are its means on the labelled pages.
  full: (page) => ({ nodes: [page.body], confidence: 0.7, noise: 0.4 }),
} satisfies Record<string, Extractor>;

export function selectContent(page: Page, { extractor = "auto", ...overrides }: SelectOptions = {}): Selection {
  const selection = (typeof extractor === "string" ? EXTRACTORS[extractor] : extractor)(page);
  return { ...selection, nodes: applySelectorOverrides(page, selection.nodes, overrides) };
}
