import type { Element } from "../../html/tree.js";
import type { Evidence } from "../found-value.js";
import type { FieldQuery } from "../matching/query.js";
import type { RawValue } from "../values/convert-value.js";

/** A text that may be a field's value. */
export interface Candidate extends RawValue {
  source: Evidence["source"];
  element: Element;
  /** From 0 to 1. Different values with equal scores make the field ambiguous. */
  score: number;
}

/** A set of records that an array of objects may describe. */
export interface RecordSet {
  scopes: Scope[];
  /** The likelihood that it is the requested list, before its fields are compared. */
  weight: number;
  /** The tags and classes of a record and its parent, by which a later page's only record is recognized. */
  template?: string;
}

/** One subject: a page, an entity in its markup, a card or a table row. */
export interface Scope {
  findValues(query: FieldQuery): Candidate[];
  /** The whole text of a record. */
  getText?(): string;
  /** Lists for an array of scalars. The score of a list is that of its first item. */
  findLists?(query: FieldQuery): Candidate[][];
  findRecordSets?(query: FieldQuery): RecordSet[];
  /** The label and value pairs for a map. */
  findEntries?(query: FieldQuery): [string, Candidate][];
}

/** Splits a text such as "red, green" into one candidate per item. */
export const splitCandidate = (candidate: Candidate): Candidate[] =>
  candidate.text
    .split(/\n|[,;] | ?[·•|] ?|,(?!\d)/)
    .map((text) => ({ ...candidate, text: text.trim(), href: undefined, machineText: undefined }));
