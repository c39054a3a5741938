import type { z } from "zod";
import { createFailure, type Failed, toFailure } from "../failure.js";
import type { ClientContext } from "../pipeline/context.js";
import { RequestTrace } from "../pipeline/trace.js";
import { stripUserinfo } from "../url.js";
import { describeValue, formatIssues } from "../validation.js";

/** The definition of a client method. Its schema drives validation, CLI flags, tools and the generated reference. */
export interface Operation<Schema extends z.ZodObject = z.ZodObject, Result = unknown, C = never> {
  name: string;
  /** One line, for `--help`. */
  summary: string;
  /** The fields that a method takes before its options, in order. */
  positional: readonly string[];
  /** A strict object in camelCase, with a description on each field. */
  schema: Schema;
  /** May throw an `OccamError`. */
  run(args: z.output<Schema>, context: ClientContext<C>, signal: AbortSignal | undefined): Promise<Result>;
  /** Adds the fields that every failure of this operation has to one for invalid arguments. `url` is unvalidated. */
  extendFailure?(failed: Failed, url: unknown): Failed;
}

/** Validates `input`, runs the operation, and converts a thrown error to a failure result. */
export async function runOperation<Schema extends z.ZodObject, Result, C>(
  operation: Operation<Schema, Result, C>,
  context: ClientContext<C>,
  input: unknown,
  signal?: AbortSignal,
): Promise<Result | Failed> {
  signal?.throwIfAborted();
  const args = operation.schema.safeParse(input, { reportInput: true });
  if (!args.success) {
    const failed = toInvalidArgumentsFailure(args.error);
    return operation.extendFailure?.(failed, Object(input).url) ?? failed;
  }
  try {
    return await operation.run(args.data, context, signal);
  } catch (error) {
    signal?.throwIfAborted();
    return toFailure(error);
  }
}

export function toInvalidArgumentsFailure(error: z.ZodError): Failed {
  return createFailure("invalid_arguments", formatIssues(error));
}

/** Returns a function that takes the operation's `positional` fields, then one options object. */
export function bindOperation<Schema extends z.ZodObject, Result, C>(
  operation: Operation<Schema, Result, C>,
  context: ClientContext<C>,
) {
  return async (...values: unknown[]): Promise<Result | Failed> => {
    const options = values[operation.positional.length] ?? {};
    const createArgumentFailure = (message: string) => {
      const failed = createFailure("invalid_arguments", message);
      return operation.extendFailure?.(failed, values[0]) ?? failed;
    };
    if (typeof options !== "object") {
      return createArgumentFailure(`options: expected an object, received ${describeValue(options)}.`);
    }
    const { signal, ...input } = options as Record<string, unknown>;
    if (signal != null && !(signal instanceof AbortSignal)) {
      return createArgumentFailure(`signal: expected an AbortSignal, received ${describeValue(signal)}.`);
    }
    for (const [i, name] of operation.positional.entries()) input[name] = values[i] ?? input[name];
    return runOperation(operation, context, input, signal ?? undefined);
  };
}

/** `bindOperation` for an operation that is imported on first use. */
export function bindLazyOperation<Schema extends z.ZodObject, Result, C>(
  loadOperation: () => Promise<Operation<Schema, Result, C>>,
  context: ClientContext<C>,
) {
  return createLazyMethod(async () => bindOperation(await loadOperation(), context));
}

/** Returns a function that calls the method that `loadMethod` imports. */
export function createLazyMethod<Result>(loadMethod: () => Promise<(...values: never[]) => Promise<Result>>) {
  return async (...values: unknown[]): Promise<Result> => {
    // The caller may reuse its options object or URL list as soon as the call returns a promise.
    const copies = values.map((value) =>
      Array.isArray(value) ? [...value] : value?.constructor === Object ? { ...value } : value,
    );
    return Reflect.apply(await loadMethod(), undefined, copies);
  };
}

/** `bindLazyOperation` for an operation that returns an async iterable. An invalid call yields one failure and ends. */
export function bindStreamingOperation<Schema extends z.ZodObject, Item, C>(
  loadOperation: () => Promise<Operation<Schema, AsyncIterable<Item>, C>>,
  context: ClientContext<C>,
) {
  return async function* (...values: unknown[]): AsyncGenerator<Item | Failed> {
    const results = await bindLazyOperation(loadOperation, context)(...values);
    yield* "failure" in results ? [results] : results;
  };
}

/** The trace of a call that sent no request, for `extendFailure`. */
export const createEmptyTrace = (url: unknown) => new RequestTrace(typeof url === "string" ? stripUserinfo(url) : "");
