import type { DomWindow, TimerState } from "./dom.js";

declare const window: DomWindow;

/** Runs before the scripts of every frame, and records their timers and workers for `samplePageState`. */
export function trackTimers(): void {
  const now = performance.now.bind(performance);
  const pending = new Map<number, { key: string; dueAt: number; idleAfter: number }>();
  /** Firings of each timer since the text last changed. A rescheduled timer has the same key. */
  const fireCounts = new Map<string, number>();
  let textVersion = 0;
  let hasWorkers = false;

  for (const name of ["setTimeout", "setInterval"] as const) {
    const repeats = name === "setInterval";
    window[name] = new Proxy(window[name], {
      apply(schedule, _self, [handler, delay, ...rest]) {
        const delayMs = Number(delay) || 0;
        const key = `${delayMs} ${typeof handler === "function" ? Function.prototype.toString.call(handler).slice(0, 200) : handler}`;
        // Two consecutive timeouts often precede content, and short delays are cheap to wait for.
        const idleAfter = Math.max(repeats ? 1 : 2, Math.min(5, Math.floor(500 / delayMs)));
        const timer = { key, dueAt: now() + delayMs, idleAfter };
        const recordFiring = () => {
          fireCounts.set(key, (fireCounts.get(key) ?? 0) + 1);
          if (repeats) timer.dueAt = now() + delayMs;
          else pending.delete(id);
        };
        function runHandler(this: unknown, ...args: unknown[]) {
          recordFiring();
          return handler.apply(this, args);
        }
        const isCode = typeof handler !== "function";
        const id: number = Reflect.apply(schedule, window, [isCode ? handler : runHandler, delay, ...rest]);
        // A string handler cannot be wrapped, so a second timer with the same delay records its firing.
        if (isCode) Reflect.apply(schedule, window, [() => pending.has(id) && recordFiring(), delay]);
        pending.set(id, timer);
        return id;
      },
    });
  }
  for (const name of ["clearTimeout", "clearInterval"] as const) {
    window[name] = new Proxy(window[name], {
      apply(clear, _self, [id]) {
        pending.delete(id);
        return Reflect.apply(clear, window, [id]);
      },
    });
  }
  window.Worker = new Proxy(window.Worker, {
    construct(target, args, newTarget) {
      hasWorkers = true;
      return Reflect.construct(target, args, newTarget);
    },
  });

  const getTimerState = (version: number): TimerState => {
    if (version !== textVersion) fireCounts.clear();
    textVersion = version;
    const timers: TimerState = { hasIdleTimers: false, hasWorkers };
    for (const { key, dueAt, idleAfter } of pending.values()) {
      if ((fireCounts.get(key) ?? 0) >= idleAfter) timers.hasIdleTimers = true;
      else timers.nextTimerMs = Math.min(timers.nextTimerMs ?? Infinity, Math.max(0, dueAt - now()));
    }
    return timers;
  };
  Object.defineProperty(window, Symbol.for("occam.timers"), { value: getTimerState });
}
