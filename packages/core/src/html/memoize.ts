/** Caches `compute` by key. Keys are sliced strings that retain the page's HTML, so create one cache per page. */
export function memoize<T>(compute: (key: string) => T): (key: string) => T {
  const cache = new Map<string, T>();
  return (key) => cache.getOrInsertComputed(key, compute);
}
