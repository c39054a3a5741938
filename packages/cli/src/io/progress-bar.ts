import type { CrawlProgress } from "@occam/core";
import { logMessage } from "./output.js";

const BAR_WIDTH = 24;
const ERASE_LINE = "\r\x1b[K";

/** A terminal line that is redrawn on each update. It contains only numbers, never page text. */
export class ProgressBar {
  readonly #isVisible = process.stderr.isTTY === true;

  showProgress({ read, failed, remaining }: CrawlProgress): void {
    if (!this.#isVisible) return;
    const done = read + failed;
    const bar = "#".repeat(Math.floor((BAR_WIDTH * done) / (done + remaining || 1))).padEnd(BAR_WIDTH, "-");
    const line = `[${bar}] ${done}/${done + remaining}${failed > 0 ? `, ${failed} failed` : ""}`;
    process.stderr.write(ERASE_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  }

  /** Clears the bar and logs a permanent line. */
  logLine(text: string): void {
    this.clear();
    logMessage(text);
  }

  clear(): void {
    if (this.#isVisible) process.stderr.write(ERASE_LINE);
  }
}
