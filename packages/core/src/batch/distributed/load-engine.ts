import type { createJobEngine } from "./engine.js";

/** Loads the engine on first use, because only a queue's workers need it. */
export const loadJobEngine = async (config: Parameters<typeof createJobEngine>[0]) =>
  (await import("./engine.js")).createJobEngine(config);
