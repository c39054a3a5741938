export interface ConcurrencyLimits {
  /** Maximum of running tasks plus results not yet taken. */
  concurrency: number;
  perHost: number;
}

export interface HostTask<T> {
  host: string;
  /** Time until the rate limit of `host` allows the task to start. A waiting task holds no slot. */
  getWaitMs(): number;
  /** Never rejects. */
  run(): Promise<{ value: T } | { retryDelayMs: number }>;
}

interface HostQueue<T> {
  runningCount: number;
  waiting: HostTask<T>[];
}

/** Runs tasks under a global and a per-host concurrency limit, round-robin, so a slow host delays no other. */
export class HostScheduler<T> {
  readonly #queues = new Map<string, HostQueue<T>>();
  readonly #results: T[] = [];
  readonly #retryTimers = new Set<NodeJS.Timeout>();
  #wakeTimer?: NodeJS.Timeout;
  #runningCount = 0;
  #size = 0;
  #stopped = false;
  #onChange = () => {};

  constructor(private readonly limits: ConcurrencyLimits) {}

  /** Tasks that were added and whose results have not been taken. */
  get size(): number {
    return this.#size;
  }

  /** Whether a task for an idle host would start at once. */
  get hasCapacity(): boolean {
    return this.#runningCount + this.#results.length < this.limits.concurrency;
  }

  add(task: HostTask<T>): void {
    this.#size++;
    this.#getQueue(task).waiting.push(task);
    this.#startReadyTasks();
  }

  /** Dequeues the oldest result, if any, and frees its slot. */
  take(): T | undefined {
    if (this.#results.length === 0) return undefined;
    const value = this.#results.shift();
    this.#size--;
    this.#startReadyTasks();
    return value;
  }

  /** Resolves when a task settles, or on `notifyWaiter` or `stop`. Supports one waiter at a time. */
  waitForChange(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#onChange = resolve;
    return promise;
  }

  notifyWaiter(): void {
    this.#onChange();
  }

  /** Starts no further tasks, and cancels pending retries. */
  stop(): void {
    this.#stopped = true;
    for (const timer of [this.#wakeTimer, ...this.#retryTimers]) clearTimeout(timer);
    this.notifyWaiter();
  }

  #getQueue({ host }: HostTask<T>): HostQueue<T> {
    return this.#queues.getOrInsertComputed(host, () => ({ runningCount: 0, waiting: [] }));
  }

  #startReadyTasks(): void {
    clearTimeout(this.#wakeTimer);
    let minWaitMs = Number.POSITIVE_INFINITY;
    for (const [host, queue] of this.#queues) {
      if (this.#stopped || !this.hasCapacity) return;
      const [task] = queue.waiting;
      if (!task || queue.runningCount >= this.limits.perHost) continue;
      const waitMs = task.getWaitMs();
      if (waitMs > 0) {
        minWaitMs = Math.min(minWaitMs, waitMs);
        continue;
      }
      queue.waiting.shift();
      // Reinsertion moves the host to the end of the map, where this loop visits it again.
      this.#queues.delete(host);
      this.#queues.set(host, queue);
      void this.#runTask(task, queue);
    }
    if (Number.isFinite(minWaitMs)) this.#wakeTimer = setTimeout(() => this.#startReadyTasks(), Math.ceil(minWaitMs));
  }

  async #runTask(task: HostTask<T>, queue: HostQueue<T>): Promise<void> {
    this.#runningCount++;
    queue.runningCount++;
    const outcome = await task.run();
    this.#runningCount--;
    queue.runningCount--;
    if (this.#stopped) return;
    if (queue.runningCount + queue.waiting.length === 0) this.#queues.delete(task.host);
    if ("value" in outcome) this.#results.push(outcome.value);
    else this.#scheduleRetry(task, outcome.retryDelayMs);
    this.#startReadyTasks();
    this.notifyWaiter();
  }

  #scheduleRetry(task: HostTask<T>, delayMs: number): void {
    const timer = setTimeout(() => {
      this.#retryTimers.delete(timer);
      this.#getQueue(task).waiting.unshift(task);
      this.#startReadyTasks();
    }, delayMs);
    this.#retryTimers.add(timer);
  }
}
