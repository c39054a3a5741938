/** The rows after the first that are compared with it. */
export const HEADER_SAMPLE_SIZE = 20;

const NUMBER = /^[\s(+−\p{Sc}-]*[.,]?\d[\d\s.,']*(?:e[+-]?\d+)?[\s%)\p{Sc}]*$/iu;
const DATE = /^\d{1,4}[-/.](?:\d{1,2}|\p{L}{3})[-/.]\d{1,4}(?:[ T]\d|$)|^\d\d?-\p{L}{3}$/u;
const YEAR = /^(?:19|20)\d\d$/;

export function classifyValue(text: string): "empty" | "date" | "number" | "text" {
  if (text === "") return "empty";
  return DATE.test(text) ? "date" : NUMBER.test(text) ? "number" : "text";
}

/** Whether the first row names the columns. It does unless its values are like those below it. */
export function hasHeaderRow([first = [], ...rows]: readonly (readonly string[])[]): boolean {
  let similarCount = 0;
  const years = first.filter((text) => YEAR.test(text));
  for (const [column, label] of first.entries()) {
    const values = rows.flatMap((row) => row[column] || []);
    if (label === "" || values.length === 0) continue;
    const kind = classifyValue(label);
    const sameKindCount = values.filter((value) => classifyValue(value) === kind).length;
    if (sameKindCount === 0) return true;
    if (kind === "text") {
      // The values of a category repeat, and its name does not.
      if (values.filter((value) => value === label).length >= Math.max(2, values.length / 3)) similarCount++;
    } else if (years.length > 1 && YEAR.test(label) && !values.some((value) => YEAR.test(value))) return true;
    else similarCount++;
  }
  return similarCount === 0;
}
