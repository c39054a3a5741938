import type { Scalar } from "./schema/field.js";

/** Where a value was read. */
export interface Evidence {
  source:
    | "json-ld"
    | "microdata"
    | "rdfa"
    | "opengraph"
    | "app-state"
    | "table"
    | "definition-list"
    | "label"
    | "record"
    | "page"
    | "playbook"
    | "model";
  /** The text before conversion. */
  text: string;
  /** The CSS path of the element. In other formats than HTML, the position among the document's blocks. */
  selector: string;
  /** The page or frame, in a document that was joined from several. */
  url?: string;
  /** The 1-based page number in a PDF. */
  page?: number;
}

/** What was found for one field: a scalar, the properties of an object or map, or the items of an array. */
export interface FoundValue {
  value?: Scalar;
  evidence?: Evidence;
  properties?: Map<string, FoundValue>;
  items?: FoundValue[];
  /** Of a record in a paginated list: its whole text, which tells it from another record with equal values. */
  recordText?: string;
}

export interface SourceText {
  text: string;
  selector: string;
  page?: number;
  /** It is in the page's main content. */
  isContent: boolean;
}

/** The data of one page. Structured-cloneable. */
export interface PageData {
  url: string | undefined;
  found: FoundValue | undefined;
  language: string;
  /** With `recordTemplates` in the plan: those of the records that were found. */
  recordTemplates?: string[];
  /** The visible text, if a model may be asked about it. */
  texts?: SourceText[];
}
