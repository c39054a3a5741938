export const DEFAULT_ACTION_TIMEOUT_MS = 8000;

/** Identifies an element by a CSS selector, or by its visible text or label. */
export type ActionTarget = { selector: string; text?: undefined } | { text: string; selector?: undefined };

/** One step that runs in the browser before the page is read. */
export type BrowserAction = (
  | ({ type: "click" | "hover" } & ActionTarget)
  /** Replaces the value of a text field. `text` is omitted from results, logs and receipts. */
  | { type: "fill"; selector: string; text: string }
  /** Selects the option of a `<select>` that has this value or label. */
  | { type: "select"; selector: string; value: string }
  /** Presses a key or a chord, such as `Enter` or `Control+A`, in the focused element. */
  | { type: "press"; key: string }
  /** Scrolls the page, or the element that `selector` matches, by `pixels` or else by one screen. */
  | { type: "scroll"; direction?: "down" | "up" | "top" | "bottom"; selector?: string; pixels?: number }
  /** Waits until the target is visible. */
  | ({ type: "wait" } & ActionTarget)
  /** Waits for `timeoutMs`. */
  | { type: "wait"; timeoutMs: number; selector?: undefined; text?: undefined }
) & {
  /**
   * Maximum wait for the step's element.
   * @defaultValue 8000
   */
  timeoutMs?: number;
};
