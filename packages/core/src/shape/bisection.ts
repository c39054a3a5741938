/**
 * The largest `n` up to `max` for which `predicate(n)` returned true, or 0. Exponential search keeps probes near a
 * small result.
 */
export function findMaxByBisection(max: number, predicate: (n: number) => boolean): number {
  let low = 0;
  let high = 1;
  while (high <= max && predicate(high)) [low, high] = [high, high * 2];
  high = Math.min(high, Math.floor(max) + 1);
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (predicate(middle)) low = middle;
    else high = middle;
  }
  return low;
}
