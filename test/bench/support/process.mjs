import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";

/** Runs Node in a child process, to isolate memory measurements, and parses its stdout as JSON. */
export async function runInChildProcess(args, timeout = 60_000) {
  const { stdout } = await promisify(execFile)(process.execPath, args, { timeout, killSignal: "SIGKILL" });
  return JSON.parse(stdout);
}

/** Returns the result of `work`, with its wall time and its CPU time across all threads. */
export async function measureTime(work) {
  const [start, before] = [performance.now(), process.cpuUsage()];
  const value = await work();
  const { user, system } = process.cpuUsage(before);
  return { value, ms: performance.now() - start, cpuMs: (user + system) / 1000 };
}

/** On Linux, `maxRSS` inherits the parent's value at fork, so this reads VmHWM. */
export function getPeakMib() {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS / 1024;
  return /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1] / 1024;
}
