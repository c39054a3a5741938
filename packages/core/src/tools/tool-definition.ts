import type { z } from "zod";
import type { Batches } from "../batch/types.js";
import type { Occam } from "../client-types.js";
import type { Failed } from "../failure.js";
import type { Operation } from "../operations/operation.js";
import type { ResultReshaper } from "../pipeline/reshape.js";
import type { TextSection } from "./text.js";
import type { ToolAvailability, ToolRegistry } from "./tool-registry.js";

/** Keys are the SDK's camelCase option names. */
export type ToolArguments = Record<string, unknown>;

/** The full result, as plain data. `ok` is false for a failure. */
export type ToolResult = { ok?: boolean } & Record<string, unknown>;

export interface ToolContext {
  client: Occam;
  batches: Batches;
  registry: ToolRegistry;
  /** Shared by the runs of one call, which differ only in `maxTokens`. */
  reshaper: ResultReshaper;
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

/** One tool of the catalogue. */
export interface ToolDefinition<Success = unknown> extends ToolAvailability {
  /** When to use the tool. Keep it short: it is sent in every prompt. */
  description: string;
  /** The tool has persistent side effects. */
  writes?: true;
  /** Its side effects neither overwrite nor delete anything. */
  additive?: true;
  extendFailure?: Operation["extendFailure"];
  /** Supplies each parameter's type and `toolDescription`. A model cannot set unnamed fields, such as `session`. */
  schema: z.ZodObject;
  /** The listed parameters, in snake_case. */
  parameters: readonly string[];
  /** Accepted, but omitted from the input schema to save tokens. */
  unlisted?: readonly string[];
  /** Parameters that some clients send, and that are rejected by name. */
  unsupported?: readonly string[];
  /** Maps a parameter to its schema field, where that is not its name in camelCase. */
  fields?: Record<string, string>;
  /** List parameters that are declared as arrays instead of JSON strings. */
  arrays?: readonly string[];
  /** For a tool with a token budget: how many times the text and the result together contain the content. */
  getCopyCount?(args: ToolArguments): number;
  /** "flat" is `{ failureCode, message }` and "error" is `{ error }`. The default is `{ failure }`. */
  failureFormat?: "flat" | "error";
  run(args: ToolArguments, context: ToolContext): Promise<Success | Failed>;
  /** Formats a successful result for the model. */
  formatResult(result: Success, args: ToolArguments, registry: ToolRegistry): TextSection[];
}

export const defineTool = <Result>(
  work: { schema: z.ZodObject; run(args: ToolArguments, context: ToolContext): Promise<Result> },
  rest: Omit<ToolDefinition<Exclude<Result, { ok: false }>>, "schema" | "run">,
) => ({ ...work, ...rest }) as ToolDefinition;

/** The `schema` and `run` of a tool that calls one client method. */
export function bindOperation<Result, C>({
  name,
  positional,
  schema,
  extendFailure,
}: Operation<z.ZodObject, Result, C>) {
  return {
    schema,
    extendFailure,
    async run(args: ToolArguments, { client, reshaper, signal }: ToolContext): Promise<Result | Failed> {
      const values = [...positional.map((field) => args[field]), { ...args, signal }];
      const callMethod = (): Promise<Result | Failed> => Reflect.apply(Reflect.get(client, name), client, values);
      if (typeof args.maxTokens !== "number") return callMethod();
      return reshaper.applyBudget(await reshaper.runOnce(callMethod), args.maxTokens);
    },
  };
}

export const FETCH_PARAMETERS = ["backend_policy", "session_profile"];
