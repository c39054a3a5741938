import type { DetectedSource } from "../formats/format.js";
import { convertSource } from "./tasks/convert.js";

/**
 * Every CPU-bound step, as a loader of its function, so that a task is imported on first use. A task takes a source
 * and options, and returns its result, all as plain data.
 */
const TASKS = {
  convert: async () => convertSource,
  deriveSelectors: async () => (await import("../structured/model/derive-selectors.js")).deriveSelectors,
  renderPage: async () => (await import("../formats/ocr/render-page.js")).renderPage,
  renderMarkdown: async () => (await import("./tasks/render-markdown.js")).renderMarkdown,
  probe: async () => (await import("./tasks/probe.js")).analyzeSource,
  map: async () => (await import("./tasks/map.js")).listMapLinks,
  inspect: async () => (await import("./tasks/inspect.js")).inspectPage,
  listLinks: async () => (await import("./tasks/map.js")).listPageLinks,
  detectChallenge: async () => (await import("./tasks/probe.js")).detectChallenge,
  extractFacts: async () => (await import("./tasks/playbook-tasks.js")).extractFacts,
  outlinePage: async () => (await import("./tasks/playbook-tasks.js")).outlinePage,
  testSelectors: async () => (await import("./tasks/playbook-tasks.js")).testSelectors,
};

export type TaskName = keyof typeof TASKS;
type TaskFunction<N extends TaskName> = Awaited<ReturnType<(typeof TASKS)[N]>>;
export type TaskOptions<N extends TaskName> =
  NonNullable<Parameters<TaskFunction<N>>[1]> extends never
    ? Record<string, never>
    : NonNullable<Parameters<TaskFunction<N>>[1]>;
export type TaskResult<N extends TaskName> = Awaited<ReturnType<TaskFunction<N>>>;

/** The message that a worker thread receives. */
export interface Task {
  name: TaskName;
  source: DetectedSource;
  options: object;
}

/** Runs a task on the calling thread. A worker thread passes no `signal`, since it is terminated on abort. */
export async function executeTask({ name, source, options }: Task, signal?: AbortSignal): Promise<unknown> {
  const run = await TASKS[name]();
  return run(source, options as never, signal);
}
