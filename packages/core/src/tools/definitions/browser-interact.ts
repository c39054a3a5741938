import * as z from "zod";
import type { BrowserAction } from "../../backends/browser-action.js";
import { OccamError } from "../../failure.js";
import { transcode } from "../../operations/transcode.js";
import { MAX_ACTION_TIMEOUT_MS } from "../../pipeline/actions.js";
import type { TranscodeResult } from "../../pipeline/types.js";
import { formatIssues } from "../../validation.js";
import { bindOperation, defineTool, type ToolArguments, type ToolContext } from "../tool-definition.js";
import { formatPage } from "./format-page.js";

const clampInteger = (min: number, max: number) => z.int().transform((value) => Math.min(max, Math.max(min, value)));
const duration = clampInteger(50, MAX_ACTION_TIMEOUT_MS);
const requiredText = z.string().regex(/\S/, "expected a non-blank string");
const target = { selector: requiredText.optional(), text: requiredText.optional() };
const defineStep = <T extends string, Shape extends z.ZodRawShape>(name: T, shape: Shape) =>
  z.strictObject({ do: z.literal(name), ...shape, timeout_ms: duration.optional() });

const stepSchema = z.discriminatedUnion("do", [
  defineStep("click", target),
  defineStep("hover", target),
  defineStep("type", { selector: requiredText, text: z.string().default("") }),
  defineStep("select", { selector: requiredText, value: z.string() }),
  defineStep("press", { key: z.string() }),
  defineStep("scroll", {
    to: z.enum(["down", "up", "top", "bottom"]).default("down"),
    px: clampInteger(1, 10_000).default(400),
    selector: target.selector,
  }),
  defineStep("wait", { ms: duration.default(500) }),
  defineStep("wait_selector", { selector: requiredText }),
  defineStep("wait_text", { text: requiredText }),
]);
type Step = z.output<typeof stepSchema>;

/** Models pad a step with null for each key that it does not use. */
function normalizeStep(step: unknown): unknown {
  if (typeof Object(step).do !== "string") return step;
  const entries = Object.entries(Object(step)).filter(([, value]) => value !== null);
  return { ...Object.fromEntries(entries), do: Object(step).do.trim().toLowerCase() };
}

const planSchema = z.object({
  actions: z.array(z.preprocess(normalizeStep, stepSchema)).min(1).max(16),
  deadlineMs: clampInteger(1000, 180_000).default(90_000),
});

function parsePlan({ actions, deadlineMs }: ToolArguments): z.output<typeof planSchema> {
  try {
    if (typeof actions === "string") actions = JSON.parse(actions);
  } catch {
    // The parser's message quotes its input, which may include typed text.
    throw new OccamError("invalid_arguments", "actions: expected a JSON array of steps, received invalid JSON.");
  }
  const plan = planSchema.safeParse({ actions, deadlineMs }, { reportInput: true });
  if (!plan.success)
    throw new OccamError("invalid_arguments", formatStepPaths(formatIssues(plan.error, "unknown key")));
  return plan.data;
}

const formatStepPaths = (message: string) => message.replace(/\bactions\.(\d+)/g, "actions[$1]");

/** `transcode` validates the result. */
function toAction({ timeout_ms: timeoutMs, ...step }: Step): BrowserAction {
  if (step.do === "wait") return { type: "wait", timeoutMs: step.ms };
  if (step.do === "scroll")
    return { type: "scroll", direction: step.to, pixels: step.px, selector: step.selector, timeoutMs };
  const { do: name, ...fields } = step;
  return { type: name === "type" ? "fill" : name.replace(/_.*/, ""), ...fields, timeoutMs } as BrowserAction;
}

const { schema, run: runTranscode } = bindOperation(transcode);

async function runPlan(args: ToolArguments, context: ToolContext) {
  const { actions: steps, deadlineMs } = parsePlan(args);
  const result: TranscodeResult = await runTranscode({ ...args, actions: steps.map(toAction), deadlineMs }, context);
  const { stepsRun = 0, url } = result;
  const failedIndex = result.ok ? undefined : result.failure.failedIndex;
  const actionTrace = steps
    .slice(0, failedIndex === undefined ? stepsRun : failedIndex + 1)
    .map((step, index) => ({ index, do: step.do, ok: index < stepsRun }));
  const planFields = { url: url?.url, finalUrl: url?.finalUrl, stepsRun, actionTrace };
  if (!result.ok) {
    const failure = { ...result.failure, message: formatStepPaths(result.failure.message) };
    return { ...result, ...planFields, failure };
  }
  const { truncationStrategy } = result.receipt;
  const truncation = { truncated: Boolean(truncationStrategy), ...(truncationStrategy && { truncationStrategy }) };
  return { ...result, ...planFields, ...truncation, cached: false as const };
}

export const browserInteractTool = defineTool(
  {
    schema: schema.extend({
      actions: z.string().meta({
        toolDescription:
          'JSON array of 1-16 steps, as [{"do":"click","text":"Specs"}]. click, hover: selector or text. ' +
          "type: selector, text. select: selector, value. press: key. scroll: to (down, up, top, bottom), px. " +
          "wait: ms. wait_selector: selector. wait_text: text. Selectors are CSS.",
      }),
    }),
    run: runPlan,
  },
  {
    name: "occam_browser_interact",
    description: "Open a page in a browser, click, type or scroll, then read it. Each call starts from a fresh page.",
    enabledBy: "browserActions",
    writes: true,
    parameters: ["url", "actions", "session_profile", "focus_query", "max_tokens", "deadline_ms"],
    unlisted: ["pagination_limit", "extractor", "images"],
    failureFormat: "flat",
    getCopyCount: () => 2,
    formatResult: ({ url, cached, ...page }) => [
      formatPage(page.finalUrl ?? "", page, [
        ["steps run", page.stepsRun],
        ["to read on", page.nextCursor && "call occam with this url and the cursor, which runs no step again."],
      ]),
    ],
  },
);
