import type { BrowserAction } from "@occam/core";
import * as z from "zod";
import { ApiError } from "../http/errors.js";
import { rejectFields } from "./fields.js";

export const MAX_WAIT_MS = 60_000;

const selector = z.string().trim().min(1).max(2000);

const actionSchema = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.literal("click"), selector, ...rejectFields("all") }),
    z.strictObject({ type: z.literal("write"), text: z.string() }),
    z.strictObject({ type: z.literal("press"), key: z.string().min(1) }),
    z.strictObject({
      type: z.literal("scroll"),
      direction: z.enum(["down", "up"]).nullish(),
      selector: selector.nullish(),
    }),
    z
      .strictObject({ type: z.literal("wait"), milliseconds: z.int().min(1).nullish(), selector: selector.nullish() })
      .refine((wait) => !wait.milliseconds !== !wait.selector, "expected either milliseconds or selector"),
  ],
  {
    error: ({ input }) =>
      `the action ${JSON.stringify(Object(input).type)} is not supported: expected click, write, press, scroll or wait`,
  },
);

export const actionsField = z.array(actionSchema).max(50).default([]).describe("Steps to run in a browser.");

/** Translates `actions`, after a first wait of `waitFor` milliseconds. */
export function toBrowserActions(actions: z.output<typeof actionsField>, waitFor: number): BrowserAction[] {
  const steps = actions.map(toBrowserAction);
  if (waitFor > 0) steps.unshift({ type: "wait", timeoutMs: waitFor });
  const totalMs = steps.reduce((sum, { timeoutMs = 0 }) => sum + timeoutMs, 0);
  if (totalMs <= MAX_WAIT_MS) return steps;
  throw new ApiError(
    "invalid_arguments",
    `actions: expected waits of at most ${MAX_WAIT_MS} ms in total with waitFor, received ${totalMs}.`,
  );
}

function toBrowserAction(action: z.output<typeof actionSchema>): BrowserAction {
  switch (action.type) {
    case "click":
      return { type: "click", selector: action.selector };
    case "write":
      return { type: "fill", selector: ":focus", text: action.text };
    case "press":
      return action;
    case "scroll":
      return { type: "scroll", direction: action.direction ?? "down", selector: action.selector ?? undefined };
    case "wait":
      return action.selector
        ? { type: "wait", selector: action.selector }
        : { type: "wait", timeoutMs: action.milliseconds ?? 1 };
  }
}
