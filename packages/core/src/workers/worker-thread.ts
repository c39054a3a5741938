import { serializeOutcome, type TaskOutcome } from "./task-outcome.js";
import { executeTask, type Task } from "./task-table.js";

/** The handler that each thread of the pool runs. */
export function runWorkerTask(task: Task): Promise<TaskOutcome> {
  return serializeOutcome(() => executeTask(task));
}
