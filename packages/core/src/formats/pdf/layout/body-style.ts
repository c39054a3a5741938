import { findMostCommon, type Line } from "../lines.js";

/** The typography of a document's body text. */
export interface BodyStyle {
  size: number;
  font: string;
  /** From baseline to baseline, in ems. */
  leading: number;
  /** The body font is monospaced, so a monospaced line does not indicate code. */
  isMonospace: boolean;
}

export const SENTENCE_END = /[.!?:。！？؟][)"'”’]?$/;

export function measureBodyStyle(all: readonly Line[]): BodyStyle {
  const getTextLength = (line: Line) => line.text.length;
  const isMonospace = all.filter((line) => line.isMonospace).length > all.length * 0.9;
  const prose = isMonospace ? all : all.filter((line) => !line.isMonospace);
  // References and notes can outweigh the body text, so the largest size with a substantial share is taken.
  const lengths = new Map<number, number>();
  for (const { size, text } of prose) lengths.set(size, (lengths.get(size) ?? 0) + text.length);
  const maxLength = Math.max(0, ...lengths.values());
  const size = Math.max(
    0,
    ...[...lengths]
      .filter(([, length]) => length === maxLength || length > Math.max(1000, maxLength / 2))
      .map(([size]) => size),
  );
  const font =
    findMostCommon(
      prose,
      (line) => line.font,
      (line) => (line.font && line.size === size ? getTextLength(line) : 0),
    ) ?? "";
  // Only a line that ends in mid-sentence shows the line spacing within a paragraph.
  const steps = all.flatMap((line, index) => {
    const step = ((all[index + 1]?.y ?? 0) - line.y) / size;
    const isMidSentence = line.size === size && getTextLength(line) > 25 && !SENTENCE_END.test(line.text);
    return isMidSentence && step > 0.9 && step < 2.6 ? [Math.round(step * 20) / 20] : [];
  });
  return { size, font, isMonospace, leading: findMostCommon(steps, (step) => step) ?? 1.3 };
}
