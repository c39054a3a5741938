/** Assigning `length` calls into the V8 runtime and shrinks the backing store, which then has to grow again. */
export function truncateArray(array: unknown[], length: number): void {
  while (array.length > length) array.pop();
}

/**
 * Creates an array that lives as long as a page. Once a literal's objects survive a garbage collection, V8 allocates
 * them in the old generation (pretenuring), where they retain every later page until a major collection. Rest arguments
 * and class instances are not pretenured.
 */
export const createPageArray = <T>(...items: T[]): T[] => items;
