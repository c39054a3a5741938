import { createContext, Script } from "node:vm";
import { serialize } from "parse5";
import { type Document, type Element, getAttribute } from "../html/tree.js";
import { createQuery, type Query } from "../select/css.js";
import { type Fact, getPlainText, joinValues } from "./fact.js";
import type { FieldRule } from "./field-rule.js";
import { compileRuleRegex, getRuleAttribute } from "./field-rule.js";

/** Total for all fields of each kind. */
const TIMEOUTS_MS = { regex: 1000, other: 10_000 };
/** Nested matches repeat their descendants' text, so a `multiple` value can be far longer than the page. */
const MAX_VALUE_LENGTH = 1 << 20;

export interface FieldResults {
  facts: Fact[];
  /** The limit that stopped extraction after `facts`. */
  limitError?: { reason: "field_time" | "field_length"; message: string };
}

/** Extracts fields from the unrepaired document, including its `<head>` and hidden elements. */
export function readFields(
  { document, html, url }: { document: Document; html: string; url: string },
  fields: Record<string, FieldRule>,
): FieldResults {
  const query = createQuery(document);
  const id = /\/item\/(\d+)/.exec(url)?.[1] ?? "";
  const runWithTimeout = createTimeoutRunner();
  const remainingMs = { ...TIMEOUTS_MS };
  const facts: Fact[] = [];
  const createLimitResult = (reason: "field_time" | "field_length", detail: string): FieldResults => ({
    facts,
    limitError: { reason, message: `Field ${detail} (the ${reason} limit). Use a more specific selector.` },
  });
  for (const [name, rule] of Object.entries(fields)) {
    const kind = getRuleAttribute(rule) === "regex" ? "regex" : "other";
    const startedAt = performance.now();
    const value = runWithTimeout(remainingMs[kind], () =>
      collectValues(iterateValues(rule, query, html, id), rule.multiple),
    );
    remainingMs[kind] -= performance.now() - startedAt;
    if (value === undefined)
      return createLimitResult("field_time", `"${name}" timed out after ${TIMEOUTS_MS[kind]} ms`);
    if (value.length > MAX_VALUE_LENGTH)
      return createLimitResult("field_length", `"${name}" exceeds ${MAX_VALUE_LENGTH} characters`);
    facts.push({ name, value, selector: rule.selector });
  }
  return { facts };
}

export function* iterateValues(rule: FieldRule, query: Query, html: string, id: string): Generator<string> {
  const attr = getRuleAttribute(rule);
  if (attr === "const") yield rule.selector;
  else if (attr !== "regex") for (const element of query(rule.selector)) yield readElementValue(element, attr);
  else
    for (const match of html.matchAll(compileRuleRegex(rule, id)))
      yield applyDivisor(match[match.length > 1 ? 1 : 0] ?? "", rule);
}

export function readElementValue(element: Element, attr: string): string {
  if (attr === "text") return getPlainText(element);
  return attr === "html" ? serialize(element).trim() : (getAttribute(element, attr) ?? "");
}

function applyDivisor(text: string, { divide }: FieldRule): string {
  return divide && /^\s*-?\d+(\.\d+)?\s*$/.test(text)
    ? String(Number((Number(text) / divide).toFixed(2)))
    : text.trim();
}

function collectValues(values: Iterable<string>, multiple = false): string {
  const collected: string[] = [];
  let length = 0;
  for (const value of values) {
    if (value.trim() === "") continue;
    collected.push(value);
    length += value.length;
    if (!multiple || length > 2 * MAX_VALUE_LENGTH) break;
  }
  return joinValues(collected);
}

/** Only `node:vm` can interrupt a regular expression on its own thread. The runner returns undefined on timeout. */
export function createTimeoutRunner(): <T>(timeoutMs: number, work: () => T) => T | undefined {
  const [call, context] = [new Script("work()"), createContext()];
  return (timeoutMs, work) => {
    if (timeoutMs < 1) return undefined;
    try {
      return call.runInContext(Object.assign(context, { work }), { timeout: Math.floor(timeoutMs) });
    } catch (error) {
      // The error is created in the VM context, so `instanceof Error` is false.
      if (Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
      throw error;
    }
  };
}
