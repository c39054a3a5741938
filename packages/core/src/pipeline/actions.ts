import * as z from "zod";
import { type BrowserAction, DEFAULT_ACTION_TIMEOUT_MS } from "../backends/browser-action.js";
import { sha256 } from "../hash.js";
import type { RequestTrace } from "./trace.js";
import { REDACTED, TypedTextRedactor } from "./typed-text.js";

export const MAX_ACTION_TIMEOUT_MS = 60_000;
const MAX_ADDED_TIMEOUT_MS = 240_000;
/** A Firecrawl request has up to 50 steps, and its `waitFor` adds one. */
const MAX_ACTIONS = 51;

const nonBlankText = z.string().trim().min(1).max(2000);
const target = { selector: nonBlankText.optional(), text: nonBlankText.optional() };
const defineAction = <T extends string, Shape extends z.ZodRawShape>(type: T, shape: Shape) =>
  z.strictObject({ type: z.literal(type), ...shape, timeoutMs: z.int().min(1).max(MAX_ACTION_TIMEOUT_MS).optional() });
const definePointerAction = <T extends string>(type: T) =>
  defineAction(type, target).refine(({ selector, text }) => !selector !== !text, "expected either selector or text");

const actionSchema = z.discriminatedUnion("type", [
  definePointerAction("click"),
  definePointerAction("hover"),
  defineAction("fill", { selector: nonBlankText, text: z.string().max(100_000) }),
  defineAction("select", { selector: nonBlankText, value: z.string().max(2000) }),
  defineAction("press", { key: z.string().min(1).max(100) }),
  defineAction("scroll", {
    direction: z.enum(["down", "up", "top", "bottom"]).optional(),
    selector: target.selector,
    pixels: z.int().min(1).max(1_000_000).optional(),
  }),
  defineAction("wait", target).refine(
    ({ selector, text, timeoutMs }) => (selector ? !text : (text ?? timeoutMs) !== undefined),
    "expected selector, text or timeoutMs",
  ),
]);

// The refinements establish what `BrowserAction` states with unions.
export const actionsField = (z.array(actionSchema).max(MAX_ACTIONS) as z.ZodType<readonly BrowserAction[]>)
  .optional()
  .meta({
    description:
      "Steps to run in a browser before the page is read: click, hover, fill, select, press, scroll and wait. " +
      "They are never cached or retried.",
    tsType: "readonly BrowserAction[]",
  });

/** Records the plan in `trace`, from which results take its hash and the redaction of typed text. */
export function traceActions(trace: RequestTrace, actions: readonly BrowserAction[]): void {
  trace.actionProgress = { actionPlanHash: hashActionPlan(actions), stepsRun: 0 };
  const typedTexts = actions.flatMap((action) => (action.type === "fill" ? action.text : []));
  trace.redactor = new TypedTextRedactor(typedTexts, trace.url);
}

/** The timeouts that the steps declare. They extend `browserTimeoutMs`, which is meant for one page load. */
export function sumActionTimeouts(actions: readonly BrowserAction[] = []): number {
  const totalMs = actions.reduce((sum, { timeoutMs = 0 }) => sum + timeoutMs, 0);
  return Math.min(totalMs, MAX_ADDED_TIMEOUT_MS);
}

/** The hex SHA-256 of the steps in the form that `occam_browser_interact` takes. Typed text counts only by length. */
export function hashActionPlan(actions: readonly BrowserAction[]): string {
  return sha256(JSON.stringify(actions.map(toCanonicalStep)));
}

/** The order of the keys is part of the hash. */
function toCanonicalStep(action: BrowserAction): object {
  const timeout = { timeout_ms: action.timeoutMs ?? DEFAULT_ACTION_TIMEOUT_MS };
  switch (action.type) {
    case "fill":
      return { do: "type", selector: action.selector, text: REDACTED, text_len: action.text.length, ...timeout };
    case "select":
      return { do: "select", selector: action.selector, value: action.value, ...timeout };
    case "press":
      return { do: "press", key: action.key, ...timeout };
    case "scroll":
      return { do: "scroll", selector: action.selector, to: action.direction ?? "down", px: action.pixels, ...timeout };
    case "wait":
      if (action.selector) return { do: "wait_selector", selector: action.selector, ...timeout };
      if (action.text) return { do: "wait_text", text: action.text, ...timeout };
      return { do: "wait", ms: action.timeoutMs, timeout_ms: DEFAULT_ACTION_TIMEOUT_MS };
    default:
      return { do: action.type, selector: action.selector, text: action.text, ...timeout };
  }
}
