import type { ToolResult } from "./tool-definition.js";

/** Fraction of `maxAnswerTokens` for content. The remainder covers receipts and tokenizers that exceed our estimate. */
const CONTENT_SHARE = 0.7;
/**
 * A reduced budget is the initial one times a power of this, so a page is truncated identically and its hash is stable.
 */
const BUDGET_STEP = 0.8;

/** The largest budget whose content, repeated `copyCount` times, usually fits in `maxAnswerTokens`. */
export const computeMaxBudget = (maxAnswerTokens: number, copyCount: number) =>
  Math.floor((maxAnswerTokens * CONTENT_SHARE) / copyCount);

/** The budget for the next attempt, after an answer of `size` tokens. */
export function reduceBudget(budget: number, size: number, maxAnswerTokens: number): number {
  return Math.floor(
    budget * BUDGET_STEP ** Math.ceil(Math.log((maxAnswerTokens * 0.95) / size) / Math.log(BUDGET_STEP)),
  );
}

/**
 * A high estimate of the token count. `estimateTokens` is calibrated on prose, but hashes, numbers and punctuation take
 * twice as many tokens, and an MCP client rejects an answer by its own count.
 */
export function estimateMaxTokens(text: string): number {
  let hundredths = 0;
  let previous = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    const kind = unit > 0x7f ? OTHER : (CHARACTER_CLASSES[unit] ?? OTHER);
    if (kind === OTHER) hundredths += unit < 0x530 ? 50 : 110;
    else if (kind === SPACE) hundredths += previous === SPACE ? 20 : 0;
    else if (kind === previous) hundredths += kind === LOWER ? 8 : 45;
    else hundredths += kind === LOWER && previous === UPPER ? 30 : kind === PUNCTUATION ? 70 : 95;
    previous = kind;
  }
  return Math.ceil(hundredths / 100);
}

// Indexes of the patterns below; index 2 (digits) is never referenced.
const [LOWER, UPPER, , SPACE, PUNCTUATION, OTHER] = [0, 1, 2, 3, 4, 5];
const CHARACTER_CLASSES = Uint8Array.from({ length: 0x80 }, (_, unit) =>
  [/[a-z]/, /[A-Z]/, /\d/, / /, /./s].findIndex((kind) => kind.test(String.fromCharCode(unit))),
);

export const estimateJsonTokens = (value: unknown) => estimateMaxTokens(JSON.stringify(value) ?? "");

/** Omits entire fields, `screenshot` first and then by descending size: a truncated field would not match its hash. */
export function omitLargestFields(result: ToolResult, maxTokens: number): ToolResult {
  const fields = Object.entries(result).map(([name, value]) => ({
    name,
    tokens: estimateJsonTokens({ [name]: value }),
  }));
  fields.sort((a, b) => Number(b.name === "screenshot") - Number(a.name === "screenshot") || b.tokens - a.tokens);
  let excess = fields.reduce((sum, { tokens }) => sum + tokens, -maxTokens);
  const omittedFields: string[] = [];
  for (const { name, tokens } of fields) {
    if (excess <= 0 || name === "ok") continue;
    omittedFields.push(name);
    excess -= tokens;
  }
  if (omittedFields.length === 0) return result;
  return {
    ...Object.fromEntries(Object.entries(result).filter(([name]) => !omittedFields.includes(name))),
    omittedFields,
  };
}
