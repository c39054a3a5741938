export const computeMedian = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const roundTo = (value, digits = 0) => Number(value.toFixed(digits));
