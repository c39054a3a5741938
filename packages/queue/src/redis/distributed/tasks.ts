import type { Queue } from "bullmq";

// These tasks have BullMQ queues of their own, so they do not wait behind a long batch, and older workers never see them.
// A queue's `name` cannot contain "~".
export const getCoordinatorQueueName = (name: string) => `${name}~coordinators`;
export const getRequestQueueName = (name: string) => `${name}~requests`;

/** Runs the coordinator of one job until the job ends. */
export interface CoordinatorTask {
  jobId: string;
  /** The task's stall count when it last appended a result. */
  stallCountAtProgress?: number;
}

/** Fetches one page. The URL may contain a password, so it is kept with the job and not here. */
export interface RequestTask {
  jobId: string;
  requestId: string;
  /** The number of attempts that ended in a transient failure. */
  tries?: number;
}

// BullMQ ignores a task whose `jobId` option exists, so both functions are idempotent.

export async function addCoordinatorTasks(tasks: Queue<CoordinatorTask>, jobIds: string[]): Promise<void> {
  await tasks.addBulk(
    jobIds.map((jobId) => ({ name: "coordinator", data: { jobId }, opts: { jobId: `job-${jobId}` } })),
  );
}

export async function addRequestTasks(tasks: Queue<RequestTask>, jobId: string, requestIds: string[]): Promise<void> {
  await tasks.addBulk(
    requestIds.map((requestId) => ({
      name: "request",
      data: { jobId, requestId },
      opts: { jobId: `${jobId}-${requestId}` },
    })),
  );
}
