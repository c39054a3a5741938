/** A seeded generator of numbers in [0, 1), so that training gives the same model each time. */
export function createSeededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
