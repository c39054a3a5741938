import type { Settings } from "../config.js";

/** Options that every operation accepts. */
export interface CallOptions {
  /** Aborts the call. This is the only case in which a call rejects. */
  signal?: AbortSignal;
}

/** The client state that an operation receives. `C` is the type of the config's implementations, such as `browser`. */
export interface ClientContext<C = unknown> {
  readonly settings: Settings;
  readonly config: C;
  /** Resources shared by a client and its forks: connections, keys, the browser. */
  readonly clientScope: ResourceScope;
  /** Resources of one fork, such as a tool set's handles and cursors. */
  readonly forkScope: ResourceScope;
}

/** Resources that are created on first use and closed together. */
export class ResourceScope {
  readonly #resources = new Map<object, { value: unknown; close: () => unknown }>();

  get<T>(key: object, create: () => T, close?: (value: T) => unknown): T {
    return this.#resources.getOrInsertComputed(key, () => {
      const value = create();
      return { value, close: () => close?.(value) };
    }).value as T;
  }

  /** A later `get` creates the resource again, so a closed client remains usable. */
  async close(): Promise<void> {
    const resources = [...this.#resources.values()];
    this.#resources.clear();
    await Promise.all(resources.map((resource) => resource.close()));
  }
}

function createResourceDefiner(scope: "clientScope" | "forkScope") {
  return <T, C = unknown>(create: (context: ClientContext<C>) => T, close?: (value: T) => unknown) =>
    (context: ClientContext<C>): T =>
      context[scope].get(create, () => create(context), close);
}

/** Declares a resource with one instance per client, and returns its getter. */
export const defineClientResource = createResourceDefiner("clientScope");

/** Declares a resource with one instance per fork, and returns its getter. */
export const defineForkResource = createResourceDefiner("forkScope");
