import type { SegmentLabels } from "../segment-labels.js";
import { afterArticleRule, beforeArticleRule, biographyRule, commentsRule, nextArticleRule } from "./article-end.js";
import { documentationRule } from "./documentation.js";
import {
  boilerplateRule,
  controlRule,
  dialogRule,
  filterPanelRule,
  namedBoilerplateRule,
  orphanHeadingRule,
} from "./drop.js";
import { duplicateRule } from "./duplicate.js";
import { endpointRule } from "./endpoints.js";
import { captionRule, imageCreditRule, quotedPostRule } from "./figure.js";
import {
  noBoilerplateRule,
  ownParagraphRule,
  sectionHeadingRule,
  shortTextRule,
  structureRule,
  titleRule,
  unstyledTextRule,
} from "./keep.js";
import { listOrTableRule } from "./list-or-table.js";
import { manualNameRule } from "./manual-name.js";
import { afterProductRule, productOfferRule } from "./product.js";
import { promotionRule } from "./promotion.js";
import { cardPriceRule, recordListRule } from "./records.js";
import type { Rule } from "./rule.js";
import { threadRule } from "./thread.js";

/** Applied after scoring, in order. A later rule overrides an earlier one. */
const RULES: Rule[] = [
  dialogRule,
  boilerplateRule,
  commentsRule,
  threadRule,
  namedBoilerplateRule,
  duplicateRule,
  documentationRule,
  structureRule,
  unstyledTextRule,
  ownParagraphRule,
  shortTextRule,
  controlRule,
  listOrTableRule,
  quotedPostRule,
  imageCreditRule,
  nextArticleRule,
  afterArticleRule,
  biographyRule,
  beforeArticleRule,
  sectionHeadingRule,
  promotionRule,
  orphanHeadingRule,
  captionRule,
  manualNameRule,
  endpointRule,
  productOfferRule,
  afterProductRule,
  recordListRule,
  filterPanelRule,
  cardPriceRule,
  titleRule,
  noBoilerplateRule,
];

export function applyRules(labels: SegmentLabels): void {
  for (const rule of RULES) {
    labels.ruleId = rule.id;
    rule.apply(labels);
  }
}
