import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { Backend } from "./backend.js";

/** Returns the browser backend if `importer` can resolve `@occam/browser`. The first `acquire` call imports it. */
export function findBrowserBackend(importer: string): Backend | undefined {
  let entry: string;
  try {
    entry = pathToFileURL(createRequire(importer).resolve("@occam/browser")).href;
  } catch {
    return undefined;
  }
  let backend: Promise<Backend> | undefined;
  return {
    async acquire(request) {
      backend ??= import(entry).then(({ playwrightBackend }) => playwrightBackend());
      return (await backend).acquire(request);
    },
    close: async () => (await backend)?.close(),
  };
}
