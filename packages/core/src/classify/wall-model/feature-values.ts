/** Feature values by name, each about 0 to 1. */
export type Features = Record<string, number>;

/** Maps 0 to 0 and `typical` to 1, logarithmically. */
export const scaleCount = (count: number, typical: number, unit = 1) =>
  Math.log1p(count / unit) / Math.log1p(typical / unit);

export const toFlag = (value: unknown) => (value ? 1 : 0);
