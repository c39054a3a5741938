import { toFailure } from "../failure.js";
import { MIN_TOKENS } from "../shape/options.js";
import {
  computeMaxBudget,
  estimateJsonTokens,
  estimateMaxTokens,
  omitLargestFields,
  reduceBudget,
} from "./answer-limit.js";
import { getRequestedBudget, parseArguments } from "./arguments.js";
import { type AnyFailed, adaptFailure, buildFailureResult, formatFailure, isFailed } from "./failures.js";
import type { ParameterPolicy } from "./parameter-policy.js";
import { formatWarnings, renderText, type TextSection } from "./text.js";
import type { ToolArguments, ToolContext, ToolDefinition, ToolResult } from "./tool-definition.js";

/** How many times the fetched pages are reshaped when the answer exceeds `maxAnswerTokens`. */
const MAX_RETRIES = 2;
/** Reserved for the `omittedFields` list. */
const OMITTED_FIELDS_TOKENS = 100;

export interface ToolAnswer {
  /** For the model. */
  text: string;
  /** For the application, receipts included. */
  result: ToolResult;
  /** A JPEG in base64, if requested. */
  screenshot?: string;
}

export interface ToolRequest extends ToolContext {
  definition: ToolDefinition;
  policy: ParameterPolicy;
  /** Limit on the text and the result together. */
  maxAnswerTokens?: number;
}

/** Rejects only when the signal aborts. */
export async function callTool(request: ToolRequest, input: unknown): Promise<ToolAnswer> {
  const { definition, policy, signal, maxAnswerTokens } = request;
  signal?.throwIfAborted();
  let toolAnswer: ToolAnswer;
  try {
    const { args, warnings } = parseArguments(definition, policy, input ?? {});
    if (definition.getCopyCount) return await callWithinBudget(request, args, warnings, definition.getCopyCount(args));
    toolAnswer = buildAnswer(request, await definition.run(args, request), args, warnings);
  } catch (error) {
    signal?.throwIfAborted();
    const failed = toFailure(error);
    toolAnswer = buildAnswer(request, definition.extendFailure?.(failed, Object(input).url) ?? failed, {}, []);
  }
  return maxAnswerTokens ? trimAnswer(toolAnswer, maxAnswerTokens) : toolAnswer;
}

/** For a failure that belongs to no tool, such as an unknown tool name. */
export function createFailureAnswer(failed: AnyFailed): ToolAnswer {
  return { text: renderText(formatFailure(failed)), result: buildFailureResult(undefined, failed) };
}

async function callWithinBudget(request: ToolRequest, args: ToolArguments, warnings: string[], copyCount: number) {
  const { definition, registry, maxAnswerTokens } = request;
  const requestedTokens = getRequestedBudget(args, registry.budget);
  const runWithBudget = async (maxTokens: number) => {
    const lowered = maxTokens < requestedTokens && args.maxTokens !== undefined;
    const callWarnings = lowered
      ? [...warnings, `budget_lowered: one answer is limited to ${maxTokens} tokens of content.`]
      : warnings;
    return buildAnswer(request, await definition.run({ ...args, maxTokens }, request), args, callWarnings);
  };
  if (!maxAnswerTokens) return runWithBudget(requestedTokens);

  let budget = Math.min(requestedTokens, computeMaxBudget(maxAnswerTokens, copyCount));
  for (let retries = 0; ; retries++) {
    const toolAnswer = await runWithBudget(budget);
    const size =
      estimateMaxTokens(toolAnswer.text) + estimateJsonTokens({ ...toolAnswer.result, screenshot: undefined });
    if (size <= maxAnswerTokens) return toolAnswer.screenshot ? trimAnswer(toolAnswer, maxAnswerTokens) : toolAnswer;
    budget = reduceBudget(budget, size, maxAnswerTokens);
    if (retries === MAX_RETRIES || budget < MIN_TOKENS || isFailed(toolAnswer.result))
      return trimAnswer(toolAnswer, maxAnswerTokens);
  }
}

function buildAnswer(
  { definition, policy, registry, maxAnswerTokens }: ToolRequest,
  outcome: unknown,
  args: ToolArguments,
  callWarnings: string[],
): ToolAnswer {
  if (isFailed(outcome)) {
    const failed = adaptFailure(definition, outcome, registry);
    const result = buildFailureResult(definition, failed);
    return { text: renderText(withWarnings(formatFailure(failed, policy), result, callWarnings)), result };
  }
  const result = outcome as ToolResult;
  const sections = withWarnings(definition.formatResult(outcome, args, registry), result, callWarnings);
  const maxTextTokens = Math.min(
    registry.budget,
    maxAnswerTokens ? computeMaxBudget(maxAnswerTokens, 2) : registry.budget,
  );
  const { screenshot } = result;
  return {
    text: renderText(sections, definition.getCopyCount ? undefined : maxTextTokens),
    result,
    ...(typeof screenshot === "string" && { screenshot }),
  };
}

function withWarnings(
  [first, ...others]: TextSection[],
  { agentHints, nextCursor }: ToolResult,
  callWarnings: string[],
): TextSection[] {
  const warnings: string[] = Object(agentHints).warnings ?? [];
  // The `next_cursor` header line already conveys these warnings.
  const distinctWarnings = warnings.filter((warning) => !nextCursor || !warning.includes("nextCursor"));
  return [
    { ...first, header: [...(first?.header ?? []), ...formatWarnings([...callWarnings, ...distinctWarnings])] },
    ...others,
  ];
}

function trimAnswer(toolAnswer: ToolAnswer, maxAnswerTokens: number): ToolAnswer {
  return {
    ...toolAnswer,
    result: omitLargestFields(
      toolAnswer.result,
      maxAnswerTokens - OMITTED_FIELDS_TOKENS - estimateMaxTokens(toolAnswer.text),
    ),
  };
}
