import type { Occam } from "./client-types.js";
import { resolveSettings, type Settings } from "./config.js";
import { operationLoaders } from "./operations/loaders.js";
import { bindLazyOperation, bindStreamingOperation, createLazyMethod, type Operation } from "./operations/operation.js";
import { startCrawl } from "./operations/start-crawl.js";
import { type ClientContext, ResourceScope } from "./pipeline/context.js";
import type { PipelineConfig } from "./pipeline/types.js";

/** These values take precedence over the `OCCAM_*` environment variables. */
export interface OccamConfig extends Partial<Settings>, PipelineConfig {}

type OperationLoaders = typeof operationLoaders;
/** Keeps each operation's result type, so that the compiler checks the table against `Occam`. */
type BoundOperations = {
  [Name in keyof OperationLoaders]: (
    ...values: unknown[]
  ) => ReturnType<Awaited<ReturnType<OperationLoaders[Name]>>["run"]>;
};

/**
 * Creates a client. It opens no file or connection until a method needs one.
 * @throws `TypeError` if `config` has an unknown or invalid setting.
 */
export function createOccam(config: OccamConfig = {}): Occam {
  const context = {
    settings: resolveSettings(config),
    config,
    clientScope: new ResourceScope(),
    forkScope: new ResourceScope(),
  };
  return bindClient(context, [context.forkScope, context.clientScope]);
}

function bindClient(context: ClientContext<OccamConfig>, ownedScopes: ResourceScope[]): Occam {
  const methods = Object.fromEntries(
    Object.entries<() => Promise<Operation>>(operationLoaders).map(([name, loadOperation]) => [
      name,
      bindLazyOperation(loadOperation, context as ClientContext<never>),
    ]),
  ) as BoundOperations;
  const loadBatches = async () => (await import("./operations/batches.js")).bindBatches(context);
  const close = async () => {
    for (const scope of ownedScopes) await scope.close();
  };
  return {
    ...methods,
    extract: methods.extract as Occam["extract"],
    verify: methods.verify as Occam["verify"],
    crawl: (...values) => startCrawl(context, values),
    transcodeMany: bindStreamingOperation(
      async () => (await import("./operations/transcode-many.js")).transcodeMany,
      context,
    ),
    batches: {
      submit: createLazyMethod(async () => (await loadBatches()).submit),
      status: createLazyMethod(async () => (await loadBatches()).status),
      results: createLazyMethod(async () => (await loadBatches()).results),
    },
    publicKey: async () => (await import("./operations/public-key.js")).getPublicKey(context),
    fork() {
      const forkScope = new ResourceScope();
      return bindClient({ ...context, forkScope }, [forkScope]);
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
