import { setImmediate } from "node:timers/promises";
import type { Block } from "../block.js";
import { type FailureCode, type FailureDetails, OccamError } from "../failure.js";

/** A task's result or error in cloneable form. Structured cloning would turn an `OccamError` into a plain `Error`. */
export type TaskOutcome =
  | { value: unknown }
  | { value: object; batches: string[] }
  | { failure: [FailureCode, string, FailureDetails] }
  | { bug: unknown };

/** Cloning all blocks of a large page blocks the event loop; a batch of this size takes a few milliseconds. */
const BLOCKS_PER_BATCH = 1000;

export async function serializeOutcome(work: () => Promise<unknown>): Promise<TaskOutcome> {
  try {
    const value = await work();
    if (!hasBlocks(value)) return { value };
    const batches: string[] = [];
    for (let index = 0; index < value.blocks.length; index += BLOCKS_PER_BATCH) {
      batches.push(JSON.stringify(value.blocks.slice(index, index + BLOCKS_PER_BATCH)));
    }
    return { value: { ...value, blocks: [] }, batches };
  } catch (error) {
    return error instanceof OccamError ? { failure: [error.code, error.message, error.details] } : { bug: error };
  }
}

export async function deserializeOutcome(outcome: TaskOutcome): Promise<unknown> {
  if ("failure" in outcome) throw new OccamError(...outcome.failure);
  if ("bug" in outcome) throw outcome.bug;
  if (!("batches" in outcome)) return outcome.value;
  const blocks: Block[] = [];
  for (const batch of outcome.batches) {
    if (blocks.length > 0) await setImmediate();
    blocks.push(...JSON.parse(batch));
  }
  return { ...outcome.value, blocks };
}

function hasBlocks(value: unknown): value is { blocks: Block[] } {
  return typeof value === "object" && value !== null && "blocks" in value && Array.isArray(value.blocks);
}
