import * as z from "zod";
import { createFailure } from "../../failure.js";
import { transcode } from "../../operations/transcode.js";
import { transcodeSchema } from "../../pipeline/transcode-page.js";
import type { TranscodeResult } from "../../pipeline/types.js";
import { formatReceived } from "../text.js";
import { bindOperation, defineTool, type ToolArguments, type ToolContext } from "../tool-definition.js";
import { formatPage } from "./format-page.js";

const DEADLINE_MS = 150_000;
const HINT = "For sections, tables, diffs and logins, use occam_transcode, which the reader profile has.";

const schema = transcodeSchema.extend({
  focusQuery: transcodeSchema.shape.focusQuery.meta({
    toolDescription: "What you want to know; keeps only passages on it",
  }),
  maxTokens: transcodeSchema.shape.maxTokens.meta({ toolDescription: "Most tokens, at least 128" }),
  mode: z.enum(["auto", "advanced"]).optional(),
});

interface Step {
  kind: "playbook_resolve" | "focus_budget" | "http_extract" | "browser_fallback" | "receipt";
  status: "ok" | "skipped" | "failed" | "omitted" | "degraded";
  durationMs: number;
  detail?: string;
}

async function readPage({ mode = "auto", ...args }: ToolArguments, context: ToolContext) {
  if (typeof mode !== "string")
    return createFailure("invalid_arguments", `mode: expected "auto" or "advanced", received ${formatReceived(mode)}.`);
  const focus = args.focusQuery !== undefined && { fitMarkdown: true };
  const result: TranscodeResult = await bindOperation(transcode).run(
    { deadlineMs: DEADLINE_MS, ...focus, ...args },
    context,
  );
  const steps = listSteps(result);
  const advanced = mode.trim().toLowerCase() === "advanced";
  const report = {
    url: result.url?.url ?? "",
    finalUrl: result.url?.finalUrl ?? "",
    mode: advanced ? "advanced" : "auto",
    partial: result.ok && result.partial !== undefined,
    partialReasons: result.ok ? result.partial : undefined,
    steps,
    omitted: steps.flatMap(({ kind, status }) => (status === "omitted" ? kind : [])),
    maxTokens: args.maxTokens,
    focusQuery: args.focusQuery,
    ...(advanced && { hint: HINT }),
  };
  return { ...result, ...report };
}

function listSteps(result: TranscodeResult): Step[] {
  const { timings, recovery = [], receipt } = result;
  if (!timings) return [];
  const createStep = (kind: Step["kind"], done: unknown, ms = 0): Step => ({
    kind,
    status: done ? "ok" : "skipped",
    durationMs: Math.round(ms),
  });
  const createBackendStep = (kind: Step["kind"], backend: string): Step => {
    const attempt = recovery.find((candidate) => candidate.backend === backend);
    if (!attempt) return createStep(kind, result.ok && result.backend === backend);
    const { usable, failureCode, latencyMs } = attempt;
    const successStatus = backend === "http" ? "ok" : "degraded";
    const status = usable ? successStatus : failureCode === "timeout" ? "omitted" : "failed";
    return { ...createStep(kind, true, latencyMs), status, ...(failureCode && { detail: failureCode }) };
  };
  return [
    createStep("playbook_resolve", result.ok && result.playbookId),
    createStep("focus_budget", result.ok, timings.compileMs),
    createBackendStep("http_extract", "http"),
    createBackendStep("browser_fallback", "browser"),
    createStep("receipt", receipt, timings.postProcessMs),
  ];
}

export const occamTool = defineTool(
  { schema, run: readPage },
  {
    name: "occam",
    description: "Read a web page or PDF as Markdown. Start here when you have a URL.",
    enabledBy: "minimal",
    parameters: ["url", "task", "budget", "cursor", "mode"],
    fields: { task: "focusQuery", budget: "maxTokens" },
    getCopyCount: () => 2,
    formatResult: (page) => [
      formatPage(page.finalUrl, { ...page, partial: page.partialReasons }, [["hint", page.hint]], "occam"),
    ],
  },
);
